//! Challenges, and what an account's connections are told.

use serde_json::json;

use super::*;

#[tokio::test(start_paused = true)]
async fn each_connection_is_told_once_of_a_challenge_and_of_a_turn_elsewhere() {
    let world = World::new();
    let ((mut menu, key), [mut bob]) = (world.register("Ann").await, world.accounts(["Bob"]).await);
    let mut playing = world.menu(&format!("{key}\nbot")).await;
    bob.is_told("challenge Ann", &["The game starts when Ann comes."]).await;
    for client in [&mut menu, &mut playing] {
        assert_eq!(
            client.read().await.matches("Bob challenges you to a standard game.").count(),
            1
        );
    }
    let mut seated = world.menu(&format!("{key}\nresume")).await;
    bob.send("5\nsay hi\nleave\nresume").await;
    wait(60).await;
    for (client, times) in [(&mut menu, 1), (&mut playing, 1), (&mut seated, 0)] {
        assert_eq!(client.read().await.matches("Your turn against Bob.").count(), times);
    }
}

#[tokio::test(start_paused = true)]
async fn the_other_seat_is_only_for_the_account_that_is_challenged() {
    let world = World::json();
    let [mut ann, mut bob, mut eve] = world.accounts(["Ann", "Bob", "Eve"]).await;
    let snapshot = ann.object("challenge Bob O", "snapshot").await;
    assert_eq!([&snapshot["you"], &snapshot["challenge"]], ["O", "Bob"]);
    let join = format!("room {}", snapshot["room"].as_str().unwrap());
    for round in ["before", "after"] {
        assert_eq!(
            eve.object(&format!("leave\n{join}"), "snapshot").await["you"],
            json!(null),
            "{round}"
        );
        assert_eq!(bob.object(&join, "snapshot").await["you"], "X");
        bob.send("leave").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_declined_challenge_ends_and_its_sender_is_told_wherever_they_are() {
    let world = World::new();
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    for (lines, told) in
        [("", "Bob has declined the game"), ("leave", "Bob has declined your challenge.")]
    {
        ann.send(&format!("challenge Bob\n{lines}")).await;
        bob.is_told("decline\ngames", &["declined the challenge of Ann", "no games of your own"])
            .await;
        assert_eq!(ann.sees(&[told]).await.matches("declined").count(), 1);
    }
    ann.is_told("challenge Bob\nleave\ndecline", &["No such challenge"]).await;
    ann.is_told("decline bob\ngames", &["Your challenge with Bob is off.", "no games"]).await;
    bob.is_told("resume", &["No such game"]).await;
    assert!(world.context.keys.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_bad_challenge_is_refused_and_leaves_the_player_where_they_are() {
    let world = World::json();
    let [mut ann, _bob] = world.accounts(["Ann", "Bob"]).await;
    ann.send("challenge Bob").await;
    for (line, reason) in [
        ("challenge", "bad_name"),
        ("challenge Nobody", "no_such_account"),
        ("challenge Ann", "own_account"),
        ("challenge Bob hard", "bad_options"),
        ("challenge Bob 1ms", "bad_clock"),
        ("challenge Bob from 55", "bad_opening"),
        ("challenge bob", "already_challenged"),
    ] {
        assert_eq!(ann.refusal(line).await, reason);
    }
    assert_eq!(ann.object("board", "snapshot").await["challenge"], "Bob");
    for number in 2..=21 {
        world.register(&format!("Cy{}", char::from(b'a' + number))).await;
    }
    for number in 2..=20 {
        ann.send(&format!("challenge Cy{}", char::from(b'a' + number))).await;
    }
    assert_eq!(ann.refusal("challenge Cyv").await, "too_many_challenges");
    assert_eq!(ann.statuses().await, ["sent"; 20]);
    assert_eq!(world.menu("").await.refusal("challenge Bob").await, "not_logged_in");
}

#[tokio::test(start_paused = true)]
async fn a_name_may_have_spaces_and_end_like_an_option() {
    let world = World::json();
    let [mut ann, ..] = world.accounts(["Ann", "Mary Ann", "Mr X", "Mary", "Mary O"]).await;
    for (line, name, side) in [
        ("Mary Ann O", "Mary Ann", "O"),
        ("Mr X", "Mr X", "X"),
        ("Mary O", "Mary", "O"),
        ("Mary O* ultimate", "Mary O", "X"),
    ] {
        let snapshot = ann.object(&format!("challenge {line}"), "snapshot").await;
        assert_eq!([&snapshot["challenge"], &snapshot["you"]], [name, side]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_number_means_the_game_that_was_listed_with_it() {
    let world = World::json();
    let [mut ann, mut bob, mut cat] = world.accounts(["Ann", "Bob", "Cat"]).await;
    duel(&mut bob, &mut ann, "Ann", "", "").await;
    duel(&mut cat, &mut ann, "Ann", "", "").await;
    let mine = ann.object("leave\ngames", "games").await["mine"].take();
    assert_eq!(column(&mine, "opponent"), ["Cat", "Bob"]);
    bob.send("5\nsay one\nsay two").await;
    assert_eq!(ann.object("resume 1", "start").await["x"], "Cat");
    let first = ann.object("games", "games").await["mine"][0].take();
    assert_eq!(
        [&first["opponent"], &first["status"], &first["unread"]],
        [&json!("Bob"), &json!("your_turn"), &json!(2)]
    );
}

#[tokio::test(start_paused = true)]
async fn a_blocked_account_gets_no_challenge_or_chat_through_on_any_connection() {
    let world = World::json();
    let ((mut ann, key), [mut eve]) = (world.register("Ann").await, world.accounts(["Eve"]).await);
    duel(&mut ann, &mut eve, "Eve", "", "51").await;
    eve.send("challenge Ann").await;
    world.menu(&format!("{key}\nblock eve")).await;
    assert_eq!(eve.refusal("challenge Ann").await, "blocked");
    // With its capital, the word cannot be part of a made-up room's name, such as `boot`.
    eve.send("resume\nsay Boo").await;
    ann.send("leave").await;
    eve.send("say Boo").await;
    let heard = ann.read().await + &ann.ask("games\nresume").await;
    assert!(!heard.contains("Boo") && !heard.contains("\"unread\":1"), "{heard}");
    assert_eq!(ann.statuses().await, ["your_turn"]);
    ann.send("unblock Eve").await;
    eve.send("say sorry").await;
    ann.sees(&["sorry"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_room_of_a_finished_challenge_lasts_a_day_unless_something_waits_in_it() {
    let world = World::json();
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    for last_line in ["say bye", "rematch", "leave"] {
        duel(&mut ann, &mut bob, "Bob", "", "14253").await;
        bob.send("leave").await;
        ann.send(&format!("{last_line}\nleave")).await;
        // A rematch would be what `resume` goes to next.
        bob.send(if last_line == "rematch" { "resume\nno\nleave" } else { "" }).await;
    }
    wait_days(2).await;
    assert_eq!(bob.statuses().await, ["lost"]);
}
