//! The accept loop of a port for players.

use std::{mem, net::IpAddr, time::Duration};

use futures::FutureExt;
use tokio::{task::coop::unconstrained, time::sleep};
use tokio_util::sync::CancellationToken;
use tracing::warn;

use crate::{
    net::{ClientAddress, Listener, TcpSocket},
    platform::sockets::{is_out_of_descriptors, spare_descriptor},
    scheduler::next_round,
};

/// The loop yields after this many, since a wave of arrivals would otherwise hold up moves.
const ACCEPT_BATCH: usize = 16;
/// How long to pause after `accept` fails in a way that trying again at once would only repeat.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// How many clients who were still in the backlog are told that the server is stopping.
const LAST_CLIENTS: usize = 1024;

/// What a port does with its connections, in its own protocol.
pub trait Handler {
    /// The loop accepts no other until this returns.
    async fn handle(&self, socket: TcpSocket, peer: IpAddr);

    /// Handles a client who was in the backlog when the server began to stop.
    fn handle_late(&self, socket: TcpSocket, peer: IpAddr);

    /// Tells a client that the server is full, and frees the descriptor at once.
    fn reject_as_full(&self, socket: TcpSocket, peer: IpAddr);

    /// Whether `peer` may stand for many people.
    fn is_shared(&self, peer: IpAddr) -> bool;
}

pub async fn accept_loop(listener: Listener, handler: impl Handler, close: CancellationToken) {
    accept_until_closed(&listener, &handler, close).await;
    if listener.is_inherited() {
        return;
    }
    // Closing the listener would reset the clients in its backlog without a word.
    let waiting = std::iter::from_fn(|| unconstrained(listener.accept()).now_or_never()?.ok());
    for (stream, peer) in waiting.take(LAST_CLIENTS) {
        handler.handle_late(TcpSocket::new(stream), peer);
    }
}

async fn accept_until_closed(
    listener: &Listener,
    handler: &impl Handler,
    close: CancellationToken,
) {
    // When descriptors run out, closing this one makes room to tell a client so.
    let mut spare = spare_descriptor();
    let (mut warned, mut last_address) = (false, None);
    for index in (0..ACCEPT_BATCH).cycle() {
        if index == 0 {
            next_round().await;
        }
        let Some(accepted) = close.run_until_cancelled(listener.accept()).await else { return };
        match accepted {
            Ok((stream, peer)) => {
                handler.handle(TcpSocket::new(stream), peer).await;
                // One address that connects as fast as it can gets two of a batch, not all.
                let address = ClientAddress::from(peer);
                if last_address.replace(address) == Some(address) && !handler.is_shared(peer) {
                    last_address = None;
                    next_round().await;
                }
            }
            Err(error) if is_out_of_descriptors(&error) => {
                if !mem::replace(&mut warned, true) {
                    warn!(%error, "cannot accept; if this goes on, lower --max-connections");
                }
                drop(spare);
                let waiting = listener.accept().now_or_never().and_then(Result::ok);
                let answered =
                    waiting.map(|(it, peer)| handler.reject_as_full(TcpSocket::new(it), peer));
                spare = spare_descriptor();
                if answered.is_none() {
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
