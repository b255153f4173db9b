//! Where the host says that players reach the server, as from behind a proxy or a port mapping.

use crate::protocol::{Scheme, Url};

#[derive(Clone, Debug)]
pub struct Advertised {
    pub page: Option<Url>,
    pub telnet: Option<Url>,
}

impl Advertised {
    pub const NOTHING: Advertised = Advertised { page: None, telnet: None };

    pub fn parse(texts: &[String]) -> Result<Advertised, String> {
        let mut advertised = Advertised::NOTHING;
        for text in texts {
            let url = Url::parse(text).map_err(|why| format!("{text:?} is {why}"))?;
            let (slot, whom) = match url.scheme {
                Scheme::Http | Scheme::Https => (&mut advertised.page, "browsers"),
                Scheme::Telnet => (&mut advertised.telnet, "terminals"),
            };
            if slot.replace(url).is_some() {
                return Err(format!("two URLs are advertised to {whom}"));
            }
        }
        Ok(advertised)
    }
}
