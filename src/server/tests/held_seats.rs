//! A room's seat while its player is cut off: claiming the game, and learning how it ended.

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
    o.is_told("help\nclaim", &["* claim", O_WINS, "X did not come back", "Whoever joins"]).await;
    assert_eq!(world.games_ended("left"), 1);
    o.is_told("claim", &["no game to claim"]).await;

    let mut x = world.menu(&back).await;
    x.sees(&[O_WINS, "You did not come back in time", "Score: guest1 0, guest2 1", "Type rematch"])
        .await;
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
async fn time_stands_still_in_an_empty_room_and_starts_afresh_when_somebody_returns() {
    let world = World::new();
    let (o, back) = without_x(&world).await;
    wait(14 * 60).await;
    drop(o);
    wait(14 * 60).await;
    let mut x = world.menu(&back).await;
    x.sees(&["you are X", "O lost the connection, and has 15m", PROMPT]).await;
    x.is_told("time\nclaim", &["You have 15m left", "Try again in 1m"]).await;
    wait(60).await;
    x.sees(&[OFFER]).await;
    x.is_told("claim", &[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_seat_is_held_for_15_minutes_or_the_hosts_grace_in_every_style() {
    let json = Config { style: Style::Json, ..Config::DEFAULT.with_turn_timeout(0) };
    for (config, grace) in [(json.clone(), 900), (json.with_reconnect_grace(45), 45)] {
        let world = World::with(config);
        let (mut o, _) = without_x(&world).await;
        wait(grace - 1).await;
        assert_eq!(o.facts().await, [] as [serde_json::Value; 0]);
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
        let world = World::json();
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
async fn with_both_members_gone_the_room_is_reached_by_key_and_its_name_opens_a_new_one() {
    for moves in ["51", "14253"] {
        let world = World::new();
        let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
        let backs = [x.back_command().await, o.back_command().await];
        play(&mut x, &mut o, moves).await;
        drop((x, o));
        wait(14 * 60).await;
        let mut newcomer = world.menu("room den").await;
        newcomer.sees(&["This room is new"]).await;
        let (mut o, mut x) = (world.menu(&backs[1]).await, world.menu(&backs[0]).await);
        if moves == "51" {
            x.is_told("resign", &[O_WINS]).await;
        }
        x.send("rematch").await;
        let score = if moves == "51" { "guest2 1, guest1 0" } else { "guest2 0, guest1 1" };
        o.is_told("rematch", &[score, "you are X"]).await;
        assert_eq!(newcomer.read().await, "");
    }
}
