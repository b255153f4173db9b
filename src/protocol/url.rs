//! The URLs by which players reach a server.

use std::{fmt, net::SocketAddr};

use http::Uri;
use percent_encoding::{CONTROLS, utf8_percent_encode};

/// A URL with a host, and with no user, query or fragment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Url {
    pub scheme: Scheme,
    /// In lower case. An IPv6 address has its brackets.
    host: String,
    pub port: u16,
    /// In ASCII. Starts and ends with a slash.
    path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Http,
    Https,
    Telnet,
}

impl Scheme {
    pub fn name(self) -> &'static str {
        match self {
            Scheme::Http => "http",
            Scheme::Https => "https",
            Scheme::Telnet => "telnet",
        }
    }

    fn default_port(self) -> u16 {
        match self {
            Scheme::Http => 80,
            Scheme::Https => 443,
            Scheme::Telnet => 23,
        }
    }
}

impl Url {
    pub fn parse(text: &str) -> Result<Url, &'static str> {
        let parse = |text: &str| {
            let uri: Uri = text.parse().ok().filter(|_| !text.contains(['@', '?', '#']))?;
            let is_named = |it: &Scheme| {
                uri.scheme_str().is_some_and(|name| name.eq_ignore_ascii_case(it.name()))
            };
            let scheme =
                [Scheme::Http, Scheme::Https, Scheme::Telnet].into_iter().find(is_named)?;
            let host = uri.host().filter(|it| !it.is_empty())?;
            let port = match uri.authority()?.as_str().strip_prefix(host)? {
                "" => scheme.default_port(),
                port => port.strip_prefix(':')?.parse().ok().filter(|&it| it > 0)?,
            };
            let path =
                format!("{}/", utf8_percent_encode(uri.path().trim_end_matches('/'), CONTROLS));
            Some(Url { scheme, host: host.to_ascii_lowercase(), port, path })
        };
        parse(text.trim()).ok_or("not a URL like https://example.org/ or telnet://example.org:3333")
    }

    /// The page of a web port at `address`.
    pub fn http(address: SocketAddr) -> Url {
        let host = match address.ip().to_canonical() {
            ip if ip.is_ipv6() => format!("[{ip}]"),
            ip => ip.to_string(),
        };
        Url { scheme: Scheme::Http, host, port: address.port(), path: "/".to_owned() }
    }

    /// The host as `nc` takes it, which is without brackets.
    pub fn host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub fn has_origin_of(&self, other: &Url) -> bool {
        (self.scheme, &self.host, self.port) == (other.scheme, &other.host, other.port)
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.scheme.name(), self.host)?;
        if self.port != self.scheme.default_port() {
            write!(f, ":{}", self.port)?;
        }
        f.write_str(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_read_as_people_type_it() {
        for (typed, shown) in [
            (" HTTPS://Example.org ", "https://example.org/"),
            ("https://example.org:443/Games/ttt", "https://example.org/Games/ttt/"),
            ("http://example.org/jeu\u{3000}é%20", "http://example.org/jeu%E3%80%80%C3%A9%20/"),
            ("http://[::1]:8080//", "http://[::1]:8080/"),
            ("telnet://example.org:3333", "telnet://example.org:3333/"),
        ] {
            assert_eq!(Url::parse(typed).unwrap().to_string(), shown);
        }
        let url = Url::parse("telnet://[::1]").unwrap();
        assert_eq!((url.host(), url.port), ("::1", 23));
    }

    #[test]
    fn what_a_link_cannot_start_with_is_refused() {
        let bad = "example.org example.org:80 ftp://a http:// http://:80 http://a:65536 http://a:0 \
            http://a:x http://ann@a http://a/?b http://a/#room=b null";
        bad.split(' ').for_each(|text| assert!(Url::parse(text).is_err(), "{text}"));
    }
}
