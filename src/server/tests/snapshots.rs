//! The one object that has all that a client draws.

use serde_json::{Value, json};

use super::harness::*;

#[tokio::test(start_paused = true)]
async fn it_has_the_whole_room_and_follows_the_other_objects() {
    let world = World::json();
    let mut x = world.menu("name Ann\nroom Den\nsay hi").await;
    let waiting = x.snapshot().await;
    assert_eq!(
        [&waiting["phase"], &waiting["o"], &waiting["free"]],
        [&json!("waiting"), &Value::Null, &json!(["O"])]
    );
    let mut o = world.menu("room den").await;
    play(&mut x, &mut o, "1425").await;
    x.ask("3").await;
    o.send("variant ultimate\nrematch").await;
    x.read().await;
    x.send("board").await;
    let offer = json!({"by": "O", "variant": "ultimate"});
    let expected = json!({
        "type": "snapshot", "kind": "room", "room": "Den", "kept": true, "phase": "over",
        "saved": null,
        "you": "X", "key": waiting["key"], "x": "Ann", "o": "guest2", "connected": ["X", "O"],
        "free": [], "level": null, "score": {"x": 1, "o": 0, "draws": 0}, "game": 1,
        "variant": "standard", "board": "XXXOO____", "moves": [1, 4, 2, 5, 3], "turn": null,
        "legal": [], "seconds_left": null, "seconds_held": null, "paused": false,
        "away": false, "counts": true,
        "result": {"winner": "X", "reason": "line", "by": null, "line": [1, 2, 3]},
        "rematch_offer": offer, "variant_offer": offer, "may_undo": false, "may_claim": false,
        "may_rematch": true, "may_join": false, "open_seat": null, "next_level": null,
        "chat": [{"from": "Ann", "mark": "X", "text": "hi"}],
    });
    assert_eq!(x.objects().await.pop(), Some(expected));
    x.send("rematch").await;
    let objects = x.objects().await;
    let kinds = objects.iter().filter_map(|it| it["type"].as_str()).filter(|&it| it != "notice");
    assert_eq!(Vec::from_iter(kinds), ["status", "start", "state", "snapshot"]);
}

#[tokio::test(start_paused = true)]
async fn it_comes_again_for_an_absence_a_claim_a_name_and_a_player_who_is_away() {
    let world = World::json();
    let (x, mut o) = world.room_game("51").await;
    let mut spectator = world.menu("watch den").await;
    wait(100).await;
    drop(x);
    for client in [&mut o, &mut spectator] {
        let snapshot = client.snapshot().await;
        assert_eq!(
            [&snapshot["connected"], &snapshot["seconds_left"]],
            [&json!(["O"]), &json!(800)]
        );
    }
    wait(60).await;
    assert_eq!(o.snapshot().await["may_claim"], true);
    o.send("name Bob").await;
    let seen = spectator.snapshot().await;
    assert_eq!(
        [&seen["o"], &seen["key"], &seen["may_claim"]],
        [&json!("Bob"), &Value::Null, &json!(false)]
    );

    let (_idler, mut o) = world.game("").await;
    wait(30).await;
    assert_eq!(o.snapshot().await["away"], true);
}

#[tokio::test(start_paused = true)]
async fn the_last_one_of_a_public_match_says_that_no_rematch_can_follow() {
    for (moves, line) in [("51", "quit"), ("14253", "leave"), ("", "resign")] {
        let (mut x, mut o) = World::json().game(moves).await;
        x.send(line).await;
        let snapshot = o.snapshot().await;
        assert_eq!([&snapshot["phase"], &snapshot["may_rematch"]], [&json!("over"), &json!(false)]);
    }
}

#[tokio::test(start_paused = true)]
async fn whoever_switches_to_json_or_has_fallen_behind_gets_the_present_one() {
    let world = World::new();
    let (mut x, mut o) = world.room_game("51").await;
    let mut spectator = world.menu("watch den").await;
    for client in [&mut x, &mut spectator] {
        client.ask("").await;
        client.send("style json").await;
        assert_eq!(client.snapshot().await["moves"], json!([5, 1]));
    }
    let mut slow = world.slow_reader("style json\nroom attic").await;
    o.send("leave\nroom attic").await;
    slow.fall_behind().await;
    o.send(&Vec::from_iter((0..100).map(|it| format!("name {it}"))).join("\n")).await;
    let objects = slow.objects().await;
    let snapshots = Vec::from_iter(objects.iter().filter(|it| it["type"] == "snapshot"));
    assert!(matches!(&snapshots[..], [only] if only["o"] == "99"), "{snapshots:?}");
}
