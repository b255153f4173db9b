//! Connections from a proxy, which begin with a header that names the real client.

use std::{net::IpAddr, sync::Arc, time::Duration};

use ipnet::IpNet;
use tokio::{io::AsyncReadExt, sync::Semaphore, time::timeout};

use super::{Admission, Ports};
use crate::{
    net::{
        Socket, Telnet,
        proxy::{Header, read_header},
    },
    protocol::{Goodbye, Limit},
    server::port::Port,
};

/// How many connections may wait for their headers. Any more wait in the listener's backlog.
pub const MAX_PENDING_HEADERS: usize = 256;
const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// After a `LOCAL` header, a health check hangs up within this time, having sent nothing.
const LONGEST_CHECK: Duration = Duration::from_millis(250);

pub struct Proxies {
    networks: Vec<IpNet>,
    pending: Arc<Semaphore>,
    ports: Ports,
}

impl Proxies {
    pub fn new(networks: Vec<IpNet>, ports: Ports) -> Proxies {
        Proxies { networks, pending: Semaphore::new(MAX_PENDING_HEADERS).into(), ports }
    }

    pub fn contains(&self, peer: IpAddr) -> bool {
        self.networks.iter().any(|it| it.contains(&peer))
    }
}

/// Leaves the wait for the header to a task, as soon as there is room for another.
pub async fn admit(admission: &Arc<Admission>, mut socket: impl Socket, proxy: IpAddr, port: Port) {
    let Proxies { pending, ports, .. } = &admission.proxies;
    let permit = pending.clone().acquire_owned().await;
    let (admission, close) = (admission.clone(), ports.close.clone());
    ports.tasks.spawn(async move {
        let (_permit, gate) = (permit, &admission.gate);
        let header = timeout(HEADER_TIMEOUT, read_header(&mut socket));
        match close.run_until_cancelled(header).await {
            Some(Ok(Some(Header::Client { address, input }))) => {
                admission.admit(
                    Telnet::after(input.into(), socket),
                    address.unwrap_or(proxy),
                    port,
                );
            }
            Some(Ok(Some(Header::Local { mut input }))) => {
                let is_health_check = input.is_empty()
                    && matches!(
                        timeout(LONGEST_CHECK, socket.read_buf(&mut input)).await,
                        Ok(Ok(0) | Err(_))
                    );
                // A slow health check is admitted, but at the menu it cancels no game.
                if !is_health_check {
                    admission.admit(Telnet::after(input.into(), socket), proxy, Port::Menu);
                }
            }
            Some(_) => gate.refuse(Telnet::new(socket), proxy, port, Limit::ProxyHeader),
            None => gate.reject(Telnet::new(socket), port, Goodbye::Stopping),
        }
    });
}
