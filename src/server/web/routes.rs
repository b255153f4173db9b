//! What each request is answered with.

use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use http_body_util::Full;
use hyper::{Method, Request, StatusCode, Version, header};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use url::Url;

use super::{
    files::FILES,
    headers::{accepts_gzip, host, is_loopback, origin_is_allowed},
};
use crate::{
    protocol::{Goodbye, Limit},
    server::{
        config::Config,
        http::response::{Response, response, text, with},
    },
};

/// Scripts and styles come only from this server, and no text can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; manifest-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

pub fn respond<B>(request: &Request<B>, config: &Config) -> Response {
    let (own, advertised) = (host(request.headers()), config.advertised.page.as_ref());
    let response = route(request, own.as_ref(), config);
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        return response;
    }
    let response = with(response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    // A browser applies these policies only to a document or a worker, and not to what those load.
    if !matches!(request.uri().path(), "/" | "/worker.js") {
        return response;
    }
    let policy = policy(own.iter().chain(advertised));
    let response = with(response, header::CONTENT_SECURITY_POLICY, &policy);
    with(response, header::REFERRER_POLICY, "same-origin")
}

/// The advice that follows the answer to a bad request, whose sender may be a person with `nc`.
pub fn help(config: &Config) -> String {
    let port = config.advertised.telnet.as_ref().map_or(config.game_port, |it| it.port);
    format!("This port is for browsers. To play with nc or telnet, use port {port}.")
}

/// `own` is the server as the request's `Host` names it.
fn route<B>(request: &Request<B>, own: Option<&Url>, config: &Config) -> Response {
    let (headers, advertised) = (request.headers(), config.advertised.page.as_ref());
    let bad_request =
        |cause: &str| text(StatusCode::BAD_REQUEST, &format!("{cause}\n{}", help(config)));
    let may_lack_host =
        request.version() == Version::HTTP_10 && !headers.contains_key(header::HOST);
    // DNS rebinding: a site that points its own name at 127.0.0.1 would pass the check of `Origin`.
    let is_foreign = |own: &Url| {
        config.web_is_local()
            && !is_loopback(own)
            && advertised.is_none_or(|it| it.host() != own.host())
    };
    match (request.method(), request.uri().path()) {
        _ if own.is_none() && !may_lack_host => {
            bad_request("A request needs one valid Host header.")
        }
        _ if own.is_some_and(is_foreign) => {
            text(StatusCode::MISDIRECTED_REQUEST, Goodbye::Limit(Limit::Host).text())
        }
        (_, "/ws") if !origin_is_allowed(headers, advertised) => {
            text(StatusCode::FORBIDDEN, Goodbye::Limit(Limit::Origin).text())
        }
        (_, "/ws") => create_response_with_body(request, Full::default).unwrap_or_else(|error| {
            with(bad_request(&format!("{error}.")), header::SEC_WEBSOCKET_VERSION, "13")
        }),
        (&Method::GET | &Method::HEAD, "/health") => text(StatusCode::OK, "ok"),
        (&Method::GET | &Method::HEAD, path) => match path.strip_prefix("/%23") {
            // Some apps escape the `#` of a link. The target is relative, since a proxy may
            // serve the page under a path.
            Some(fragment) => {
                let target =
                    format!("./{}#{fragment}", "../".repeat(fragment.matches('/').count()));
                with(text(StatusCode::FOUND, "The page is at /."), header::LOCATION, &target)
            }
            None => file(request, advertised.or(own)),
        },
        _ => with(text(StatusCode::METHOD_NOT_ALLOWED, "Try GET /."), header::ALLOW, "GET, HEAD"),
    }
}

fn file<B>(request: &Request<B>, page: Option<&Url>) -> Response {
    let (path, headers) = (request.uri().path(), request.headers());
    // An installed page keeps the addresses of these, so they have no version.
    let is_permanent = matches!(path, "/manifest.json" | "/icon.png");
    let query = request.uri().query().filter(|_| path != "/" && !is_permanent);
    let version = query.and_then(|it| it.strip_prefix("v="));
    // The tag is weak, since it stands for the file with and without gzip.
    let tag = format!("W/\"{}\"", FILES.version);
    let tags = headers.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    let is_cached = tags.is_some_and(|(known, tag)| !known.precondition_passes(&tag));
    let is_gzipped = !is_cached && accepts_gzip(headers);
    let found = FILES.find(path, page.map_or("", Url::as_str), is_gzipped);
    // A page from before an upgrade must not get the script from after it.
    let Some((content_type, content)) =
        found.filter(|_| version.is_none_or(|it| it == FILES.version))
    else {
        return text(StatusCode::NOT_FOUND, "There is no such page. Try /.");
    };
    let mut response = match is_cached {
        true => response(StatusCode::NOT_MODIFIED, content_type, Bytes::new()),
        false => response(StatusCode::OK, content_type, content),
    };
    if is_gzipped {
        response = with(response, header::CONTENT_ENCODING, "gzip");
    }
    if version.is_some() {
        response = with(response, header::CACHE_CONTROL, "max-age=31536000, immutable");
    } else if is_permanent {
        response = with(response, header::CACHE_CONTROL, "max-age=86400");
    }
    with(with(response, header::ETAG, &tag), header::VARY, "accept-encoding")
}

/// Before Safari 16, `'self'` covers no WebSocket, so the policy also names each of `pages`.
fn policy<'a>(pages: impl Iterator<Item = &'a Url>) -> String {
    // A policy has no syntax for other hosts, such as an IPv6 address.
    let is_name = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let sockets = pages
        .filter_map(Url::host_str)
        .filter(is_name)
        .map(|it| format!(" ws://{it}:* wss://{it}:*"));
    format!("{POLICY}; connect-src 'self'{}", sockets.collect::<String>())
}
