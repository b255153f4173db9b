//! The words that newcomers try, and the notices that tell them what there is.

use serde_json::json;

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn naming_a_variant_chooses_it_for_the_rematch_too() {
    for lines in ["ultimate\nbot 3", "bot ultimate 3", "BOT 3 Ultimate"] {
        let mut player = World::new().menu(lines).await;
        player.sees(&["against bot:3", "X to play in any board: "]).await;
        player.is_told("55\nresign\nrematch", &["You resigned", "O to play in "]).await;
        player.is_told("bot standard", &["chosen standard", PROMPT]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn play_ultimate_changes_queues_and_leaves_a_standard_game_that_has_not_begun() {
    let world = World::new();
    let mut waiting = world.connect().await;
    waiting.is_told("play ultimate", &["Waiting for an ultimate opponent"]).await;
    waiting.is_told("play ultimate", &["waiting there already"]).await;
    let (mut x, mut o) = world.game("").await;
    x.is_told("play ultimate", &["cancelled"]).await;
    wait(2).await;
    x.sees(&["Waiting for X, in any board"]).await;
    o.sees(&["cancelled", "Waiting for an opponent"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_game_that_is_refused_does_not_choose_its_variant() {
    let (mut x, _o) = World::new().game("51").await;
    for line in ["bot ultimate", "play ultimate"] {
        x.is_told(line, &["Finish this game first"]).await;
    }
    x.is_told("resign\nbot", &["bot:medium", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn the_rules_have_an_example_and_several_names() {
    let mut player = World::new().menu("").await;
    let rules = player.is_told("rules", &["X has played 53", "O is sent to the top right"]).await;
    for line in ["help ultimate", "help rules"] {
        assert_eq!(player.ask(line).await, rules);
    }
}

#[tokio::test(start_paused = true)]
async fn yes_accepts_an_open_offer_and_is_otherwise_a_bad_move() {
    for yes in ["yes", "y", "Yes!"] {
        let (mut x, mut o) = World::new().game("14253").await;
        o.is_told(yes, &["not a command"]).await;
        x.is_told(&format!("rematch\n{yes}\ncancel"), &["Queued as a move"]).await;
        o.is_told(yes, &["you are X", PROMPT]).await;
        for line in [yes, "no"] {
            o.is_told(line, &["Incorrect input", PROMPT]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn no_closes_the_offer_and_refuses_its_maker_who_stays_at_the_table() {
    let (mut x, mut o) = World::new().game("14253").await;
    x.ask("style json\nrematch\n5").await;
    o.is_told("no", &["You have said no"]).await;
    let text = "Your opponent has said no. Type play for a new opponent, or quit.";
    assert_eq!(
        x.facts().await,
        [json!({"type": "error", "code": "refused", "text": text, "reason": "declined"})]
    );
    o.is_told("yes", &["not a command"]).await;
    o.is_told("rematch", &["You asked for a rematch"]).await;
    x.send("yes").await;
    o.is_told("1", &["Waiting for O"]).await;
    assert!(!o.ask("board").await.contains("Your turn"), "the queued 5 has been dropped");
}

#[tokio::test(start_paused = true)]
async fn a_letter_or_a_zero_in_ultimate_gets_the_numbering_and_a_word_does_not() {
    let (mut x, _o) = World::new().ultimate_game("").await;
    for (line, is_explained) in
        [("e5", true), ("Ec", true), ("NW/C", true), ("0-4", true), ("hello", false), ("5", false)]
    {
        assert_eq!(x.ask(line).await.contains("not row 5, column 3"), is_explained, "{line}");
    }
    x.is_told("5-3", &["You played 53"]).await;
}

#[tokio::test(start_paused = true)]
async fn room_is_named_to_those_who_wait_and_at_their_first_public_game() {
    let world = World::new();
    let mut x = world.connect().await;
    x.sees(&["Waiting for an opponent", "type room"]).await;
    let mut o = world.connect().await;
    for player in [&mut x, &mut o] {
        player.sees(&["Game 1", "type room", "Tic-Tac-Toe board"]).await;
    }
    play(&mut x, &mut o, "14253").await;
    x.send("rematch").await;
    assert!(!o.is_told("rematch", &["Game 2"]).await.contains("room"));
    assert!(!world.menu("bot").await.read().await.contains("room"));
}
