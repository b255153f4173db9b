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
use tracing::warn;
use url::Url;

use super::{
    admission::{Admission, Ports},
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

const NO_UPGRADE_HEADERS: &str = "a WebSocket handshake came without its Upgrade and Connection headers, \
    so the page stays offline; have the proxy pass them on, in nginx with proxy_http_version 1.1, \
    proxy_set_header Upgrade $http_upgrade and proxy_set_header Connection upgrade";

#[derive(Clone)]
pub struct WebSite {
    pub admission: Arc<Admission>,
    pub context: Arc<Context>,
    pub ports: Ports,
    pub upgrade_warning: Arc<Once>,
}

/// What the headers of a WebSocket handshake have said about its client.
struct Handshake {
    client: IpAddr,
    page: Option<Url>,
}

impl Site for WebSite {
    async fn serve(&self, mut socket: impl Socket, peer: IpAddr) {
        let (queue, help) = (&self.admission.gate.reads, routes::help(&self.context.config));
        match exchange::answer(&mut socket, queue, &help, |it| self.respond(it, peer)).await {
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
        if headers::lacks_upgrade_headers(headers) {
            self.upgrade_warning.call_once(|| warn!(proxy = %peer, "{NO_UPGRADE_HEADERS}"));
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
        // A stop waits for this token, so the lobby gets the newcomer before it is told to stop.
        let _port_is_busy = self.ports.tasks.token();
        match self.ports.close.is_cancelled() {
            true => self.admission.gate.reject(transport, Port::Web, Goodbye::Stopping),
            false => self.admission.admit(transport, client, Port::Web),
        }
    }
}
