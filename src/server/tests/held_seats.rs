//! A room's seat while its player is cut off: claiming the game, and learning how it ended.

use std::time::Duration;

use serde_json::json;

use super::harness::*;
use crate::protocol::Style;

const OFFER: &str = "type claim";

/// A game in the room `den` that X has dropped out of on turn. Returns O, and X's way back.
async fn without_x(world: &World) -> (Client, String) {
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    let back = x.read().await.split_once("type: back ").unwrap().1.to_owned();
    play(&mut x, &mut o, "51").await;
    drop(x);
    o.read().await;
    (o, format!("back {}", back.split(['\r', '"']).next().unwrap()))
}

#[tokio::test(start_paused = true)]
async fn a_claim_is_offered_once_after_a_minute_and_ends_the_game_as_left() {
    let world = World::new();
    let (mut o, back) = without_x(&world).await;
    wait(59).await;
    o.is_told("claim", &["Try again in"]).await;
    assert!(!o.ask("help").await.contains("claim"));
    wait(5 * 60).await;
    assert_eq!(o.read().await.matches(OFFER).count(), 1);
    o.is_told("help\nclaim", &["* claim", O_WINS, "X left", "Type rematch to wait"]).await;
    assert_eq!(world.games_ended("left"), 1);
    o.is_told("claim", &["no game to claim"]).await;

    let mut x = world.menu(&back).await;
    x.sees(&[O_WINS, "You left", "Score: guest1 0, guest2 1", "Type rematch"]).await;
    x.send("rematch").await;
    o.is_told("rematch", &["you are X"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_claim_is_refused_once_the_player_is_back_and_the_next_minute_starts_afresh() {
    let world = World::new();
    let (mut o, back) = without_x(&world).await;
    wait(14 * 60).await;
    let mut x = world.menu(&back).await;
    o.is_told("claim", &["no game to claim"]).await;
    x.is_told("9", &["You played 9"]).await;
    drop(x);
    o.is_told("claim", &["Try again in 1m"]).await;
}

#[tokio::test(start_paused = true)]
async fn whoever_comes_back_to_an_empty_room_is_offered_the_claim() {
    let world = World::new();
    let (o, back) = without_x(&world).await;
    drop(o);
    wait(2 * 60).await;
    let mut x = world.menu(&back).await;
    x.sees(&["you are X", OFFER, PROMPT]).await;
    x.is_told("claim", &[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_program_has_its_seat_held_for_the_whole_grace_and_no_longer() {
    let json = Config { style: Style::Json, ..Config::DEFAULT.with_turn_timeout(None) };
    let longer = json.clone().with_reconnect_grace(Some(Duration::from_secs(300)));
    for (config, grace) in [(json, 60), (longer, 300)] {
        let world = World::with(config);
        let (mut o, _) = without_x(&world).await;
        wait(grace - 1).await;
        assert_eq!(o.read().await, "");
        o.is_told("claim", &["refused"]).await;
        wait(1).await;
        assert_eq!(o.facts().await[0]["reason"], "left");
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_shows_the_ending_that_its_owner_missed_whatever_the_opponent_does_next() {
    for (lines, winner, by) in [
        ("resign", "X", "O"),
        ("resign\nplay", "X", "O"),
        ("quit", "X", "O"),
        ("claim", "O", "X"),
        ("claim\nquit", "O", "X"),
    ] {
        let world = World::json_for_people();
        let (mut o, back) = without_x(&world).await;
        wait(60).await;
        o.send(lines).await;
        let facts = o.facts().await;
        let mut end = facts[0].clone();
        assert_eq!([&end["winner"], &end["by"]], [winner, by]);
        assert_eq!(facts.last().unwrap()["type"] == "waiting", lines.ends_with("play"));
        wait(10 * 60).await;
        end["type"] = json!("recap");
        let mut x = world.menu(&back).await;
        assert_eq!(x.facts().await, [end], "{lines}");
        x.is_told("review", &["\"type\":\"review\""]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_that_is_kept_only_for_an_ending_lets_nobody_else_back_and_is_free_by_name() {
    let world = World::new();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    let leavers_back = o.back_command().await;
    play(&mut x, &mut o, "51").await;
    drop(x);
    let goodbye = o.ask("quit").await;
    assert!(!goodbye.contains("Type"), "{goodbye}");
    world.menu(&leavers_back).await.sees(&["its match is over"]).await;
    world.menu("room den").await.sees(&["This room is new"]).await;
    settle().await;
    assert!(world.context.keys.is_empty());
}
