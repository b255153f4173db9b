//! The host's message of the day.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::trim::BYTE_ORDER_MARK;

/// Lines with LF between them. It is the host's own text, so its spacing and colours are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Motd(Arc<str>);

impl Motd {
    // The message may fill one screen. The limits on memory count on an opening that the kernel's
    // buffer will take.
    const MAX_LINES: usize = 24;
    const MAX_BYTES: usize = 2000;

    /// `None` if there is nothing to show.
    pub fn parse(text: &str) -> Result<Option<Motd>, String> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK).trim_end();
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (lines, bytes) = (Motd::MAX_LINES, Motd::MAX_BYTES);
        if text.lines().count() > lines || text.len() > bytes {
            return Err(format!("the message of the day is over {lines} lines or {bytes} bytes"));
        }
        Ok((!text.is_empty()).then(|| Motd(text.into())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Motd> for String {
    fn from(motd: Motd) -> String {
        motd.as_str().to_owned()
    }
}

impl TryFrom<String> for Motd {
    type Error = String;

    fn try_from(text: String) -> Result<Motd, String> {
        Motd::parse(&text)?.ok_or("an empty message".into())
    }
}
