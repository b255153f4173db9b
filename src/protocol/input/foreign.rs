//! Clients that have come for another protocol: browsers, scanners, and people with the wrong port.

use std::mem;

use super::{Input, line::Line};
use crate::game::Variant;

/// Looks at a connection's first line for an HTTP request or an SSH banner.
#[derive(Default)]
pub struct ProtocolSniffer {
    has_seen_a_line: bool,
}

impl ProtocolSniffer {
    /// Passes `input` on, or [`Input::Foreign`] in its place.
    pub fn check(&mut self, input: Input) -> Input {
        let (Input::Line(line) | Input::TooLong(line)) = &input else { return input };
        let is_first = !line.is_empty() && !mem::replace(&mut self.has_seen_a_line, true);
        let is_cut = matches!(input, Input::TooLong(_));
        if is_first && is_foreign(line, is_cut) { Input::Foreign } else { input }
    }
}

/// A web page can have a browser send a path of any length ahead of its body, so a line that
/// `is_cut` needs no version.
fn is_foreign(line: &str, is_cut: bool) -> bool {
    let mut words = line.split(' ').skip(1);
    let is_request = match (words.next(), words.next()) {
        (Some(target), _) if is_cut => target.starts_with('/'),
        (_, version) => version.is_some_and(|it| it.starts_with("HTTP/")),
    };
    line.starts_with("SSH-")
        || (is_request && !matches!(Line::parse(line, Variant::default()), Line::Command(_)))
}
