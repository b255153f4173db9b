//! The connections of one listener, at a pace that leaves time for running games.

use std::{fs::File, io, mem, net::IpAddr, time::Duration};

use futures::FutureExt;
use ipnet::IpNet;
use tokio::{net::TcpStream, task::coop::unconstrained, time::sleep};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::warn;

use crate::{
    net::{ClientAddress, Listener, TcpSocket},
    platform::sockets::{is_out_of_descriptors, spare_descriptor},
    scheduler::next_round,
};

/// How many connections are accepted before the running games get a turn.
const BATCH: usize = 16;
/// How long to pause after `accept` fails in a way that trying again at once would only repeat.
const PAUSE: Duration = Duration::from_millis(50);
/// How many clients who were still in the backlog are told that the server is stopping.
const LATE_CLIENTS: usize = 1024;

/// Every task that can send the lobby a newcomer, and the signal for them to end.
#[derive(Clone, Default)]
pub struct Ports {
    pub tasks: TaskTracker,
    pub close: CancellationToken,
}

/// What is to be done with a new connection.
pub enum Arrival {
    Welcome,
    /// The process has no descriptor left. The socket must be closed before the next is accepted.
    Full,
    /// The client was in the backlog when the server began to stop.
    Late,
}

pub struct Incoming {
    listener: Listener,
    close: CancellationToken,
    /// The addresses that stand for many people, and so are not paced. `None` for all.
    shared: Option<Vec<IpNet>>,
    /// When descriptors run out, closing this one makes room to tell a client so.
    spare: Option<File>,
    left_in_batch: usize,
    last_address: Option<ClientAddress>,
    late_clients: usize,
    has_warned: bool,
}

impl Incoming {
    pub fn new(listener: Listener, ports: &Ports, shared: Option<Vec<IpNet>>) -> Incoming {
        Incoming {
            listener,
            close: ports.close.clone(),
            shared,
            spare: None,
            left_in_batch: 0,
            last_address: None,
            late_clients: 0,
            has_warned: false,
        }
    }

    /// The next connection and where it is from, or `None` once the port has closed.
    pub async fn next(&mut self) -> Option<(TcpSocket, IpAddr, Arrival)> {
        let ((stream, peer), arrival) = loop {
            self.spare = self.spare.take().or_else(spare_descriptor);
            if self.left_in_batch == 0 {
                next_round().await;
                (self.left_in_batch, self.last_address) = (BATCH, None);
            }
            self.left_in_batch -= 1;
            match self.close.run_until_cancelled(self.listener.accept()).await {
                None => break (self.next_late()?, Arrival::Late),
                Some(Ok(accepted)) => break (accepted, Arrival::Welcome),
                Some(Err(error)) => match self.recover(&error) {
                    Some(accepted) => break (accepted, Arrival::Full),
                    None => sleep(PAUSE).await,
                },
            }
        };
        // One address that connects as fast as it can gets two places in a batch, and not all.
        let is_paced =
            self.shared.as_ref().is_some_and(|all| !all.iter().any(|it| it.contains(&peer)));
        if self.last_address.replace(peer.into()) == Some(peer.into()) && is_paced {
            self.left_in_batch = 0;
        }
        Some((TcpSocket::new(stream), peer, arrival))
    }

    /// Closing a listener would reset the clients in its backlog without a word. An inherited one
    /// stays open, and its clients wait for the next server.
    fn next_late(&mut self) -> Option<(TcpStream, IpAddr)> {
        self.late_clients += 1;
        (self.late_clients <= LATE_CLIENTS && !self.listener.is_inherited())
            .then(|| self.try_accept())?
    }

    /// Logs the first failure of `accept`. If descriptors have run out, this spends the spare one.
    fn recover(&mut self, error: &io::Error) -> Option<(TcpStream, IpAddr)> {
        let is_full = is_out_of_descriptors(error);
        if !mem::replace(&mut self.has_warned, true) {
            let advice =
                if is_full { "if this goes on, lower --max-connections" } else { "trying again" };
            warn!(%error, "cannot accept; {advice}");
        }
        drop(self.spare.take_if(|_| is_full)?);
        let accepted = self.try_accept();
        self.spare = spare_descriptor();
        accepted
    }

    fn try_accept(&self) -> Option<(TcpStream, IpAddr)> {
        unconstrained(self.listener.accept()).now_or_never()?.ok()
    }
}
