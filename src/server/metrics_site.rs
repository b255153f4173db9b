//! The metrics port: `/metrics` and `/health`.

use std::{net::IpAddr, sync::Arc};

use hyper::{Method, Request, StatusCode, body::Incoming};
use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;

use super::{
    context::Context,
    http::{
        Site, exchange,
        response::{Response, response, text},
    },
};
use crate::{
    net::Socket,
    protocol::{Goodbye, Limit},
    scheduler::FairQueue,
};

const HELP: &str = "Try GET /metrics or GET /health.";

#[derive(Clone)]
pub struct MetricsSite {
    pub context: Arc<Context>,
    pub queue: FairQueue,
}

impl Site for MetricsSite {
    async fn serve(&self, mut socket: impl Socket, peer: IpAddr) {
        exchange::answer(&mut socket, &self.queue, HELP, |it| (self.respond(it, peer), ())).await;
        exchange::close(socket).await;
    }
}

impl MetricsSite {
    fn respond(&self, request: &Request<Incoming>, peer: IpAddr) -> Response {
        match (request.method(), request.uri().path()) {
            _ if self.context.policy.bans_address(peer) => {
                text(StatusCode::FORBIDDEN, Goodbye::Limit(Limit::Banned).text())
            }
            (&Method::GET | &Method::HEAD, "/metrics") => {
                response(StatusCode::OK, CONTENT_TYPE, self.context.metrics.exposition().into())
            }
            (&Method::GET | &Method::HEAD, "/health") => text(StatusCode::OK, "ok"),
            _ => text(StatusCode::NOT_FOUND, HELP),
        }
    }
}
