//! Clients that have come for another protocol: browsers, scanners, and people with the wrong port.

use super::line::Line;
use crate::game::Variant;

/// How every TLS hello begins: a handshake record, of major version 3.
pub const TLS_HELLO: [u8; 2] = [0x16, 0x03];

/// Whether a connection's first line is an HTTP request or an SSH banner.
///
/// A web page can have a browser send a path of any length ahead of its body, so a line that
/// `is_cut` needs no version.
pub fn is_foreign(line: &str, is_cut: bool) -> bool {
    let mut words = line.split(' ').skip(1);
    let is_request = match (words.next(), words.next()) {
        (Some(target), _) if is_cut => target.starts_with('/'),
        (_, version) => version.is_some_and(|it| it.starts_with("HTTP/")),
    };
    line.starts_with("SSH-")
        || (is_request && !matches!(Line::parse(line, Variant::default()), Line::Command(_)))
}
