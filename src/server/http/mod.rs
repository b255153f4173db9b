//! The HTTP server of the web port and the metrics port. Each connection makes one request.

mod clients;
pub mod exchange;
pub mod response;

use std::{
    net::IpAddr,
    pin::pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures::{FutureExt, future::select};
use hyper::StatusCode;
use tokio::{task::coop::unconstrained, time::sleep};
use tokio_util::sync::CancellationToken;

pub use self::clients::{Clients, MAX_HTTP_CLIENTS};
use super::{
    admission::{Arrival, Incoming},
    context::Context,
};
use crate::{
    lock::lock,
    net::Socket,
    protocol::{Goodbye, Limit},
    scheduler::next_round,
};

/// How long a stopping server waits for a request that may be on its way.
const LATE_REQUEST_WAIT: Duration = Duration::from_secs(1);

/// What one HTTP port serves.
pub trait Site: Clone + Send + Sync + 'static {
    /// Answers the connection's request, and then closes it or passes it on.
    fn serve(&self, socket: impl Socket, peer: IpAddr) -> impl Future<Output = ()> + Send;
}

#[derive(Clone)]
pub struct HttpAcceptor<S> {
    pub site: S,
    /// Shared by every HTTP listener.
    pub clients: Arc<Mutex<Clients>>,
    pub context: Arc<Context>,
    /// The signal that the server is stopping.
    pub close: CancellationToken,
}

impl<S: Site> HttpAcceptor<S> {
    /// The task of one listener. It ends when the server begins to stop.
    pub async fn accept(self, mut incoming: Incoming) {
        while let Some((mut socket, peer, arrival)) = incoming.next().await {
            if let Arrival::Full = arrival {
                self.context.metrics.limit_exceeded(Limit::Connections, None, peer);
                let text = Goodbye::Limit(Limit::Connections).text();
                let refusal = exchange::refuse(&mut socket, StatusCode::SERVICE_UNAVAILABLE, text);
                unconstrained(refusal).now_or_never();
            } else {
                self.spawn(socket, peer);
                // One request is answered in each round. At the same pace here, a burst waits in
                // the backlog and evicts nobody.
                next_round().await;
            }
        }
    }

    /// Serves a connection in a task of its own.
    pub fn spawn(&self, socket: impl Socket, peer: IpAddr) {
        let (site, close) = (self.site.clone(), self.close.clone());
        let task = self.context.tasks.spawn(async move {
            let stopped = close.cancelled().then(|()| sleep(LATE_REQUEST_WAIT));
            select(pin!(site.serve(socket, peer)), pin!(stopped)).await;
        });
        if let Some(address) = lock(&self.clients).add(task.abort_handle(), peer.into()) {
            self.context.metrics.limit_exceeded(Limit::HttpConnections, None, address.network());
        }
    }
}
