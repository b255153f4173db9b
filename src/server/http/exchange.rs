//! One HTTP request and its response, within bounds of time and size.

use std::{convert::Infallible, future::poll_fn, sync::OnceLock, time::Duration};

use futures::FutureExt;
use hyper::{Request, StatusCode, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, sink},
    time::timeout,
};

use super::response::Response;
use crate::{net::Socket, scheduler::FairQueue};

const MAX_HEADERS: usize = 16 * 1024;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client has, beyond the time for its headers, to take the response.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client gets to hang up, and how much more it may send meanwhile.
const LINGER: Duration = Duration::from_secs(1);
const MAX_DISCARDED: u64 = 64 * 1024;

/// What has come of a connection's request.
pub enum Exchange<T> {
    /// The response has been sent. `unread` is the input that came after the request.
    Answered { note: T, unread: Vec<u8> },
    /// The request was malformed, too large or too slow, and the client has been told so.
    BadRequest,
    /// The client has sent nothing, or has not taken its response.
    Abandoned,
}

/// Reads one request, and answers it. `respond` returns the response, and a note that is handed
/// back once that has been sent. `help` is for a client that sends no request, and may be a person.
pub async fn answer<T: Send + Sync>(
    socket: &mut impl Socket,
    queue: &FairQueue,
    help: &str,
    respond: impl Fn(&Request<Incoming>) -> (Response, T) + Sync,
) -> Exchange<T> {
    let note = OnceLock::new();
    let service = service_fn(|request| {
        let (note, respond) = (&note, &respond);
        // One response is made in each round, so that a flood of requests holds up no move.
        queue.join().map(move |_| {
            let (response, noted) = respond(&request);
            note.get_or_init(|| noted);
            Ok::<_, Infallible>(response)
        })
    });
    let mut http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_header_size(MAX_HEADERS)
        .half_close(true)
        .serve_connection(TokioIo::new(&mut *socket), service);
    let exchange = poll_fn(|cx| http.poll_without_shutdown(cx));
    let result = timeout(HEADER_TIMEOUT + RESPONSE_TIMEOUT, exchange).await;
    let unread = http.into_parts().read_buf.to_vec();

    match (note.into_inner(), result) {
        (Some(note), Ok(Ok(()))) => Exchange::Answered { note, unread },
        (None, Ok(Err(error))) if error.is_parse() => {
            // Hyper has sent a reply with no text. A browser stops reading there, but `nc` goes on.
            let _ = timeout(LINGER, socket.write_all(format!("{help}\n").as_bytes())).await;
            Exchange::BadRequest
        }
        (None, Ok(Err(error))) if error.is_timeout() => {
            let text = format!("The request's headers took over 10 seconds.\n{help}");
            refuse(socket, StatusCode::REQUEST_TIMEOUT, &text).await;
            // A browser opens connections in advance, and may send nothing on them.
            if unread.is_empty() { Exchange::Abandoned } else { Exchange::BadRequest }
        }
        _ => Exchange::Abandoned,
    }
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
    socket.set_user_timeout(RESPONSE_TIMEOUT);
    if socket.shutdown().await.is_ok() {
        let _ = timeout(LINGER, copy(&mut socket.take(MAX_DISCARDED), &mut sink())).await;
    }
}
