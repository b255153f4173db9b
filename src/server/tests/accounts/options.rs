//! The side, the clock and the opening of `invite` and `challenge`.

use serde_json::json;

use super::*;

/// The sender of an invitation with these `options`, and the command that joins it.
async fn invite(world: &World, options: &str) -> (Client, String) {
    let mut sender = world.menu("").await;
    let invitation = sender.object(&format!("invite {options}"), "invitation").await;
    (sender, format!("room {}", invitation["room"].as_str().unwrap()))
}

#[tokio::test(start_paused = true)]
async fn guests_get_the_side_and_the_opening_and_a_rematch_swaps_them() {
    let world = World::json();
    let (mut sender, join) = invite(&world, "ultimate O from 55,51").await;
    sender.send("leave").await;
    let mut friend = world.menu("").await;
    assert_eq!(friend.refusal(&join).await, "not_chosen");
    let state = friend.object(&format!("ultimate\n{join}"), "state").await;
    assert_eq!(
        [&state["you"], &state["moves"], &state["ms_left"]],
        [&json!("X"), &json!([55, 51]), &json!(null)]
    );
    friend.send("resign\nrematch").await;
    let state = sender.object(&format!("{join}\nrematch"), "state").await;
    assert_eq!([&state["you"], &state["moves"]], [&json!("X"), &json!([55, 51])]);
}

#[tokio::test(start_paused = true)]
async fn a_clock_runs_in_milliseconds_and_each_first_move_has_five_seconds_more() {
    let world = World::with(JSON.with_turn_timeout(60));
    let (mut x, join) = invite(&world, "100ms").await;
    let mut o = world.menu("").await;
    assert_eq!(o.object(&join, "state").await["ms_left"], 5100);
    wait(5).await;
    assert_eq!(x.object("5", "state").await["ms_left"], 5100);
    wait(5).await;
    assert_eq!(o.object("1", "state").await["ms_left"], 100);
    wait_ms(100).await;
    let end = o.facts().await.pop().unwrap();
    assert_eq!([&end["reason"], &end["winner"]], ["timeout", "O"]);
}

#[tokio::test(start_paused = true)]
async fn a_game_with_a_clock_waits_for_both_and_then_has_a_named_rooms_rules() {
    let world = World::json();
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    ann.send("challenge Bob 1h\nleave").await;
    wait_days(20).await;
    assert_eq!(bob.object("resume", "snapshot").await["phase"], "waiting");
    ann.sees(&["Bob is waiting for you."]).await;
    let snapshot = ann.object("resume", "snapshot").await;
    assert_eq!([&snapshot["phase"], &snapshot["kind"]], ["playing", "room"]);
    play(&mut ann, &mut bob, "51").await;
    assert_eq!(ann.refusal("logout").await, "game_under_way");
    drop(ann);
    wait(61).await;
    assert_eq!(bob.object("claim", "end").await["winner"], "O");
}
