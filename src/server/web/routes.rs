//! What each request is answered with.

use hyper::{
    Method, Request, Response, StatusCode,
    header::{self, HeaderName, HeaderValue},
};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{files, headers::origin_is_allowed};
use crate::protocol::{Goodbye, Limit, Url};

/// Scripts, styles and sockets come only from this server, and no text can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// On every response but the one that opens a WebSocket.
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONNECTION, "close"),
    // Browsers revalidate each time, so a page never meets the modules of another release.
    (header::CACHE_CONTROL, "no-cache"),
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

/// `advertised` is where the host says that the page is.
pub fn respond<B>(request: &Request<B>, advertised: Option<&Url>) -> Response<String> {
    let mut response = match (request.method(), request.uri().path()) {
        (_, "/ws") if !origin_is_allowed(request.headers(), advertised) => {
            text(StatusCode::FORBIDDEN, Goodbye::Limit(Limit::Origin).text())
        }
        (_, "/ws") => match create_response_with_body(request, String::new) {
            Ok(upgrade) => return upgrade,
            Err(error) => {
                let refusal = text(StatusCode::BAD_REQUEST, &error.to_string());
                with(refusal, header::SEC_WEBSOCKET_VERSION, "13")
            }
        },
        (&Method::GET | &Method::HEAD, "/health") => text(StatusCode::OK, "ok"),
        (&Method::GET | &Method::HEAD, path) => file(request, path),
        _ => with(text(StatusCode::METHOD_NOT_ALLOWED, "Try GET /."), header::ALLOW, "GET, HEAD"),
    };
    response.headers_mut().extend(HEADERS.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

fn file<B>(request: &Request<B>, path: &str) -> Response<String> {
    let Some((content_type, content)) = files::find(path) else {
        return text(StatusCode::NOT_FOUND, "There is no such page. Try /.");
    };
    // A cache may name several tags, and a proxy that compresses makes ours a weak one.
    let mut known = request.headers().get_all(header::IF_NONE_MATCH).iter();
    let response = match known.any(|it| it.to_str().is_ok_and(|it| it.contains(files::etag()))) {
        true => response(StatusCode::NOT_MODIFIED, content_type, String::new()),
        false => response(StatusCode::OK, content_type, content.to_owned()),
    };
    with(response, header::ETAG, files::etag())
}

fn text(status: StatusCode, text: &str) -> Response<String> {
    response(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

fn response(status: StatusCode, content_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    with(response, header::CONTENT_TYPE, content_type)
}

fn with(mut response: Response<String>, name: HeaderName, value: &'static str) -> Response<String> {
    response.headers_mut().insert(name, HeaderValue::from_static(value));
    response
}
