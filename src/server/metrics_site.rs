//! The metrics port: `/metrics` and `/health`.

use std::{net::IpAddr, sync::Arc};

use hyper::{Method, Request, StatusCode, body::Incoming};
use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;

use super::{
    http::{
        Site, exchange,
        response::{Response, response, text},
    },
    monitoring::Metrics,
};
use crate::{net::Socket, scheduler::FairQueue};

const HELP: &str = "Try GET /metrics or GET /health.";

#[derive(Clone)]
pub struct MetricsSite {
    pub metrics: Arc<Metrics>,
    pub queue: FairQueue,
}

impl Site for MetricsSite {
    async fn serve(&self, mut socket: impl Socket, _: IpAddr) {
        exchange::answer(&mut socket, &self.queue, HELP, |it| (self.respond(it), ())).await;
        exchange::close(socket).await;
    }
}

impl MetricsSite {
    fn respond(&self, request: &Request<Incoming>) -> Response {
        match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/metrics") => {
                response(StatusCode::OK, CONTENT_TYPE, self.metrics.exposition().into())
            }
            (&Method::GET | &Method::HEAD, "/health") => text(StatusCode::OK, "ok"),
            _ => text(StatusCode::NOT_FOUND, HELP),
        }
    }
}
