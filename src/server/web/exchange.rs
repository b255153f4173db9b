//! One HTTP request and its response, within bounds of time and size.

use std::{convert::Infallible, future::poll_fn, net::IpAddr, sync::OnceLock, time::Duration};

use futures::FutureExt;
use hyper::{Request, StatusCode, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, join, sink, split},
    time::timeout,
};

use super::{
    gated_writer::GatedWriter,
    headers::client_address,
    routes::{refusal_text, respond},
    short_reads::ShortReads,
};
use crate::{
    net::{Socket, SocketOption},
    protocol::Limit,
    scheduler::FairQueue,
    server::config::Config,
};

const MAX_HEADERS: usize = 16 * 1024;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client has, beyond the time for its headers, to take the response.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client gets to hang up, and how much more it may send meanwhile.
const LINGER: Duration = Duration::from_secs(1);
const MAX_DISCARDED: u64 = 64 * 1024;

pub enum Outcome {
    Served,
    Refused(Limit),
    /// The connection is a WebSocket now, and this much of its input has been read.
    Upgraded {
        input: Vec<u8>,
    },
}

/// Returns what came of the request, and whose it was.
pub async fn answer(
    socket: &mut impl Socket,
    peer: IpAddr,
    config: &Config,
    queue: &FairQueue,
) -> (Outcome, IpAddr) {
    let answered = OnceLock::new();
    let service = service_fn(|request: Request<Incoming>| {
        let answered = &answered;
        // One response is made in each round, so that a flood of requests holds up no move.
        queue.join().map(move |_| {
            let response = respond(&request, config);
            let client = client_address(request.headers(), peer, &config.web_proxies);
            answered.get_or_init(|| (response.status(), client));
            Ok::<_, Infallible>(response)
        })
    });
    let (reader, writer) = split(&mut *socket);
    let writer = GatedWriter { writer, is_open: || answered.get().is_some() };
    let mut http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_header_size(MAX_HEADERS)
        .half_close(true)
        .serve_connection(TokioIo::new(join(ShortReads(reader), writer)), service);
    let exchange = poll_fn(|cx| http.poll_without_shutdown(cx));
    let result = timeout(HEADER_TIMEOUT + RESPONSE_TIMEOUT, exchange).await;
    let input = http.into_parts().read_buf.to_vec();

    let outcome = match (answered.get().map(|it| it.0), result) {
        (Some(StatusCode::SWITCHING_PROTOCOLS), Ok(Ok(()))) => Outcome::Upgraded { input },
        (Some(StatusCode::FORBIDDEN), _) => Outcome::Refused(Limit::Origin),
        (Some(StatusCode::MISDIRECTED_REQUEST), _) => Outcome::Refused(Limit::Host),
        (Some(StatusCode::BAD_REQUEST), _) => Outcome::Refused(Limit::BadRequest),
        (None, Ok(Err(error))) if error.is_parse() || error.is_timeout() => {
            let (status, cause) = if error.is_timeout() {
                (StatusCode::REQUEST_TIMEOUT, "The request's headers took over 10 seconds.")
            } else if error.is_parse_too_large() {
                (
                    StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "The request's headers are too large.",
                )
            } else {
                (StatusCode::BAD_REQUEST, "That is not an HTTP request.")
            };
            refuse(socket, status, &refusal_text(cause, config)).await;
            // A browser opens connections in advance, and may send nothing on them.
            let is_spare = error.is_timeout() && input.is_empty();
            if is_spare { Outcome::Served } else { Outcome::Refused(Limit::BadRequest) }
        }
        _ => Outcome::Served,
    };
    (outcome, answered.get().map_or(peer, |it| it.1))
}

/// Answers a client that has made no whole request, which hyper cannot do.
pub async fn refuse(socket: &mut impl Socket, status: StatusCode, text: &str) {
    let headers = "connection: close\r\ncontent-type: text/plain";
    let response = format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{text}\n");
    let _ = timeout(LINGER, socket.write_all(response.as_bytes())).await;
}

/// Closing with input unread would send a reset, and the client could lose the response.
pub async fn close(mut socket: impl Socket) {
    // The kernel would otherwise hold the response for minutes, for a client that does not read.
    socket.set(SocketOption::UserTimeout(RESPONSE_TIMEOUT));
    if socket.shutdown().await.is_ok() {
        let _ = timeout(LINGER, copy(&mut socket.take(MAX_DISCARDED), &mut sink())).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn little_of_what_follows_a_handshake_is_read_along_with_it() {
        let (mut client, mut socket) = tokio::io::duplex(1 << 16);
        let request = "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\
                       Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
        client.write_all(&[request.as_bytes(), &[0; 30_000]].concat()).await.unwrap();
        let (peer, queue) = ([127, 0, 0, 1].into(), FairQueue::start());
        let (outcome, _) = answer(&mut socket, peer, &Config::DEFAULT, &queue).await;
        assert!(matches!(outcome, Outcome::Upgraded { input } if input.len() < 1024));
    }
}
