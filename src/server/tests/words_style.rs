//! `style words`, which a screen reader speaks.

use super::harness::*;

/// Without the characters that drawings are made of, which would be spoken one by one.
#[track_caller]
fn assert_spoken(text: &str) {
    assert!(
        !text.is_empty() && !text.contains(['|', '+', '*', '~', '_', '<', '>', '\x1b']),
        "{text}"
    );
}

#[tokio::test(start_paused = true)]
async fn each_move_is_a_sentence_and_board_reads_the_rows() {
    let (mut x, mut o) = World::new().game("").await;
    x.ask("style words").await;
    assert_eq!(x.ask("5").await, "You played 5 (centre). Waiting for O.\r\n");
    o.send("1\nsay your go").await;
    x.sees(&["\r\nO played 1 (top left). Your turn.\r\n", "\nChat from guest2: your go\r\n"]).await;
    let rows = "Top row: O, empty 2, empty 3.\r\nMiddle row: empty 4, X, empty 6.\r\n\
                Bottom row: empty 7, empty 8, empty 9.\r\n";
    assert!(x.ask("board").await.starts_with(rows));
    assert_eq!(x.ask("1").await, "That position is taken.\r\nYour move: ");
    x.is_told("board 5", &["Type board with nothing after it."]).await;
    play(&mut x, &mut o, "238").await;
    assert_spoken(&x.sees(&["X wins\r\nYou played 8 (bottom middle) and made three"]).await);
    x.is_told("board", &["Top row: O, X, O.", "X wins"]).await;
}

#[tokio::test(start_paused = true)]
async fn ultimate_reads_the_board_to_play_in_all_nine_or_any_one() {
    let (mut x, mut o) = World::new().ultimate_game("51 15 52 25 53").await;
    x.ask("style words").await;
    o.send("31").await;
    x.sees(&["O played 31 (top right board, top left).", "in board 1.\r\nBoard 1: O has 5.\r\n"])
        .await;
    let all =
        ["Board 3: O has 1.\r\nBoard 4: empty.\r\nBoard 5: won by X.", "Board 9", "Your turn"];
    assert_spoken(&x.is_told("board", &all).await);
    x.is_told("board 5", &["Board 5 (centre) is won by X.\r\nTop row: X, X, X.\r\nMiddle"]).await;
    x.is_told("board 10", &["one of 1 to 9"]).await;
}

#[tokio::test(start_paused = true)]
async fn no_answer_has_a_drawing() {
    let world = World::with(Config::DEFAULT.with_short_searches());
    let mut player = world.menu("style words").await;
    for line in [
        "rules",
        "analyze X___O___X",
        "review from 12539",
        "review 2",
        "analyze ultimate from 55,53",
        "review ultimate from 51,15,52,25,53,35,11,19,99,91,12,21",
        "review 3",
        "bot from 15",
        "hint",
        "bot ultimate from 55",
    ] {
        assert_spoken(&player.ask(line).await);
    }
}
