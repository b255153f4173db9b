use serde_json::{Value, json};

use super::harness::*;
use crate::protocol::Style;

async fn seconds_left(client: &mut Client) -> Value {
    client.send("board").await;
    client.facts().await.pop().unwrap()["seconds_left"].take()
}

#[tokio::test(start_paused = true)]
async fn the_clock_warns_at_three_quarters_and_only_a_move_resets_it() {
    let (mut x, mut o) = World::new().game("51").await;
    wait(89).await;
    assert!(!x.ask("0\nhelp\nboard").await.contains("left to move"));
    wait(1).await;
    assert_eq!(x.read().await, format!("\r\n* You have 30s left to move.\r\n{PROMPT}"));
    wait(29).await;
    assert_eq!(o.read().await, "");
    wait(1).await;
    o.sees(&[O_WINS, "X ran out of time"]).await;
    x.sees(&[O_WINS, "You ran out of time"]).await;
    x.is_told("play", &["Waiting for an opponent"]).await;
}

#[tokio::test(start_paused = true)]
async fn each_move_gets_the_whole_time() {
    let (mut x, mut o) = World::new().game("").await;
    for moves in ["14", "25"] {
        wait(119).await;
        x.send(&moves[..1]).await;
        wait(119).await;
        o.send(&moves[1..]).await;
    }
    x.is_told("3", &[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_moves_is_unqueued_and_its_opponent_gets_another() {
    let world = World::new();
    let (mut silent, mut o) = world.game("").await;
    wait(120).await;
    o.sees(&["X ran out of time, so the game is cancelled", "Waiting for an opponent"]).await;
    silent.sees(&["cancelled", "Type play"]).await;
    let _newcomer = world.connect().await;
    o.sees(&["you are X"]).await;
    assert_eq!((silent.read().await.as_str(), silent.is_closed), ("", false));
}

#[tokio::test(start_paused = true)]
async fn without_a_timeout_a_game_waits_for_ever() {
    let (mut x, _o) = World::with(Config::DEFAULT.with_turn_timeout(0)).game("51").await;
    wait(1_000_000).await;
    x.is_told("9", &["You played 9"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_kind_of_room_sets_the_clock_in_every_style_unless_the_host_sets_a_time() {
    let invitation = "room otter-lamp-mango-kite-pond-42";
    for (x_line, o_line, default) in [
        ("play", "play", Some(120)),
        ("room den", "room den", Some(900)),
        (invitation, invitation, None),
        ("bot", "", None),
    ] {
        for (config, seconds) in
            [(Config::DEFAULT, default), (Config::DEFAULT.with_turn_timeout(70), Some(70))]
        {
            for style in [Style::Classic, Style::Json] {
                let world = World::with(Config { style, idle_timeout: None, ..config.clone() });
                let (_x, _o) = (world.menu(x_line).await, world.menu(o_line).await);
                wait(seconds.unwrap_or(3600) - 1).await;
                assert_eq!(world.metric("games_active"), 1, "{x_line}");
                wait(1).await;
                assert_eq!(
                    world.games_ended("cancelled"),
                    u64::from(seconds.is_some()),
                    "{x_line}"
                );
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_clock_is_named_at_the_first_game_that_has_it() {
    let world = World::new();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    assert_eq!(x.sees(&["Clock: 15m a move. Try help."]).await.matches("15m").count(), 1);
    play(&mut x, &mut o, "51").await;
    x.send("resign\nrematch").await;
    o.send("rematch\nplay").await;
    assert!(!x.sees(&["Game 2"]).await.contains("Clock"));
    x.is_told("play", &["Game 3", "Clock: 2m a move."]).await;
}

#[tokio::test(start_paused = true)]
async fn time_says_what_is_left_to_players_and_spectators() {
    let world = World::new();
    let (mut x, mut o) = world.game("51").await;
    let mut spectator = world.menu("watch").await;
    wait(28).await;
    x.is_told("time", &["You have 1m 32s left to move.", PROMPT]).await;
    for other in [&mut o, &mut spectator] {
        other.is_told("time", &["X has 1m 32s left to move."]).await;
    }
    x.is_told("resign\ntime", &["No game is running"]).await;
    let no_clock = World::with(Config::DEFAULT.with_turn_timeout(0));
    assert!(!no_clock.menu("bot\ntime").await.sees(&["has no clock"]).await.contains("Clock"));
}

#[tokio::test(start_paused = true)]
async fn json_has_the_seconds_that_the_side_on_turn_has_left() {
    let world = World::json();
    let (mut x, mut o) = world.game("51").await;
    wait(20).await;
    assert_eq!([seconds_left(&mut x).await, seconds_left(&mut o).await], [100, 100]);
    assert_eq!(world.menu("watch").await.facts().await[1]["seconds_left"], 100);
    x.send("9").await;
    assert_eq!(o.facts().await[0]["seconds_left"], 120);

    let timed =
        World::with(Config { style: Style::Json, ..Config::DEFAULT.with_turn_timeout(120) });
    let facts = timed.menu("bot O").await.facts().await;
    assert_eq!([&facts[1]["seconds_left"], &facts[2]["seconds_left"]], [&json!(null), &json!(120)]);
    let state = world.menu("bot").await.facts().await.remove(1);
    assert_eq!(state.get("seconds_left"), Some(&json!(null)));
}

#[tokio::test(start_paused = true)]
async fn the_warning_and_the_timeout_say_when_a_line_has_no_end() {
    const CLUE: &str = "needs a line end";
    for moves in ["", "51"] {
        let (mut x, mut o) = World::new().game(moves).await;
        x.write(b"9");
        o.write(b"3");
        wait(90).await;
        x.sees(&["30s left", CLUE]).await;
        wait(30).await;
        x.sees(&["You ran out of time", CLUE]).await;
        assert!(!o.read().await.contains(CLUE));
    }
    let (mut x, _o) = World::new().game("51").await;
    x.write(b"9\x08");
    wait(120).await;
    assert!(!x.sees(&["You ran out of time"]).await.contains(CLUE));
}

#[tokio::test(start_paused = true)]
async fn the_clock_stands_still_while_a_hint_is_awaited_and_then_runs_on() {
    let world =
        World::with(Config { style: Style::Json, ..Config::DEFAULT.with_turn_timeout(120) });
    let mut player = world.menu("variant ultimate\nbot").await;
    let busy = world.context.searches.occupy().await;
    wait(20).await;
    player.send("hint").await;
    wait(10 * 60).await;
    assert_eq!(seconds_left(&mut player).await, 100);
    drop(busy);
    assert_eq!(player.facts().await[0]["type"], "hint");
    wait(99).await;
    assert_eq!(seconds_left(&mut player).await, 1);
    wait(1).await;
    assert_eq!(player.facts().await[0]["type"], "end");
}

#[tokio::test(start_paused = true)]
async fn each_wait_of_over_a_second_for_the_computer_gets_one_notice() {
    let world = World::new();
    let mut player = world.menu("variant ultimate\nbot 4").await;
    for line in ["hint", "hint", "55"] {
        let busy = world.context.searches.occupy().await;
        player.ask(line).await;
        wait_ms(990).await;
        assert_eq!(player.read().await, "");
        wait(60).await;
        assert_eq!(player.read().await.matches("is thinking").count(), 1);
        drop(busy);
        player.read().await;
    }
}
