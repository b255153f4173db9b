//! What the ports for `nc` and telnet do with a new connection.

use std::{net::IpAddr, sync::Arc};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Admission, Handler, PendingHeaders, pending_headers::Arrival};
use crate::{
    net::{Socket, TcpSocket, Telnet, proxy::Header},
    protocol::{Goodbye, Limit},
    server::{context::Context, port::Port},
};

#[derive(Clone)]
pub struct Acceptor {
    pub port: Port,
    pub admission: Arc<Admission>,
    pub pending_headers: PendingHeaders,
    pub context: Arc<Context>,
    /// Every task that can send the lobby a newcomer, and the signal for them to end.
    pub ports: TaskTracker,
    pub close: CancellationToken,
}

impl Handler for Acceptor {
    async fn handle(&self, socket: TcpSocket, peer: IpAddr) {
        match self.is_proxy(peer) {
            true => self.admit_from_proxy(socket, peer).await,
            false => self.admission.admit(Telnet::new(socket), peer, self.port),
        }
    }

    fn handle_late(&self, socket: TcpSocket, _: IpAddr) {
        self.admission.reject(Telnet::new(socket), self.port, Goodbye::Stopping);
    }

    fn reject_as_full(&self, socket: TcpSocket, peer: IpAddr) {
        self.context.metrics.limit_exceeded(Limit::Connections, None, peer);
        let goodbye = Goodbye::Limit(Limit::Connections);
        self.admission.reject_at_once(Telnet::new(socket), self.port, goodbye);
    }

    fn is_shared(&self, peer: IpAddr) -> bool {
        self.context.config.addresses_are_shared() || self.is_proxy(peer)
    }
}

impl Acceptor {
    fn is_proxy(&self, peer: IpAddr) -> bool {
        self.context.config.proxies.iter().any(|it| it.contains(&peer))
    }

    /// Leaves the wait for the header to a task, once there is a slot for it.
    pub async fn admit_from_proxy(&self, mut socket: impl Socket, proxy: IpAddr) {
        let slot = self.pending_headers.slot().await;
        let Acceptor { port, admission, close, .. } = self.clone();
        self.ports.spawn(async move {
            match close.run_until_cancelled(slot.identify(&mut socket)).await {
                Some(Arrival::Player(Header::Client { address, input })) => {
                    admission.admit(
                        Telnet::after(input.into(), socket),
                        address.unwrap_or(proxy),
                        port,
                    );
                }
                // A slow health check may get this far, and at the menu it cancels no game.
                Some(Arrival::Player(Header::Local { input })) => {
                    admission.admit(Telnet::after(input.into(), socket), proxy, Port::Menu);
                }
                Some(Arrival::HealthCheck) => {}
                Some(Arrival::Unknown) => {
                    admission.refuse(Telnet::new(socket), proxy, port, Limit::ProxyHeader)
                }
                None => admission.reject(Telnet::new(socket), port, Goodbye::Stopping),
            }
        });
    }
}
