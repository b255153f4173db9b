//! The input line, telnet's options, and the ways in and out of the screen.

use super::{tty::*, *};
use crate::{protocol::Style, server::port::Port};

#[tokio::test(start_paused = true)]
async fn nothing_disturbs_a_half_typed_line() {
    for kind in [Kind::Nc, Kind::Telnet] {
        let (mut ann, mut bob) = World::new().screen_game(kind, (80, 24), "standard", "5").await;
        ann.press("say one mo").await;
        for line in ["say hurry", "1", "name Robert", "resign", "rematch"] {
            bob.send(line).await;
            wait(2).await;
            ann.read().await;
            assert_eq!(ann.input_line(), "> say one mo", "{kind:?} after {line}");
            assert_eq!(ann.screen().cursor_position(), (22, 12));
        }
        ann.enter("ment").await;
        bob.sees(&["<Ann> one moment"]).await;
        assert_eq!(ann.rows()[22..], [">", ""]);
    }
}

#[tokio::test(start_paused = true)]
async fn in_character_mode_the_server_echoes_and_edits_and_shows_the_end_of_a_long_line() {
    let mut ann = World::new().screen_of(Kind::Telnet, (40, 20), "").await;
    for (keys, line) in [
        ("name Zoë山", "> name Zoë山"),
        ("\x7f\x08", "> name Zo"),
        ("\x17", "> name"),
        ("\x15", ">"),
    ] {
        ann.press(keys).await;
        assert_eq!(ann.input_line(), line);
    }
    ann.press(&format!("{}end", "x".repeat(100))).await;
    assert_eq!(ann.rows()[18..], [format!("> {}end", "x".repeat(34)), String::new()]);
}

#[tokio::test(start_paused = true)]
async fn a_line_that_scrolls_nc_is_followed_by_a_full_redraw() {
    let (mut ann, _bob) = World::new().screen_game(Kind::Nc, (80, 24), "standard", "5").await;
    ann.enter(&format!("say {}", "la ".repeat(60))).await;
    assert!(ann.rows()[0].ends_with("Game 1") && ann.rows()[22..] == [">", ""], "{}", ann.text());
}

#[tokio::test(start_paused = true)]
async fn ctrl_l_draws_afresh_and_so_does_an_empty_line_in_nc() {
    for (kind, keys) in [(Kind::Telnet, CTRL_L), (Kind::Nc, "\n")] {
        let (mut ann, _bob) = World::new().screen_game(kind, (80, 24), "standard", "5").await;
        let clean = ann.cells();
        ann.scribble("\r\nMessage from root\r\n\r\n");
        ann.press(keys).await;
        assert_eq!(ann.cells(), clean);
    }
}

#[tokio::test(start_paused = true)]
async fn any_other_style_gives_telnet_its_line_mode_back_and_sends_nc_no_options() {
    for style in ["classic", "grid", "words", "json"] {
        let (mut ann, _bob) =
            World::new().screen_game(Kind::Telnet, (80, 24), "standard", "").await;
        assert!(ann.is_character_mode);
        ann.enter(&format!("style {style}")).await;
        assert!(!ann.is_character_mode, "{style}");
        ann.enter("screen").await;
        assert!(ann.is_character_mode);
        ann.shows(&["Game 1", "> 5 <"]);
    }
    let mut ann = World::new().screen(Kind::Nc, "").await;
    assert!(!ann.client.ask("style classic").await.contains("\\xff"));
}

#[tokio::test(start_paused = true)]
async fn each_goodbye_is_the_last_line_below_the_board() {
    for kind in [Kind::Nc, Kind::Telnet] {
        for (keys, seconds, goodbye) in
            [("quit\n", 0, "Goodbye"), ("\x03\n", 0, "Goodbye"), ("", 901, "idle for too long")]
        {
            let mut ann = World::new().screen(kind, "bot\n5").await;
            ann.press(keys).await;
            wait(seconds).await;
            ann.read().await;
            let (text, (row, column)) = (ann.text(), ann.screen().cursor_position());
            let last = text.trim_end().lines().enumerate().last().unwrap();
            assert!(ann.client.is_closed && last.1.contains(goodbye), "{keys:?}:\n{text}");
            assert_eq!((usize::from(row), column), (last.0 + 1, 0));
            ann.shows(&["+-------------+", "XXX"]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_host_can_make_it_the_default_for_terminals() {
    let world = World::with(Config { style: Style::Screen, ..Config::DEFAULT });
    let mut ann = Tty::new(Kind::Telnet, world.connect().await, 40, 20);
    let mut bob = Tty::new(Kind::Nc, world.connect().await, 80, 24);
    ann.read().await;
    ann.enter("").await;
    bob.read().await;
    ann.shows(&["+-------+", "O to play."]);
    bob.shows(&["+-------------+", "Your turn. Last move: 5."]);
    let mut page = world.browser("screen").await;
    assert_eq!(page.facts().await[0]["reason"], "only_json");
}

#[tokio::test(start_paused = true)]
async fn the_first_notices_mention_it_and_ask_for_no_option() {
    let world = World::new();
    for client in &mut [Port::Game, Port::Game, Port::Menu].map(|it| world.enter(it, 1 << 20)) {
        let text = client.sees(&["screen"]).await;
        assert!(text.is_ascii() && !text.contains(['\x1b', '\\']), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_gets_the_latest_frame_and_no_backlog() {
    let world = World::new();
    let mut fan = Tty::new(Kind::Nc, world.slow_reader("").await, 80, 24);
    let (mut x, mut o) = world.ultimate_game("").await;
    fan.enter("screen\nwatch 1").await;
    for (ply, line) in LONG_GAME.split_whitespace().enumerate() {
        [&mut x, &mut o][ply % 2].send(line).await;
        wait(2).await;
    }
    let bytes = fan.read().await;
    fan.shows(&["X to play, in board 4. Last move: 54."]);
    assert!(bytes < 3000, "{bytes}");
}
