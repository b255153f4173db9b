//! Any bytes give the same clean, bounded lines, wherever they are cut.

#![no_main]

#[path = "../../src/net/telnet/codec/mod.rs"]
mod codec;
#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/protocol/mod.rs"]
mod protocol;

use bytes::BytesMut;
use codec::TelnetCodec;
use protocol::{Input, ScreenInput};

fn decode(bytes: &[u8], read_size: usize, has_screen: bool) -> Vec<Input> {
    let (mut codec, mut buffer, mut inputs) = (TelnetCodec::default(), BytesMut::new(), Vec::new());
    codec.set_screen(has_screen);
    for read in bytes.chunks(read_size) {
        buffer.extend_from_slice(read);
        inputs.extend(std::iter::from_fn(|| codec.decode(&mut buffer)));
        assert!(buffer.is_empty());
    }
    inputs.extend(codec.unfinished_line());
    inputs
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&read_size, bytes)) = data.split_first() else { return };
    let (whole, read_size) = (decode(bytes, usize::MAX, false), usize::from(read_size) + 1);
    assert_eq!(decode(bytes, read_size, false), whole);
    for input in [whole, decode(bytes, read_size, true)].concat() {
        if let Input::Line(line)
        | Input::TooLong(line)
        | Input::Screen(ScreenInput::Echo(Some(line))) =
            protocol::ProtocolSniffer::default().check(input)
        {
            assert!(line.chars().count() <= protocol::MAX_LINE && !line.contains(char::is_control));
        }
    }
});
