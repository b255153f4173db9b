//! The headers that say where a request comes from, and the text of a WebSocket message.

#![no_main]

#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/server/web/headers.rs"]
mod headers;
#[path = "../../src/protocol/mod.rs"]
mod protocol;

use std::net::IpAddr;

use hyper::header::{HeaderMap, HeaderValue};
use protocol::{Input, MAX_LINE};
use url::Url;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Input::Line(line) = Input::of_message(&text) {
        assert!(line.len() <= MAX_LINE && !line.contains(char::is_control));
    }
    if let Ok(value) = HeaderValue::from_bytes(data) {
        check_headers(value, &text);
    }
});

fn check_headers(value: HeaderValue, text: &str) {
    let mut headers = HeaderMap::new();
    headers.insert("host", HeaderValue::from_static("a.b"));
    headers.insert("origin", value.clone());
    if headers::origin_is_allowed(&headers, None) {
        assert_eq!(Url::parse(text).unwrap().host_str(), Some("a.b"));
    }

    headers.insert("host", value.clone());
    if let Some(url) = headers::host(&headers) {
        assert!(!url.as_str().contains(|c: char| c.is_control() || c.is_whitespace()));
        let looks_local = ["localhost", "//127.", "//["].iter().any(|it| url.as_str().contains(it));
        assert!(looks_local || !headers::is_loopback(&url));
    }

    // Whatever a client writes, the entry that the proxy adds after it is the one that counts.
    let [proxy, client] = [[10, 0, 0, 1], [192, 0, 2, 1]].map(IpAddr::from);
    headers.insert("x-forwarded-for", value);
    let client_behind = |peer, headers: &_| headers::client_address(headers, peer, &[proxy.into()]);
    assert_eq!(client_behind(client, &headers), client);
    let claimed = client_behind(proxy, &headers);
    assert_eq!(claimed, claimed.to_canonical());
    headers.append("x-forwarded-for", HeaderValue::from_static("192.0.2.1"));
    assert_eq!(client_behind(proxy, &headers), client);
}
