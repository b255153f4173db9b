//! The metrics port: `/metrics` and `/health`.

use std::{collections::VecDeque, convert::Infallible, sync::Arc, time::Duration};

use futures::FutureExt;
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
    net::TcpStream,
    task::coop::unconstrained,
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_util::task::AbortOnDropHandle;

use super::metrics::Metrics;
use crate::net::{ACCEPT_PAUSE, Listener};

/// Clients past this many wait in the backlog, and so take no descriptors from players.
pub const MAX_HTTP_CLIENTS: usize = 8;
const TIME_PER_CLIENT: Duration = Duration::from_secs(2);
/// Once clients have been waiting for this long, the oldest ones are closed to make room.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// How long a client is served even then: enough to answer a request that has come already.
const TIME_PER_CLIENT_IN_A_HURRY: Duration = Duration::from_millis(2);
const MAX_REQUEST: usize = 16 * 1024;

pub async fn serve(listener: Listener, metrics: Arc<Metrics>) {
    let mut clients = VecDeque::<(Instant, AbortOnDropHandle<()>)>::new();
    let mut busy_since = Instant::now();
    loop {
        let accepted = match unconstrained(listener.accept()).now_or_never() {
            Some(accepted) => accepted,
            None => listener.accept().inspect(|_| busy_since = Instant::now()).await,
        };
        let Ok((stream, _)) = accepted else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        clients.retain(|(_, client)| !client.is_finished());
        if clients.len() == MAX_HTTP_CLIENTS
            && let Some((began, oldest)) = clients.pop_front()
        {
            let deadline = (busy_since + LONGEST_WAIT).max(began + TIME_PER_CLIENT_IN_A_HURRY);
            let _ = timeout_at(deadline, oldest).await;
        }
        let client = tokio::spawn(answer(stream, metrics.clone()));
        clients.push_back((Instant::now(), AbortOnDropHandle::new(client)));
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
