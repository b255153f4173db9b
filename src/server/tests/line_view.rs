//! Where a board starts, and what stands between it and the prompt.

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn a_board_that_comes_unasked_starts_a_new_line_and_an_answer_does_not() {
    let world = World::new();
    let mut x = world.connect().await;
    x.read().await;
    let mut o = world.connect().await;
    assert!(x.read().await.starts_with("\r\n* Game 1"));
    let mut spectator = world.menu("watch").await;
    for (position, first_line) in
        ["1", "4", "2", "5", "3"].into_iter().zip(["Tic"; 4].into_iter().chain(["~~~"]))
    {
        // An empty line has no answer, and the next may be half typed.
        o.ask("").await;
        spectator.read().await;
        assert!(x.ask(position).await.starts_with(first_line));
        for other in [&mut o, &mut spectator] {
            assert!(other.read().await.starts_with(&format!("\r\n{first_line}")));
        }
        std::mem::swap(&mut x, &mut o);
    }
}

#[tokio::test(start_paused = true)]
async fn no_empty_line_comes_before_the_computers_answer_or_in_json() {
    let mut player = World::new().menu("bot").await;
    assert!(!player.ask("5").await.contains("\r\n\r\n"));
    let (mut x, mut o) = World::json().game("").await;
    x.send("5").await;
    assert!(o.read().await.starts_with('{'));
}

#[tokio::test(start_paused = true)]
async fn a_notice_says_whose_turn_it_is_unless_it_would_only_repeat_the_next_line() {
    let turn = format!("|---|---|---|\r\nPLAYER X, Its your turn!\r\n{PROMPT}");
    let mut player = World::new().menu("").await;
    for line in ["bot", "board", "bot from 15"] {
        assert!(player.ask(line).await.ends_with(&turn), "{line}");
    }
    player.is_told("style grid", &["* Your turn: type row, column.\r\n> "]).await;
}
