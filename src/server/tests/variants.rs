//! Who gets which variant, in the queue and against the computer.

use serde_json::{Value, json};

use super::harness::*;
use crate::{game::Variant, protocol::Style};

const DRAW: &str = "571982643";

/// The variant of each game that the client has been told to start since it last read.
async fn starts(client: &mut Client) -> Vec<Value> {
    let starts = client.facts().await.into_iter().filter(|it| it["type"] == "start");
    starts.map(|it| it["variant"].clone()).collect()
}

#[tokio::test(start_paused = true)]
async fn the_queue_pairs_like_with_like_and_changing_while_you_wait_moves_you() {
    let world = World::json();
    let mut fan = world.connect().await;
    fan.send("5\nvariant ultimate").await;
    let mut plain = world.connect().await;
    assert!(starts(&mut fan).await.is_empty() && starts(&mut plain).await.is_empty());
    let mut second = world.menu("variant ultimate\nplay").await;
    assert_eq!(fan.facts().await[1]["moves"], json!([]), "the 5 was for another game");
    assert_eq!(starts(&mut second).await, ["ultimate"]);
    let mut convert = world.menu("variant ultimate\nplay\nvariant standard").await;
    assert_eq!([starts(&mut plain).await, starts(&mut convert).await], [["standard"]; 2]);
}

#[tokio::test(start_paused = true)]
async fn the_flag_is_the_choice_of_whoever_makes_none() {
    let config = Config { variant: Variant::Ultimate, style: Style::Json, ..Config::DEFAULT };
    let world = World::with(config);
    let (mut x, _o) = (world.connect().await, world.connect().await);
    assert_eq!(starts(&mut x).await, ["ultimate"]);
    assert_eq!(starts(&mut world.menu("variant standard\nbot").await).await, ["standard"]);
}

#[tokio::test(start_paused = true)]
async fn a_game_with_no_move_makes_way_once_both_have_chosen_and_keeps_what_was_typed_ahead() {
    let world = World::json();
    let (mut x, mut o) = world.game("").await;
    o.send("variant ultimate\n51").await;
    x.sees(&["guest2 would like nine boards"]).await;
    x.send("variant ultimate\n55").await;
    let facts = o.facts().await;
    let [end, start, .., state] = &facts[..] else { panic!("{facts:?}") };
    assert_eq!((&end["reason"], &end["by"]), (&json!("cancelled"), &Value::Null));
    assert_eq!([&start["game"], &start["you"]], [&json!(2), &json!("O")]);
    assert_eq!(state["moves"], json!([55, 51]));
    assert_eq!((world.games_ended("cancelled"), world.metric("games_active")), (1, 1));
    x.is_told("games", &["Game 2: guest1 against guest2 (ultimate)"]).await;
}

#[tokio::test(start_paused = true)]
async fn one_player_alone_changes_no_game_and_is_heard_once() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    x.send(&["variant ultimate\nvariant standard"; 5].join("\n")).await;
    assert_eq!(o.read().await.lines().count(), 1);
    let (mut x, mut o) = world.ultimate_game("").await;
    x.is_told("variant standard", &["chosen standard", "X to play in any board: "]).await;
    o.read().await;
    o.is_told("variant standard", &["makes way", "Tic-Tac-Toe board:"]).await;
    assert_eq!(world.games_ended("cancelled"), 1);
}

#[tokio::test(start_paused = true)]
async fn play_leaves_a_public_game_of_the_other_variant_and_the_opponent_keeps_their_place() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    o.is_told("variant ultimate\nhelp", &["has to choose ultimate too", "Type play", "* play "])
        .await;
    o.is_told("play", &["Waiting for an ultimate opponent"]).await;
    x.sees(&["cancelled", "Waiting for an opponent"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_computer_follows_its_player() {
    let mut player = World::json().menu("bot from 15\nvariant ultimate").await;
    assert_eq!(starts(&mut player).await, ["standard", "ultimate"]);
    player.send("55").await;
    player.send("variant standard\nresign\nrematch").await;
    let facts = player.facts().await;
    let start = facts.iter().position(|it| it["type"] == "start").unwrap();
    assert_eq!((&facts[start]["you"], &facts[start + 1]["moves"]), (&json!("O"), &json!([1, 5])));
}

#[tokio::test(start_paused = true)]
async fn watch_picks_your_variant_and_a_person_may_watch_the_other_by_its_number() {
    let world = World::new();
    let _ultimate = world.ultimate_game("55").await;
    let mut plain = world.menu("").await;
    plain.is_told("watch", &["No public game of your variant"]).await;
    let _standard = world.game("5").await;
    let games = ["Game 2: guest4 against guest5\r", "Game 1: guest1 against guest2 (ultimate)"];
    plain.is_told("games\nwatch", &[games[0], games[1], "Game 2: guest4 is X"]).await;
    plain.is_told("watch 1", &["Game 1", "[X]", "three small boards"]).await;
    world.menu("variant ultimate\nwatch").await.sees(&["Game 1: guest1 is X"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_program_may_watch_either_variant() {
    let world = World::json();
    let _game = world.ultimate_game("55").await;
    assert_eq!(starts(&mut world.menu("watch 1").await).await, ["ultimate"]);
}

#[tokio::test(start_paused = true)]
async fn a_key_brings_a_program_back_to_ultimate_and_its_rematches() {
    let world = World::json();
    let mut x = world.menu("variant ultimate\nroom den\n55").await;
    let mut o = world.menu("variant ultimate\nroom den\n51").await;
    let mut x = world.menu(&x.back_command().await).await;
    o.send("resign\nrematch").await;
    x.send("rematch").await;
    assert_eq!(starts(&mut x).await, ["ultimate"; 2]);
}

#[tokio::test(start_paused = true)]
async fn two_draws_in_a_row_bring_one_offer() {
    let world = World::new();
    let (mut x, mut o) = world.game("").await;
    let mut spectator = world.menu("watch").await;
    for (moves, is_offered) in
        [(DRAW, false), ("14253", false), (DRAW, false), (DRAW, true), (DRAW, false), (DRAW, false)]
    {
        play(&mut x, &mut o, moves).await;
        for player in [&mut x, &mut o] {
            assert_eq!(player.read().await.contains("variant ultimate"), is_offered);
        }
        x.send("rematch").await;
        o.send("rematch").await;
        std::mem::swap(&mut x, &mut o);
    }
    assert!(!spectator.read().await.contains("ultimate"));
}
