//! A client's side of the WebSocket protocol, by hand, so that it can also be broken.

// Each test crate uses only some of these.
#![allow(dead_code)]

pub const TEXT: u8 = 0x81;
pub const BINARY: u8 = 0x82;
pub const CLOSE: u8 = 0x88;
pub const PING: u8 = 0x89;
pub const PONG: u8 = 0x8a;
/// The first fragment of a text, one in the middle, and the last.
pub const FRAGMENTS: [u8; 3] = [0x01, 0x00, 0x80];

/// The opening request. Each of the `headers` ends in CR LF.
pub fn handshake(headers: &str) -> Vec<u8> {
    format!(
        "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n{headers}\r\n"
    )
    .into_bytes()
}

/// A client's frame, whose first byte is `kind`.
pub fn frame(kind: u8, payload: impl AsRef<[u8]>) -> Vec<u8> {
    const MASK: [u8; 4] = [1, 2, 3, 4];
    let payload = payload.as_ref();
    let mut frame = match u16::try_from(payload.len()).unwrap().to_be_bytes() {
        [0, short @ ..126] => vec![kind, 0x80 | short],
        [high, low] => vec![kind, 0x80 | 126, high, low],
    };
    frame.extend(MASK);
    frame.extend(payload.iter().zip(MASK.iter().cycle()).map(|(byte, mask)| byte ^ mask));
    frame
}

/// Takes a server's frame off the start of `bytes`, if they hold a whole one.
pub fn take_frame<'a>(bytes: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let (kind, length, rest) = match **bytes {
        [kind, 126, high, low, ..] => (kind, u16::from_be_bytes([high, low]), &bytes[4..]),
        [kind, short @ ..126, ..] => (kind, short.into(), &bytes[2..]),
        _ => return None,
    };
    let (payload, rest) = rest.split_at_checked(length.into())?;
    *bytes = rest;
    Some((kind, payload))
}
