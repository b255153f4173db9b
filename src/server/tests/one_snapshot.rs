//! Every answer about a room comes from its one snapshot, so no two of them can disagree.

use serde_json::{Value, json};

use super::harness::*;

async fn object_of_type(client: &mut Client, kind: &str) -> Value {
    let objects = client.objects().await;
    let found = objects.iter().find(|it| it["type"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {objects:?}")).clone()
}

#[tokio::test(start_paused = true)]
async fn a_spectator_of_a_room_whose_first_game_was_cancelled_is_still_watching_it() {
    let world = World::json();
    let (_x, mut o) = world.room_game("").await;
    let mut spectator = world.menu("watch den").await;
    o.send("quit").await;
    spectator.read().await;

    spectator.send("board").await;
    let room = spectator.snapshot().await;
    assert_eq!([&room["room"], &room["phase"]], ["den", "waiting"]);
    spectator.send("peek room den").await;
    assert_eq!(object_of_type(&mut spectator, "error").await["reason"], "not_at_menu");
    let _next = world.menu("room den").await;
    assert_eq!(object_of_type(&mut spectator, "start").await["game"], 2);
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_switches_to_json_is_told_who_has_dropped_meanwhile() {
    let world = World::new();
    let (_x, o) = world.room_game("51").await;
    let mut spectator = world.menu("watch den").await;
    drop(o);
    spectator.sees(&["lost the connection"]).await;
    spectator.send("style json").await;
    assert_eq!(object_of_type(&mut spectator, "start").await["cut_off"], json!(["O"]));
}

#[tokio::test(start_paused = true)]
async fn a_hint_pauses_a_clock_only_if_there_is_one_and_every_object_agrees() {
    for (config, is_paused) in [(JSON, false), (JSON.with_turn_timeout(60), true)] {
        let world = World::with(config);
        let mut player = world.menu("bot ultimate").await;
        let _busy = world.context.searches.occupy().await;
        player.read().await;
        player.send("hint\nname Ann").await;
        let objects = player.objects().await;
        for kind in ["update", "snapshot"] {
            let last = objects.iter().rfind(|it| it["type"] == kind).unwrap();
            assert_eq!(last["paused"], is_paused, "{last}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_program_gets_an_error_for_a_line_that_does_nothing_at_the_menu() {
    let mut program = World::json().menu("").await;
    let long = "x".repeat(1100);
    for (line, reason) in
        [("nonsense", "not_a_command"), ("5", "not_playing"), (&long, "long_line")]
    {
        program.send(line).await;
        let error = object_of_type(&mut program, "error").await;
        assert_eq!([&error["code"], &error["reason"]], ["refused", reason]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_spectator_of_a_public_match_is_not_idle_between_its_games() {
    let world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.menu("watch").await;
    x.send("3").await;
    for _ in 0..4 {
        wait(10 * 60).await;
        x.send("board").await;
        o.send("board").await;
    }
    x.send("rematch").await;
    o.send("rematch").await;
    spectator.sees(&[X_WINS, "Game 2"]).await;
}
