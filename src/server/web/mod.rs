//! The port for browsers. A request is for a file of the page, or to become a player's WebSocket.

mod files;
mod headers;
mod routes;
mod script;

use std::{
    net::IpAddr,
    sync::{Arc, Once},
};

use hyper::{Request, StatusCode, body::Incoming};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::warn;
use url::Url;

use super::{
    admission::Admission,
    context::Context,
    http::{
        Site,
        exchange::{self, Exchange},
        response::Response,
    },
    port::Port,
};
use crate::{
    net::{Socket, WebSocket},
    protocol::{Goodbye, Limit},
};

const LOST_UPGRADE: &str = "a WebSocket handshake came without its Upgrade and Connection headers, \
    so the page stays offline; have the proxy pass them on, in nginx with proxy_http_version 1.1, \
    proxy_set_header Upgrade $http_upgrade and proxy_set_header Connection upgrade";

#[derive(Clone)]
pub struct WebSite {
    pub admission: Arc<Admission>,
    pub context: Arc<Context>,
    /// Every task that can send the lobby a newcomer, and the signal for them to end.
    pub ports: TaskTracker,
    pub close: CancellationToken,
    pub lost_upgrade_warning: Arc<Once>,
}

/// What the request of an accepted WebSocket has said.
struct Handshake {
    client: IpAddr,
    page: Option<Url>,
}

impl Site for WebSite {
    async fn serve(&self, mut socket: impl Socket, peer: IpAddr) {
        let (queue, advice) = (self.admission.fair_queue(), routes::advice(&self.context.config));
        match exchange::answer(&mut socket, queue, &advice, |it| self.respond(it, peer)).await {
            Exchange::Answered { note: Some(Handshake { client, page }), unread } => {
                return self.admit(WebSocket::after(unread, socket, page).await, client);
            }
            Exchange::BadRequest => {
                self.context.metrics.limit_exceeded(Limit::BadRequest, None, peer)
            }
            Exchange::Answered { note: None, .. } | Exchange::Abandoned => {}
        }
        exchange::close(socket).await;
    }
}

impl WebSite {
    fn respond(&self, request: &Request<Incoming>, peer: IpAddr) -> (Response, Option<Handshake>) {
        let (Context { config, metrics, .. }, headers) = (&*self.context, request.headers());
        if headers::has_lost_its_upgrade(headers) {
            self.lost_upgrade_warning.call_once(|| warn!(proxy = %peer, "{LOST_UPGRADE}"));
        }
        let response = routes::respond(request, config);
        let client = headers::client_address(headers, peer, &config.web_proxies);
        let limit = match response.status() {
            StatusCode::SWITCHING_PROTOCOLS => {
                return (response, Some(Handshake { client, page: headers::page(headers) }));
            }
            StatusCode::FORBIDDEN => Limit::Origin,
            StatusCode::MISDIRECTED_REQUEST => Limit::Host,
            StatusCode::BAD_REQUEST => Limit::BadRequest,
            _ => return (response, None),
        };
        metrics.limit_exceeded(limit, None, client);
        (response, None)
    }

    fn admit(&self, transport: WebSocket<impl Socket>, client: IpAddr) {
        // The lobby is not told to stop while this is held, so it gets no newcomer after that.
        let _port_is_busy = self.ports.token();
        match self.close.is_cancelled() {
            true => self.admission.reject(transport, Port::Web, Goodbye::Stopping),
            false => self.admission.admit(transport, client, Port::Web),
        }
    }
}
