//! What a request's headers say of where it comes from, and of what it can read.

use std::net::{IpAddr, SocketAddr};

use hyper::header::{
    ACCEPT_ENCODING, CONNECTION, HOST, HeaderMap, HeaderValue, ORIGIN, SEC_WEBSOCKET_KEY, UPGRADE,
};
use ipnet::IpNet;
use url::{Host, Url};

/// The longest name in the DNS, with a final dot and a port.
const MAX_HOST: usize = 260;
/// Each of these would make part of a `Host` into another part of a URL.
const NOT_IN_HOST: [char; 5] = ['/', '\\', '@', '?', '#'];

/// The server as `Host` names it, unless that header is missing, doubled or malformed.
pub fn host(headers: &HeaderMap) -> Option<Url> {
    host_with_scheme("http", headers)
}

fn host_with_scheme(scheme: &str, headers: &HeaderMap) -> Option<Url> {
    let [host] = Vec::from_iter(headers.get_all(HOST))[..] else { return None };
    let host = host.to_str().ok().filter(|it| it.len() <= MAX_HOST && !it.contains(NOT_IN_HOST))?;
    Url::parse(&format!("{scheme}://{host}")).ok()
}

/// Where the client of a WebSocket has found the page. Only `Origin` shows a proxy's TLS.
pub fn page(headers: &HeaderMap) -> Option<Url> {
    let has_tls = headers.get(ORIGIN).is_some_and(|it| it.as_bytes().starts_with(b"https:"));
    host_with_scheme(if has_tls { "https" } else { "http" }, headers)
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback(),
        None => false,
    }
}

/// Whether this is a WebSocket's handshake that has lost `Upgrade` or `Connection` at a proxy.
pub fn lacks_upgrade_headers(headers: &HeaderMap) -> bool {
    let asks_to_upgrade = |it: &str| it.to_ascii_lowercase().contains("upgrade");
    let has_both = headers.contains_key(UPGRADE)
        && headers.get_all(CONNECTION).iter().flat_map(HeaderValue::to_str).any(asks_to_upgrade);
    headers.contains_key(SEC_WEBSOCKET_KEY) && !has_both
}

pub fn accepts_gzip(headers: &HeaderMap) -> bool {
    let lines = headers.get_all(ACCEPT_ENCODING).iter().flat_map(HeaderValue::to_str);
    lines.flat_map(|line| line.split(',')).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        name.trim().eq_ignore_ascii_case("gzip") && weight.contains(|c| matches!(c, '1'..='9'))
    })
}

/// A browser lets any site open a WebSocket to any host, and only `Origin` tells which site it is.
/// A client that sends none is no browser. A proxy may rewrite `Host`, so `advertised` counts too.
pub fn origin_is_allowed(headers: &HeaderMap, advertised: Option<&Url>) -> bool {
    let is_ours = |origin: &HeaderValue| {
        let origin = Url::parse(origin.to_str().ok()?).ok()?;
        // Behind a proxy that adds TLS, the request does not show its scheme.
        let own = host_with_scheme(origin.scheme(), headers);
        Some(own.iter().chain(advertised).any(|it| it.origin() == origin.origin()))
    };
    headers.get_all(ORIGIN).iter().all(|origin| is_ours(origin) == Some(true))
}

/// The client behind `peer`. Each proxy adds its own peer at the right of `X-Forwarded-For`, and
/// anyone can write the left. So an entry counts only if one of `proxies` has added it.
pub fn client_address(headers: &HeaderMap, peer: IpAddr, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let entries = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut hops = entries.map(<[u8]>::trim_ascii).filter(|it| !it.is_empty()).map(address);
    let mut client = peer;
    while proxies.iter().any(|it| it.contains(&client))
        && let Some(Some(hop)) = hops.next()
    {
        client = hop;
    }
    client
}

/// The IP in one entry of `X-Forwarded-For`, to which some proxies add a port.
fn address(entry: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(entry).ok()?;
    let with_port = text.parse().map(|it: SocketAddr| it.ip());
    with_port.or_else(|_| text.trim_matches(['[', ']']).parse()).ok().map(|it| it.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(name: &'static str, lines: &[&[u8]]) -> HeaderMap {
        let line = |&line| (name.parse().unwrap(), HeaderValue::from_bytes(line).unwrap());
        lines.iter().map(line).collect()
    }

    #[test]
    fn an_origin_has_to_be_the_host_or_the_advertised_one() {
        let advertised = Url::parse("https://games.example/ttt").unwrap();
        for (origin, host, is_allowed) in [
            ("http://a.example:8080", "a.example:8080", true),
            ("https://a.example", "A.example", true),
            ("https://a.example", "a.example:443", true),
            ("http://[::1]:8080", "[::1]:8080", true),
            ("https://games.example", "127.0.0.1:8080", true),
            ("http://games.example", "127.0.0.1:8080", false),
            ("http://a.example:8081", "a.example:8080", false),
            ("http://a.example:8080", "a.example", false),
            ("https://a.example.evil.example", "a.example", false),
            ("https://a.example@evil.example", "a.example", false),
            ("null", "null", false),
            ("", "", false),
        ] {
            let mut headers = headers("origin", &[origin.as_bytes()]);
            headers.insert(HOST, host.parse().unwrap());
            assert_eq!(
                origin_is_allowed(&headers, Some(&advertised)),
                is_allowed,
                "{origin} {host}"
            );
        }
        assert!(origin_is_allowed(&HeaderMap::new(), None));
    }

    #[test]
    fn the_client_is_the_rightmost_address_that_is_no_proxy() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        let client = |peer: &str, lines: &[&[u8]]| {
            let headers = headers("x-forwarded-for", lines);
            client_address(&headers, peer.parse().unwrap(), &proxies).to_string()
        };
        assert_eq!(client("192.0.2.1", &[b"192.0.2.2"]), "192.0.2.1");
        assert_eq!(client("10.0.0.1", &[]), "10.0.0.1");
        assert_eq!(client("10.0.0.1", &[b"192.0.2.9, 192.0.2.2,, 10.0.0.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &[b"192.0.2.9", b"192.0.2.2", b"10.0.0.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &[b"\xff, 192.0.2.2:4711"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &[b"[2001:db8::1]:80, ::ffff:10.0.0.2"]), "2001:db8::1");
        assert_eq!(client("10.0.0.1", &[b"192.0.2.9, unknown, 10.0.0.2"]), "10.0.0.2");
    }
}
