//! Clients that read late or never. What others do is skipped for them, and never closes them.

use serde_json::Value;

use super::harness::*;
use crate::server::port::Port;

/// More than an audience keeps, and than would fit in the limit on unsent output.
const MANY: usize = 100;

/// The games and boards in the `json` style, as in `start 1` and `end XXXOO____`.
async fn story(client: &mut Client) -> Vec<String> {
    let tell = |fact: &Value| match (fact["type"].as_str()?, fact["board"].as_str()) {
        ("start", _) => Some(format!("start {}", fact["game"])),
        (kind, board) => Some(format!("{kind} {}", board?)),
    };
    client.facts().await.iter().filter_map(tell).collect()
}

async fn play_games(x: &mut Client, o: &mut Client, count: usize) {
    for _ in 0..count {
        x.send("1\n2\n3").await;
        o.send("4\n5").await;
        x.send("rematch").await;
        o.send("rematch").await;
        x.take();
        o.take();
        std::mem::swap(x, o);
    }
}

#[tokio::test(start_paused = true)]
async fn a_spectator_gets_the_ending_that_they_missed_and_then_the_present_board() {
    let world = World::json();
    let (mut x, mut o) = world.game("").await;
    let mut spectator = world.slow_reader("watch").await;
    spectator.fall_behind().await;
    play(&mut x, &mut o, "51").await;
    x.send("resign\nrematch").await;
    o.send("rematch").await;
    play_games(&mut o, &mut x, MANY).await;
    o.send("9").await;
    assert_eq!(story(&mut spectator).await, ["end O___X____", "start 102", "state ________X"]);
    x.send("1").await;
    assert_eq!(story(&mut spectator).await, ["state O_______X"]);
}

#[tokio::test(start_paused = true)]
async fn neither_names_nor_chat_hide_a_move_from_a_spectator() {
    let world = World::json();
    let (mut x, _o) = world.game("").await;
    let (mut quick, mut slow) = (world.menu("watch").await, world.slow_reader("watch").await);
    quick.read().await;
    slow.fall_behind().await;
    x.send(&format!("5{}\nsay hi", "\nname Bob".repeat(MANY))).await;
    for spectator in [&mut quick, &mut slow] {
        assert_eq!(story(spectator).await, ["state ____X____"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_crowd_that_falls_behind_a_fast_match_sees_every_game_that_it_starts_to_its_end() {
    let world = World::json();
    let mut players = <[Client; 2]>::from(world.game("").await);
    let mut crowd = Vec::new();
    for _ in 0..200 {
        crowd.push(world.menu("watch").await);
    }
    // The players do not wait until the spectators have been served.
    for _ in 0..30 {
        for (player, lines) in [(0, "1\n2\n3\n"), (1, "4\n5\n"), (0, "rematch\n"), (1, "rematch\n")]
        {
            players[player].write(lines.as_bytes());
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
        }
        players.swap(0, 1);
    }
    for spectator in &mut crowd {
        let story = story(spectator).await;
        let games = story
            .iter()
            .filter(|it| it.starts_with("start") || it.starts_with("end"))
            .collect::<Vec<_>>();
        assert!(games.len() < 60, "nothing was skipped");
        for pair in games.chunks_exact(2) {
            assert!(pair[0].starts_with("start") && pair[1] == "end XXXOO____", "{story:?}");
        }
        assert_eq!(story[story.len() - 2..], ["start 31", "state _________"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_never_reads_does_not_keep_the_server_from_stopping() {
    let mut world = World::new();
    let (mut x, mut o) = world.game("1425").await;
    let mut spectator = world.slow_reader("watch").await;
    spectator.fall_behind().await;
    world.signal();
    x.send("3").await;
    o.sees(&[X_WINS]).await;
    wait(2).await;
    assert!(world.server.is_finished());
}

#[tokio::test(start_paused = true)]
async fn a_player_misses_an_opponents_comings_and_chat_but_no_move_ending_or_offer() {
    let world = World::new();
    let (mut x, mut o) = (world.slow_reader("room den").await, world.menu("room den").await);
    let back = o.back_command().await;
    play(&mut x, &mut o, "142").await;
    x.fall_behind().await;
    for _ in 0..2 * MANY {
        o = world.menu(&format!("{back}\nsay hi")).await;
    }
    o.send("5\nresign\nrematch").await;
    let screen = x.sees(&["O played 5", X_WINS, "skipped", "would like another game"]).await;
    assert!(screen.len() < 8 * 1024 && !x.is_closed, "{screen}");
}

#[tokio::test(start_paused = true)]
async fn a_waiter_gets_no_more_cancelled_games_until_they_read_and_then_a_real_one() {
    let world = World::new();
    let mut waiter = world.slow_reader("room den\n5\n1").await;
    for _ in 0..2 * MANY {
        drop(world.menu("room den").await);
    }
    assert!(world.games_ended("cancelled") <= 5);
    let mut friend = world.menu("room den\n9\n8").await;
    wait(1).await;
    waiter.sees(&["cancelled", "Waiting in room den", "You played 1"]).await;
    friend.sees(&["played 5", "played 1"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_that_asks_for_much_is_served_as_fast_as_it_reads_or_else_closed() {
    let world = World::new();
    let many_helps = long_answers(MANY);
    let ask_much = || after_the_menu(world.enter(Port::Menu, many_helps.len() + 1), &many_helps);
    let (mut reader, _deaf) = (ask_much().await, ask_much().await);
    // This one is as far behind, but has no more input waiting.
    let mut quiet = world.slow_reader("").await;
    quiet.fall_behind().await;
    wait(4).await;
    assert_eq!(reader.read().await.matches("To move, type").count(), MANY);
    wait(60).await;
    assert_eq!((world.refusals("not_reading"), world.metric("connections")), (1, 2));
}

#[tokio::test(start_paused = true)]
async fn a_spectator_who_has_missed_a_whole_game_gets_its_recap_and_no_turn() {
    let world = World::json();
    let (mut x, mut o) = world.game("").await;
    let mut spectator = world.slow_reader("watch").await;
    spectator.fall_behind().await;
    play_games(&mut x, &mut o, MANY).await;
    play(&mut x, &mut o, "14253").await;
    assert_eq!(story(&mut spectator).await, ["end XXXOO____", "recap XXXOO____"]);
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_keeps_their_place_after_a_cancelled_game() {
    let world = World::new();
    let (mut slow, mut spoiler) = (world.slow_reader("play").await, world.connect().await);
    slow.fall_behind().await;
    spoiler.send("quit").await;
    let _latecomer = world.connect().await;
    slow.sees(&["cancelled", "you are X (guest1), against guest3"]).await;
}
