//! Who is offered `review` and `retry`, and who gets advice from `analyze`.

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn retry_starts_before_the_players_first_mistake_on_their_side_against_hard() {
    // O errs at move 2, X at move 5, and O wins.
    let (mut x, mut o) = World::new().game("142596").await;
    o.is_told("review", &["Type retry to try move 2 again"]).await;
    let start = ["you are O (guest2), against bot:hard", "from the moves 1.", "| X | 2 |", PROMPT];
    o.is_told("retry", &start).await;
    x.sees(&["guest2 has left"]).await;
    x.is_told("play\n9\nretry", &["Dropped 1", "you are X", "from the moves 1425.", PROMPT]).await;
    x.is_told("3", &[X_WINS]).await;
    x.is_told("retry", &["no mistake of yours"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_retry_that_goes_wrong_can_be_retried_and_one_that_is_given_up_leaves_the_last() {
    let mut player = World::new().menu("bot hard\n1\n2\n4").await;
    for typo in ["6", "resign", "8"] {
        player.is_told("retry", &["from the moves 1523.", PROMPT]).await;
        player.send(typo).await;
    }
    player.is_told("review", &["Move 5: you played 8"]).await;
}

#[tokio::test(start_paused = true)]
async fn retry_without_a_mistake_of_ones_own_says_why_and_changes_nothing() {
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.menu("watch").await;
    x.is_told("retry", &["not over yet", PROMPT]).await;
    x.send("3").await;
    for player in [&mut x, &mut spectator] {
        assert!(!player.is_told("review", &["Move 2: O played"]).await.contains("retry"));
        player.is_told("retry", &["no mistake of yours"]).await;
    }
    world.menu("").await.is_told("retry", &["no finished game"]).await;
    x.send("rematch").await;
    o.is_told("rematch", &["you are X", PROMPT]).await;
    o.is_told("retry", &["not over yet", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn a_loser_is_sent_to_review_only_if_it_has_something_to_tell_them() {
    // No line means that the clock runs out. In `12`, only O has erred.
    for (moves, line, offer) in [
        ("51", "", None),
        ("12", "", None),
        ("125937", "", Some("where it went wrong")),
        ("125937", "resign", Some("where it went wrong")),
        ("51", "resign", Some("not lost yet")),
    ] {
        let (mut x, mut o) = World::new().game(moves).await;
        x.send(line).await;
        wait(120).await;
        let text = x.sees(&[O_WINS, offer.unwrap_or_default(), "rematch"]).await;
        assert_eq!(text.contains("review"), offer.is_some(), "{moves}: {text}");
        assert!(!o.read().await.contains("review"));
    }
    let mut doomed = World::new().menu("bot hard from 12594\n6").await;
    doomed.sees(&[X_WINS, "where it went wrong"]).await;
}

#[tokio::test(start_paused = true)]
async fn analyze_advises_everyone_but_those_who_are_playing_a_person() {
    const ANALYZE: &str = "analyze XX_OO____";
    let advice = ["not finished", "It is X's turn. Best: 3 (top right).", "With best play X wins."];
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    for player in [&mut x, &mut o] {
        let text =
            player.is_told(ANALYZE, &["not finished", "while you are playing a person"]).await;
        assert!(!text.contains("Best"), "{text}");
    }
    for situation in ["", "play", "watch", "bot O"] {
        world.menu(situation).await.is_told(ANALYZE, &advice).await;
    }
    o.ask("style json").await;
    o.send(ANALYZE).await;
    let fields =
        serde_json::json!({"type": "analyze", "board": "XX_OO____", "verdict": "unfinished"});
    assert_eq!(o.facts().await, [fields]);
    x.send("3").await;
    x.is_told(ANALYZE, &advice).await;
    x.is_told("analyze O________", &["not finished", "X moves first"]).await;
}
