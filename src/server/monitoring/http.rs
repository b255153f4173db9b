//! The metrics port: `/metrics` and `/health`.

use std::{convert::Infallible, sync::Arc, time::Duration};

use hyper::{
    Method, Request, Response, StatusCode,
    body::Incoming,
    header::{CONTENT_TYPE, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use prometheus_client::encoding::prometheus_text;
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::metrics::Metrics;
use crate::net::ACCEPT_PAUSE;

/// Further clients wait in the backlog, and so take no descriptors from players.
pub const MAX_HTTP_CLIENTS: usize = 8;
const TIME_PER_CLIENT: Duration = Duration::from_secs(2);
const MAX_REQUEST: usize = 16 * 1024;

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>, close: CancellationToken) {
    let mut clients = JoinSet::new();
    loop {
        tokio::select! {
            () = close.cancelled() => return,
            Some(_) = clients.join_next() => {}
            accepted = listener.accept(), if clients.len() < MAX_HTTP_CLIENTS => match accepted {
                Ok((stream, _)) => drop(clients.spawn(answer(stream, metrics.clone()))),
                Err(_) => sleep(ACCEPT_PAUSE).await,
            },
        }
    }
}

async fn answer(stream: TcpStream, metrics: Arc<Metrics>) {
    let service =
        service_fn(|request| std::future::ready(Ok::<_, Infallible>(respond(&request, &metrics))));
    let exchange = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .max_buf_size(MAX_REQUEST)
        .serve_connection(TokioIo::new(stream), service);
    // A slow or broken client spoils only its own request.
    let _ = timeout(TIME_PER_CLIENT, exchange).await;
}

fn respond(request: &Request<Incoming>, metrics: &Metrics) -> Response<String> {
    let (status, body) = match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/metrics") => (StatusCode::OK, metrics.page()),
        (&Method::GET | &Method::HEAD, "/health") => (StatusCode::OK, "ok\n".to_owned()),
        _ => (StatusCode::NOT_FOUND, "Try GET /metrics or GET /health.\n".to_owned()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let plain_text = HeaderValue::from_static(prometheus_text::CONTENT_TYPE);
    response.headers_mut().insert(CONTENT_TYPE, plain_text);
    response
}
