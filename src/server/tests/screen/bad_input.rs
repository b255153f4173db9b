//! Odd keys, floods of honest input, and text that could leave its pane.

use super::{tty::*, *};

#[tokio::test(start_paused = true)]
async fn unknown_keys_do_nothing_and_a_lone_escape_does_not_swallow_the_next_key() {
    let (mut ann, _bob) = World::new().screen_game(Kind::Telnet, (80, 24), "standard", "").await;
    for key in ["\x1bOP", "\x1b[15~", "\x1b[1;5C", "\x1b[H", "\x01", "\x1b[<0;3;4M", "\x1b"] {
        assert_eq!(ann.press(key).await, 0, "{key:?}");
    }
    ann.enter("7").await;
    ann.shows(&["O to play. Last move: 7."]);
}

#[tokio::test(start_paused = true)]
async fn pasted_text_is_text_and_its_empty_lines_play_nothing() {
    for kind in [Kind::Nc, Kind::Telnet] {
        let (mut ann, mut bob) = World::new().screen_game(kind, (80, 24), "standard", "").await;
        ann.press("say one\n\n\nsay\ttwo\n\nsay thr").await;
        bob.sees(&["<Ann> one", "<Ann> two"]).await;
        ann.shows(&["Game 1", "<Ann> one", "<Ann> two", "Your turn.\n"]);
        ann.enter("ee").await;
        bob.sees(&["<Ann> three"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_held_arrow_and_fast_typing_are_no_flood() {
    let (mut ann, _bob) = World::new().screen_game(Kind::Telnet, (80, 24), "standard", "").await;
    // A keyboard repeats 30 times a second. This is 100, for over 64 KiB without a line end.
    for key in [RIGHT, "x", "\x7f", LEFT].iter().cycle().take(36_000) {
        ann.client.write(key.as_bytes());
        wait_ms(10).await;
    }
    ann.read().await;
    ann.enter("").await;
    ann.shows(&["O to play. Last move: 5."]);
}

#[tokio::test(start_paused = true)]
async fn a_stream_of_resizes_and_ctrl_l_gets_no_more_than_20_redraws_a_second() {
    for pause in [1, 49, 51] {
        let (mut ann, _bob) =
            World::new().screen_game(Kind::Telnet, (80, 24), "standard", "").await;
        for step in 0..1000 / pause {
            ann.client.write(&[0xff, 0xfa, 0x1f, 0, 50 + step as u8 % 20, 0, 24, 0xff, 0xf0, 0x0c]);
            wait_ms(pause).await;
        }
        wait_ms(100).await;
        let redraws = ann.client.read().await.matches("\x1b[1J").count();
        assert!((1..=20).contains(&redraws) && !ann.client.is_closed, "{pause}: {redraws}");
    }
}

#[tokio::test(start_paused = true)]
async fn any_size_is_clamped_or_refused_with_the_reason() {
    let (mut ann, _bob) = World::new().screen_game(Kind::Nc, (200, 60), "ultimate", "").await;
    for (size, prompt_row) in [("0x0", 22), ("65535x65535", 58), ("1x1", 0), ("40 20", 18)] {
        ann.enter(&format!("screen {size}")).await;
        assert_eq!(ann.screen().cursor_position(), (prompt_row, 2), "{size}");
    }
    ann.enter("screen big").await;
    ann.shows(&["as in: screen 40x20"]);
}

#[tokio::test(start_paused = true)]
async fn no_name_or_chat_changes_a_cell_outside_its_pane() {
    for text in
        ["山", "😀", "e\u{301}\u{323}", "שלום ", "❤\u{fe0f}", "👩\u{200d}🚀", "🇩🇪", "﷽", "W", "कि"]
    {
        for (columns, rows, board) in [(80, 24, 43), (40, 20, 25)] {
            let (mut ann, mut bob) =
                World::new().screen_game(Kind::Telnet, (columns, rows), "ultimate", "55 51").await;
            ann.press("typed").await;
            let outside = |tty: &Tty| {
                let rows = tty.rows();
                (
                    Vec::from_iter(tty.screen().rows(0, board).take(14)),
                    rows[rows.len() - 2..].to_vec(),
                )
            };
            let before = outside(&ann);
            let of = |count| String::from_iter(text.chars().cycle().take(count));
            for line in
                [format!("name {}", of(16)), format!("say {}", of(200)), format!("say a{}", of(99))]
            {
                bob.send(&line).await;
                ann.read().await;
                assert_eq!(outside(&ann), before, "{line}");
            }
            ann.shows(&[&of(1)]);
            assert!((0..rows).all(|row| !ann.screen().row_wrapped(row)), "{text}");
        }
    }
}
