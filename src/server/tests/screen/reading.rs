//! Reviews, long answers and earlier notices.

use super::{tty::*, *};

/// The fifth move loses the game.
const LOST_GAME: &str = "bot hard\n1\n2\n4\nreview";

#[tokio::test(start_paused = true)]
async fn a_review_steps_through_the_game_and_retry_plays_from_the_move_that_is_shown() {
    for (kind, [next, prev]) in [(Kind::Nc, ["next\n", "prev\n"]), (Kind::Telnet, [RIGHT, LEFT])] {
        let mut ann = World::new().screen(kind, LOST_GAME).await;
        ann.shows(&["Mistakes: 5.", "Review: the summary."]);
        ann.press(&next.repeat(5)).await;
        ann.shows(&["[    XXX    ]", "* 7 *", "move 5 of 6. A mistake.", "O could win at 7"]);
        ann.press(&next.repeat(3)).await;
        ann.shows(&["move 6 of 6."]);
        ann.press(&prev.repeat(3)).await;
        ann.shows(&["move 3 of 6.", "no mistake"]);
        ann.enter("retry").await;
        ann.shows(&["Game 2", "Your turn. Last move: 5."]);
    }
}

#[tokio::test(start_paused = true)]
async fn in_a_review_of_ultimate_up_and_down_go_from_mistake_to_mistake() {
    let world = World::with(Config::DEFAULT.with_short_searches());
    let (mut ann, _bob) = world.screen_game(Kind::Telnet, (80, 24), "ultimate", LONG_GAME).await;
    ann.enter("resign\nreview").await;
    while !ann.text().contains("Review: the summary.") {
        ann.read().await;
    }
    ann.press(RIGHT).await;
    ann.shows(&["[X]", "Review: turn 1 of 40."]);
    let mut seen = Vec::new();
    for key in [DOWN, DOWN, UP] {
        ann.press(key).await;
        ann.shows(&["Mistakes: ", "A mistake."]);
        seen.push(ann.text());
    }
    assert!(seen[0] != seen[1] && seen[0] == seen[2]);
}

#[tokio::test(start_paused = true)]
async fn a_long_answer_can_be_read_to_its_end_at_every_size() {
    let words = |text: &str| String::from_iter(text.split_whitespace().filter(|&it| it != "*"));
    for (kind, size) in [(Kind::Nc, (40, 20)), (Kind::Telnet, (57, 21)), (Kind::Nc, (80, 24))] {
        for command in ["help all", "rules"] {
            let world = World::new();
            let (mut ann, _bob) = world.screen_game(kind, size, "standard", "5").await;
            ann.enter(command).await;
            let mut pages = vec![words(&ann.text())];
            while ann.text().contains("Enter shows more.") {
                ann.enter("").await;
                pages.push(words(&ann.text()));
            }
            let style = if size.0 < 80 { "style words" } else { "" };
            let whole = world.menu(style).await.ask(command).await;
            for line in [whole.lines().next(), whole.lines().last()] {
                let line = words(line.unwrap());
                assert!(pages.iter().any(|it| it.contains(&line)), "{size:?}: {line} in {pages:?}");
            }
            ann.enter("").await;
            ann.shows(&["Game 1", "O to play."]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_move_shows_in_the_status_while_a_page_is_open_and_enter_only_closes_the_page() {
    let (mut ann, mut bob) =
        World::new().screen_game(Kind::Telnet, (80, 40), "standard", "5").await;
    ann.resize(80, 30).await;
    ann.enter("help all").await;
    bob.send("1").await;
    ann.read().await;
    ann.shows(&["Your turn. Last move: 1.", "Enter closes this."]);
    ann.enter("").await;
    ann.shows(&["Game 1", "Your turn. Last move: 1."]);
}

#[tokio::test(start_paused = true)]
async fn chat_that_has_gone_from_a_small_window_can_be_read_again() {
    for (kind, keys) in [(Kind::Nc, "prev\n"), (Kind::Telnet, PAGE_UP)] {
        let (mut ann, mut bob) = World::new().screen_game(kind, (40, 20), "standard", "").await;
        bob.send("say one\nsay two\nsay three\nsay four").await;
        ann.read().await;
        ann.lacks("<Bob> one");
        ann.press(keys).await;
        ann.shows(&["<Bob> one", "<Bob> four"]);
    }
}

#[tokio::test(start_paused = true)]
async fn every_command_is_answered_on_the_screen() {
    for word in command_words().filter(|it| !["screen", "next", "board"].contains(it)) {
        let mut ann = World::new().screen(Kind::Nc, "bot\n5\ntime").await;
        ann.enter("bell on").await;
        let before = ann.text().replace("* The bell is on.", "");
        ann.enter(word).await;
        assert_ne!(ann.text(), before, "{word}");
    }
}
