//! The port for browsers. Each connection makes one request: for a file of the page, or to become
//! a player's WebSocket.

mod exchange;
mod files;
mod gated_writer;
mod headers;
mod plain_clients;
mod routes;
mod script;
mod short_reads;

use std::{
    net::IpAddr,
    pin::pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures::{FutureExt, future::select};
use hyper::StatusCode;
use tokio::{task::coop::unconstrained, time::sleep};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use self::{exchange::Outcome, plain_clients::PlainClients};
use super::{
    admission::{Admission, Handler},
    context::Context,
    port::Port,
};
use crate::{
    lock::lock,
    net::{Socket, TcpSocket, WebSocket},
    protocol::{Goodbye, Limit},
    scheduler::next_round,
};

/// How many connections may be open that are not WebSockets. A classroom of 40 opens up to 240,
/// which is under a third of this, so two other addresses cannot get any of those evicted.
pub const MAX_PLAIN_CLIENTS: usize = 768;
/// How long a stopping server waits for a request that may be on its way.
const LATE_REQUEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct WebAcceptor {
    admission: Arc<Admission>,
    context: Arc<Context>,
    clients: Arc<Mutex<PlainClients>>,
    /// Every task that can send the lobby a newcomer, and the signal for them to end.
    ports: TaskTracker,
    close: CancellationToken,
}

impl WebAcceptor {
    pub fn new(
        admission: Arc<Admission>,
        context: Arc<Context>,
        ports: TaskTracker,
        close: CancellationToken,
    ) -> WebAcceptor {
        WebAcceptor { admission, context, clients: Arc::default(), ports, close }
    }

    /// Answers a connection in a task of its own, which ends once it has become a player.
    pub fn spawn(&self, socket: impl Socket, peer: IpAddr) {
        let this = self.clone();
        let task = self.context.tasks.spawn(async move {
            let stopped = this.close.cancelled().then(|()| sleep(LATE_REQUEST_WAIT));
            select(pin!(this.serve(socket, peer)), pin!(stopped)).await;
        });
        if let Some(address) = lock(&self.clients).add(task.abort_handle(), peer.into()) {
            self.context.metrics.limit_exceeded(Limit::HttpConnections, None, address.network());
        }
    }

    async fn serve(&self, mut socket: impl Socket, peer: IpAddr) {
        let Context { config, metrics, .. } = &*self.context;
        let queue = self.admission.fair_queue();
        let (outcome, client) = exchange::answer(&mut socket, peer, config, queue).await;
        match outcome {
            Outcome::Upgraded { input } => {
                return self.admit(WebSocket::after(input, socket).await, client);
            }
            Outcome::Refused(limit) => metrics.limit_exceeded(limit, None, client),
            Outcome::Served => {}
        }
        exchange::close(socket).await;
    }

    fn admit(&self, transport: WebSocket<impl Socket>, client: IpAddr) {
        // The lobby is not told to stop while this is held, so nobody arrives behind that news.
        let _port_is_busy = self.ports.token();
        match self.close.is_cancelled() {
            true => self.admission.reject(transport, Port::Web, Goodbye::Stopping),
            false => self.admission.admit(transport, client, Port::Web),
        }
    }
}

impl Handler for WebAcceptor {
    async fn handle(&self, socket: TcpSocket, peer: IpAddr) {
        self.spawn(socket, peer);
        // One request is answered in each round, so a burst waits in the backlog and evicts nobody.
        next_round().await;
    }

    fn handle_late(&self, socket: TcpSocket, peer: IpAddr) {
        self.spawn(socket, peer);
    }

    fn reject_as_full(&self, mut socket: TcpSocket, peer: IpAddr) {
        self.context.metrics.limit_exceeded(Limit::Connections, None, peer);
        let text = Goodbye::Limit(Limit::Connections).text();
        unconstrained(exchange::refuse(&mut socket, StatusCode::SERVICE_UNAVAILABLE, text))
            .now_or_never();
    }

    fn is_shared(&self, peer: IpAddr) -> bool {
        let config = &self.context.config;
        config.addresses_are_shared() || config.web_proxies.iter().any(|it| it.contains(&peer))
    }
}
