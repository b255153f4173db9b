use bytes::BytesMut;

use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    Input::*,
    options::{DONT, WONT},
    *,
};
use crate::protocol::{KeyPress, MAX_LINE, ProtocolSniffer};

/// The items as a session sees them, after its check for other protocols.
fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Input> {
    let (mut codec, mut buffer) = (TelnetCodec::default(), BytesMut::new());
    let mut inputs = Vec::new();
    for read in reads {
        buffer.extend_from_slice(read);
        inputs.extend(std::iter::from_fn(|| codec.decode(&mut buffer)));
        assert!(buffer.is_empty() && codec.editor.text().chars().count() <= MAX_LINE);
    }
    inputs.extend(codec.unfinished_line());
    let mut sniffer = ProtocolSniffer::default();
    inputs.into_iter().map(|input| sniffer.check(input)).collect()
}

/// Checks `bytes` cut in two at every offset, and a byte at a time.
#[track_caller]
fn check(bytes: &[u8], expected: &[Input]) {
    for cut in 0..=bytes.len() {
        assert_eq!(decode([&bytes[..cut], &bytes[cut..]]), expected, "{bytes:x?} cut at {cut}");
    }
    assert_eq!(decode(bytes.chunks(1)), expected, "{bytes:x?} a byte at a time");
}

fn line(text: &str) -> Input {
    Line(text.to_owned())
}

#[test]
fn every_clients_line_end_counts_once() {
    check(b"1\n2\r\n3\r\x004\r5", &["1", "2", "3", "4", "5"].map(line));
    check(b"1\n\n\r\r\n", &["1", "", "", ""].map(line));
    check(b"1\r\0\r\n", &["1", ""].map(line));
    check(b"1\r\xff\xf1\n2\n", &["1", "2"].map(line));
}

#[test]
fn a_bare_cr_ends_the_line_without_waiting_for_more() {
    let mut buffer = BytesMut::from(&b"5\r"[..]);
    assert_eq!(TelnetCodec::default().decode(&mut buffer), Some(line("5")));
}

#[test]
fn every_option_is_refused_each_time_and_refusals_are_not_answered() {
    let replies = [[IAC, WONT, 3], [IAC, DONT, 0x18], TIMING_MARK_REPLY, TIMING_MARK_REPLY];
    check(b"\xff\xfd\x03\xff\xfb\x18\xff\xfd\x06\xff\xfd\x06", &replies.map(Reply));
    check(b"\xff\xfc\x01\xff\xfe\x0a5\n", &[line("5")]);
}

#[test]
fn telnet_commands_vanish_even_inside_a_character() {
    check(b"\xef\xbc\xff\xf1\x95\n", &[line("５")]);
    check(b"a\xff\xfa\x18\n\xff\xff\xf0\xff\xf0b\n", &[line("ab")]);
    check(b"\xff\xfa\xff\xf0x\xff\xf2\n", &[line("x")]);
    check(b"a\xff\xffb\n", &[line("a\u{fffd}b")]);
    check(b"\xff\xf65\n", &[AreYouThere, line("5")]);
}

#[test]
fn the_ways_out_need_no_enter() {
    check(b"\x03\x04", &[CtrlC, CtrlD]);
    check(b"\xff\xf4\xff\xfd\x06", &[Interrupt, Reply(TIMING_MARK_REPLY)]);
    check(b"1\n\xff\xec", &[line("1"), EndOfFile]);
    check(b"1\xff\xec2\n", &[line("1"), EndOfFile, line("2")]);
}

#[test]
fn editing_keys_edit() {
    for bytes in [&b"4\x085\n"[..], b"4\x7f5\n", b"4\xff\xf75\n", b"\x7f\x7f5\n", b"ab\x155\n"] {
        check(bytes, &[line("5")]);
    }
    check(b"ab\xff\xf85\n", &[line("5")]);
    check("é🙂５\x7f\x7f\n".as_bytes(), &[line("é")]);
    check(b"5\x80\x7f\xef\xbc\x7f\n", &[line("5")]);
}

#[test]
fn escape_sequences_and_control_characters_are_dropped() {
    for noise in
        ["\x1b[A", "\x1bOP", "\x1b[1;5D", "\x1b(B", "\x1bc", "\x1b]0;t\x07", "\x1bPq\x1b\\"]
    {
        check(format!("{noise}5{noise}\n").as_bytes(), &[line("5")]);
    }
    check("\0\x1a5\t\u{9b}\x1c\n".as_bytes(), &[line("5 ")]);
    check(b"\x1b[\n\x1b]title\n5\n", &["", "", "5"].map(line));
}

#[test]
fn bad_utf8_spoils_only_its_own_line() {
    check(b"\xef\xbc5\n5\n", &[line("\u{fffd}5"), line("5")]);
}

#[test]
fn the_byte_ff_does_not_swallow_a_line_end() {
    check(b"a\xff\nb\xff\r\n5\r\xff\n", &["a\u{fffd}", "b\u{fffd}", "5", "\u{fffd}"].map(line));
}

#[test]
fn other_protocols_are_known_by_their_opening() {
    check(b"\x16\x03", &[Foreign]);
    let long = |length| format!("POST /{} HTTP/1.1", "a".repeat(length));
    // The limit on a line falls in the version, just before it, and in the path.
    for opening in [long(1012), long(1018), long(3000)].iter().map(String::as_str).chain([
        "GET / HTTP/1.0",
        "\r\nOPTIONS * HTTP/1.1",
        "PRI * HTTP/2.0",
        "CONNECT example.org:443 HTTP/1.1",
        "SSH-2.0-OpenSSH_9.2p1 Debian-2",
    ]) {
        assert_eq!(decode([opening.as_bytes(), b"\r\n"]).last(), Some(&Foreign), "{opening}");
    }
}

#[test]
fn a_player_may_say_the_same_things_in_a_command_or_later() {
    for text in ["SAY try HTTP/1.1", "room a HTTP/2", "GET OUT", "ssh"] {
        check(format!("{text}\n").as_bytes(), &[line(text)]);
    }
    check(b"5\nGET / HTTP/1.1\n\x16\x03", &[line("5"), line("GET / HTTP/1.1"), CtrlC]);
    check(b"\x165\x03\n", &[CtrlC, line("5")]);
}

#[test]
fn a_line_may_have_1024_bytes_and_no_more() {
    let longest = "x".repeat(1024);
    check(format!("{longest}\r\n").as_bytes(), &[line(&longest)]);
    check(format!("{longest}x\r\n5\n").as_bytes(), &[TooLong(longest.clone()), line("5")]);
    check(format!("{longest}x\x155\n").as_bytes(), &[line("5")]);
}

#[test]
fn at_most_64_kib_may_come_without_a_line_end() {
    let run = |filler: &[u8], count| decode([b"1\r\n", &filler.repeat(count)[..], b"\n"]);
    assert_eq!(run(b"x", 65_536), [line("1"), TooLong("x".repeat(MAX_LINE))]);
    assert_eq!(run(b"x", 65_537)[1], Endless);
    assert_eq!(run(b"\xff\xf1", 32_768), [line("1"), line("")]);
    assert_eq!(run(b"\xff\xf1", 32_769)[1], Endless);
    assert_eq!(decode([&b"\xff\xfa"[..], &[b'\n'; 65_535]]), [Endless]);
}

/// The items of each read, for a screen whose client has sent `answer` to the options.
fn on_a_screen(answer: &[u8], reads: &[&[u8]]) -> Vec<Input> {
    let mut codec = TelnetCodec::default();
    assert_eq!(codec.set_screen(true), b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f");
    let mut items =
        |mut read: &[u8]| Vec::from_iter(std::iter::from_fn(|| codec.decode(&mut read)));
    items(answer);
    reads.iter().flat_map(|read| items(read)).collect()
}

const AGREES: &[u8] = b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f";

fn echo(text: &str) -> Input {
    Screen(ScreenInput::Echo(Some(text.to_owned())))
}

#[test]
fn a_screen_gets_one_echo_for_each_read_and_only_in_character_mode() {
    let reads: &[&[u8]] = &[b"say on", b"e two\x17", b"\x7f\r\0"];
    assert_eq!(on_a_screen(AGREES, reads), [echo("say on"), echo("say one "), line("say one")]);
    assert_eq!(on_a_screen(b"", reads), [line("say one")]);
}

#[test]
fn a_screen_gets_the_keys_that_it_knows_and_a_lone_escape_swallows_nothing() {
    let keys = |reads| {
        let items = on_a_screen(AGREES, reads).into_iter();
        Vec::from_iter(items.filter(|it| !matches!(it, Screen(ScreenInput::Echo(_)))))
    };
    let key = |key| Screen(ScreenInput::Key(key));
    assert_eq!(
        keys(&[b"\x1b[A\x1bOB\x1b", b"[", b"C\x1b[5~\x0c"]),
        [KeyPress::Up, KeyPress::Down, KeyPress::Right, KeyPress::PageUp, KeyPress::Redraw]
            .map(key)
    );
    assert_eq!(keys(&[b"\x1b[15~\x1b[1;5D\x1b[[A\x1bOP\x1b[200~5\x1b[201~\r"]), [line("5")]);
    assert_eq!(keys(&[b"\x1b5\x1b", b"O\x1b", b"P\r"]), [line("5OP")]);
}

#[test]
fn a_window_size_is_clamped_and_may_have_the_byte_ff() {
    for (bytes, size) in [
        (&b"\0\x28\0\x14"[..], "40x20"),
        (b"\0\0\0\0", "80x24"),
        (b"\xff\xff\xff\xff\xff\xff\xff\xff", "200x60"),
    ] {
        let size = Screen(ScreenInput::Resize(WindowSize::parse(size).unwrap()));
        assert_eq!(on_a_screen(AGREES, &[b"\xff\xfa\x1f", bytes, b"\xff\xf0"]), [size]);
    }
    check(b"\xff\xfa\x1f\0\x28\0\x14\xff\xf0", &[]);
}

#[test]
fn an_option_of_the_screen_is_answered_only_when_it_changes() {
    let (on, off) = (&b"\xff\xfd\x01"[..], &b"\xff\xfe\x01"[..]);
    assert_eq!(
        on_a_screen(AGREES, &[on, off, off, on]),
        [Reply([IAC, WONT, 1]), Screen(ScreenInput::Echo(None)), Reply(*b"\xff\xfb\x01"), echo("")]
    );
}

#[test]
fn a_client_that_answers_a_refusal_of_its_size_with_a_new_offer_starts_no_loop() {
    for mut answer in [AGREES, b""] {
        let mut codec = TelnetCodec::default();
        codec.set_screen(true);
        while codec.decode(&mut answer).is_some() {}
        codec.set_screen(false);
        assert_eq!(codec.decode(&mut &b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0"[..]), None);
        assert_eq!(codec.decode(&mut &b"\xff\xfd\x01"[..]), Some(Reply([IAC, WONT, 1])));
    }
}

/// Half of the bytes are ones that change the codec's state.
fn noise() -> impl Strategy<Value = Vec<u8>> {
    let special = prop::sample::select(&b"\xff\xff\xfa\xf0\xfd\xec\r\n\0\x1b[\x7f5"[..]);
    prop::collection::vec(prop_oneof![any::<u8>(), special], 0..80)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_input_gives_the_same_clean_lines_wherever_it_is_cut(bytes in noise()) {
        let whole = decode([&bytes[..]]);
        check(&bytes, &whole);
        for input in whole {
            prop_assert!(!matches!(input, Line(text) if text.contains(char::is_control)));
        }
    }
}
