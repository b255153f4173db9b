//! Where the host says that players reach the server, as from behind a proxy or a port mapping.

use url::{Position, Url};

use crate::protocol::TelnetAddress;

const TELNET_PORT: u16 = 23;

#[derive(Clone, Debug)]
pub struct Advertised {
    /// The URL of the page, which ends in a slash.
    pub page: Option<Url>,
    pub telnet: Option<TelnetAddress>,
}

impl Advertised {
    pub const NOTHING: Advertised = Advertised { page: None, telnet: None };

    pub fn parse(texts: &[String]) -> Result<Advertised, String> {
        let mut advertised = Advertised::NOTHING;
        for text in texts {
            let mut url =
                Advertised::parse_url(text).map_err(|why| format!("{text:?} is {why}"))?;
            let (is_second, whom) = if url.scheme() == "telnet" {
                let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
                let port = url.port().unwrap_or(TELNET_PORT);
                let address = TelnetAddress { host: host.to_ascii_lowercase(), port };
                (advertised.telnet.replace(address).is_some(), "terminals")
            } else {
                url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
                (advertised.page.replace(url).is_some(), "browsers")
            };
            if is_second {
                return Err(format!("two URLs are advertised to {whom}"));
            }
        }
        Ok(advertised)
    }

    /// A URL that a link can start with: it has a host, and no user, query or fragment.
    pub fn parse_url(text: &str) -> Result<Url, &'static str> {
        let will_do = |url: &Url| {
            ["http", "https", "telnet"].contains(&url.scheme())
                && url.has_host()
                && url.port() != Some(0)
                && url[Position::BeforeUsername..Position::BeforeHost].is_empty()
                && url[Position::AfterPath..].is_empty()
        };
        let url = Url::parse(text.trim()).ok().filter(will_do);
        url.ok_or("not a URL like https://example.org/ or telnet://example.org:3333")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Advertised, String> {
        Advertised::parse(&[text.to_owned()])
    }

    #[test]
    fn a_url_is_read_as_people_type_it() {
        for (typed, shown) in [
            (" HTTPS://Example.org ", "https://example.org/"),
            ("https://example.org:443/Games/ttt", "https://example.org/Games/ttt/"),
            ("http://example.org/jeu\u{3000}é%20", "http://example.org/jeu%E3%80%80%C3%A9%20/"),
            ("http://[::1]:8080//", "http://[::1]:8080/"),
            ("https://bücher.example", "https://xn--bcher-kva.example/"),
        ] {
            assert_eq!(parse(typed).unwrap().page.unwrap().as_str(), shown);
        }
        for (typed, host, port) in
            [("telnet://Example.org:3333", "example.org", 3333), ("telnet://[::1]", "::1", 23)]
        {
            let expected = TelnetAddress { host: host.to_owned(), port };
            assert_eq!(parse(typed).unwrap().telnet, Some(expected));
        }
    }

    #[test]
    fn what_a_link_cannot_start_with_is_refused() {
        let bad = "example.org example.org:80 ftp://a http:// http://:80 http://a:65536 http://a:0 \
            http://a:x http://ann@a http://a/?b http://a/#room=b null telnet:// telnet:a";
        bad.split(' ').for_each(|text| assert!(parse(text).is_err(), "{text}"));
    }
}
