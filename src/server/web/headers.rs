//! What a request's headers say of where it comes from, and of what it can read.

use std::net::{IpAddr, SocketAddr};

use http::{
    HeaderMap, HeaderValue,
    header::{ACCEPT_ENCODING, HOST, ORIGIN},
};
use ipnet::IpNet;

use crate::protocol::Url;

/// The server as `Host` names it, unless that header is missing, doubled or malformed.
pub fn host(headers: &HeaderMap) -> Option<Url> {
    let [host] = Vec::from_iter(headers.get_all(HOST))[..] else { return None };
    let host = host.to_str().ok().filter(|it| !it.contains('/'))?;
    Url::parse(&format!("http://{host}")).ok()
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().trim_end_matches('.').rsplit('.').next() == Some("localhost")
        || url.host().parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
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
        let host = headers.get(HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let own = Url::parse(&format!("{}://{host}", origin.scheme.name())).ok();
        Some(own.iter().chain(advertised).any(|it| it.has_origin_of(&origin)))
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

/// Some proxies add the port.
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
