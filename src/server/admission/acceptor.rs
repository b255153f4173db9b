//! The accept loop of a port for `nc` and telnet.

use std::{mem, net::IpAddr, sync::Arc};

use futures::FutureExt;
use tokio::{
    task::{coop::unconstrained, yield_now},
    time::sleep,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::warn;

use super::{Admission, PendingHeaders, Port};
use crate::{
    net::{ACCEPT_PAUSE, ClientAddress, Listener, Socket, TcpSocket, Telnet, proxy::Header},
    platform::sockets::{is_out_of_descriptors, spare_descriptor},
    protocol::{Goodbye, Limit},
    server::context::Context,
};

/// The loop yields after this many, since a wave of arrivals would otherwise hold up moves.
const ACCEPT_BATCH: usize = 16;
/// How many clients who were still in the backlog are told that the server is stopping.
const LAST_CLIENTS: usize = 1024;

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

impl Acceptor {
    pub async fn run(self, listener: Listener) {
        self.accept_until_closed(&listener).await;
        if listener.is_inherited {
            return;
        }
        // Closing the listener would reset the clients in its backlog without a word.
        let waiting = std::iter::from_fn(|| unconstrained(listener.accept()).now_or_never()?.ok());
        for (stream, _) in waiting.take(LAST_CLIENTS) {
            self.admission.reject(Telnet::new(TcpSocket::new(stream)), Goodbye::Stopping);
        }
    }

    async fn accept_until_closed(&self, listener: &Listener) {
        // When descriptors run out, closing this one makes room to tell a client so.
        let mut spare = spare_descriptor();
        let (mut warned, mut last_address) = (false, None);
        let config = &self.context.config;
        for index in (0..ACCEPT_BATCH).cycle() {
            if index == 0 {
                yield_now().await;
            }
            let Some(accepted) = self.close.run_until_cancelled(listener.accept()).await else {
                return;
            };
            match accepted {
                Ok((stream, peer)) if config.proxies.iter().any(|it| it.contains(&peer)) => {
                    self.admit_from_proxy(TcpSocket::new(stream), peer).await;
                }
                Ok((stream, peer)) => {
                    self.admission.admit(Telnet::new(TcpSocket::new(stream)), peer, self.port);
                    // One address that connects as fast as it can gets two of a batch, not all.
                    let address = ClientAddress::from(peer);
                    let is_repeat = last_address.replace(address) == Some(address);
                    if is_repeat && !config.addresses_are_shared() {
                        last_address = None;
                        yield_now().await;
                    }
                }
                Err(error) if is_out_of_descriptors(&error) => {
                    if !mem::replace(&mut warned, true) {
                        warn!(%error, "cannot accept; if this goes on, lower --max-connections");
                    }
                    drop(spare);
                    let answered = self.reject_as_full(listener);
                    spare = spare_descriptor();
                    if !answered {
                        sleep(ACCEPT_PAUSE).await;
                    }
                }
                Err(error) => {
                    if !mem::replace(&mut warned, true) {
                        warn!(%error, "cannot accept; trying again");
                    }
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    /// Tells one waiting client that the server is full, and frees the descriptor at once.
    fn reject_as_full(&self, listener: &Listener) -> bool {
        let Some(Ok((stream, peer))) = listener.accept().now_or_never() else { return false };
        self.context.metrics.limit_exceeded(Limit::Connections, None, peer);
        self.admission.reject_at_once(
            Telnet::new(TcpSocket::new(stream)),
            Goodbye::Limit(Limit::Connections),
        );
        true
    }

    /// Leaves the wait for the header to a task, once there is a slot for it.
    pub async fn admit_from_proxy(&self, mut socket: impl Socket, proxy: IpAddr) {
        let slot = self.pending_headers.slot().await;
        let Acceptor { port, admission, close, .. } = self.clone();
        self.ports.spawn(async move {
            match close.run_until_cancelled(slot.wait_for_header(&mut socket)).await {
                Some(Some(Header::Client { address, input })) => {
                    admission.admit(Telnet::after(input, socket), address.unwrap_or(proxy), port);
                }
                Some(Some(Header::Local)) => {}
                Some(None) => admission.refuse(Telnet::new(socket), proxy, Limit::ProxyHeader),
                None => admission.reject(Telnet::new(socket), Goodbye::Stopping),
            }
        });
    }
}
