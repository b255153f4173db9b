//! How a browser's session differs: it is a person who speaks `json`, and its seat is held more.

use serde_json::{Value, json};

use super::harness::*;

async fn back_command(page: &mut Client) -> String {
    let start = page.facts().await.into_iter().find(|it| it["type"] == "start").unwrap();
    format!("back {}", start["key"].as_str().unwrap())
}

async fn last_fact(page: &mut Client) -> Value {
    page.facts().await.pop().unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_browser_gets_a_persons_clock_follows_its_friend_and_keeps_to_json() {
    let world = World::new();
    let _fan = world.menu("variant ultimate\nroom den").await;
    let mut page = world.browser("info\nroom den\nping").await;
    let facts = page.facts().await;
    assert_eq!(
        (&facts[1]["variant"], &facts[2]["seconds_left"]),
        (&json!("ultimate"), &json!(900))
    );
    page.send("style grid").await;
    assert_eq!(last_fact(&mut page).await["reason"], "only_json");
}

#[tokio::test(start_paused = true)]
async fn a_game_against_the_computer_is_held_for_a_browser_with_its_score_and_its_undo() {
    let world = World::new();
    let mut page = world.browser("bot hard O from 1425").await;
    let back = back_command(&mut page).await;
    drop(page);
    wait(10 * 60).await;
    let mut page = world.browser(&back).await;
    assert_eq!(last_fact(&mut page).await["score"], json!({"x": 1, "o": 0, "draws": 0}));
    page.send("rematch\n9").await;
    drop(page);
    wait(60).await;
    let mut page = world.browser(&format!("{back}\nrematch")).await;
    let facts = page.facts().await;
    assert_eq!((&facts[0]["type"], &facts[1]["level"]), (&json!("recap"), &json!(8)));

    let mut page = world.browser("bot hard\n5").await;
    let back = back_command(&mut page).await;
    drop(page);
    wait(14 * 60).await;
    let mut page = world.browser(&format!("{back}\nundo")).await;
    assert_eq!(last_fact(&mut page).await["moves"], json!([]));
    drop(page);
    wait(15 * 60 + 1).await;
    assert_eq!(last_fact(&mut world.browser(&back).await).await["reason"], "wrong_key");
    assert_eq!(world.metric("games_active"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_terminal_gets_no_key_against_the_computer_and_a_browser_none_against_a_stranger() {
    let world = World::json();
    assert_eq!(world.menu("bot").await.facts().await[0]["key"], Value::Null);
    let (mut x, mut o) = (world.browser("play").await, world.browser("play").await);
    play(&mut x, &mut o, "51").await;
    drop(x);
    let facts = o.facts().await;
    assert_eq!(
        (&facts[0]["key"], &facts.last().unwrap()["reason"]),
        (&Value::Null, &json!("left"))
    );
}

#[tokio::test(start_paused = true)]
async fn games_held_for_one_address_count_as_deserted_rooms() {
    let world = World::new().at_one_address();
    let mut backs = Vec::new();
    for _ in 0..65 {
        backs.push(back_command(&mut world.browser("bot").await).await);
    }
    settle().await;
    assert_eq!(world.metric("games_active"), 64);
    assert_eq!(last_fact(&mut world.browser(&backs[0]).await).await["reason"], "wrong_key");
    assert_eq!(last_fact(&mut world.browser(&backs[1]).await).await["type"], "state");
}

#[tokio::test(start_paused = true)]
async fn a_reload_before_both_have_moved_cancels_nothing_and_changes_no_variant() {
    let world = World::new();
    let mut fan = world.menu("variant ultimate\nroom den").await;
    let back = back_command(&mut world.browser("room den").await).await;
    fan.sees(&["lost the connection"]).await;
    fan.send("variant standard\nvariant ultimate\n55").await;
    let mut page = world.browser(&back).await;
    assert_eq!(last_fact(&mut page).await["moves"], json!([55]));
    assert_eq!(world.games_ended("cancelled"), 0);
}

#[tokio::test(start_paused = true)]
async fn claiming_a_game_that_does_not_count_yet_cancels_it() {
    let world = World::new();
    let mut friend = world.menu("room den").await;
    drop(world.browser("room den").await);
    wait(61).await;
    friend.is_told("claim", &["so the game is cancelled", "Waiting in room den"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_stopping_server_does_not_wait_for_a_game_that_nobody_is_at() {
    let mut world = World::new();
    drop(world.browser("bot\n5").await);
    let playing = world.browser("bot\n5").await;
    world.signal();
    wait(2).await;
    assert_eq!(world.metric("games_active"), 1);
    drop(playing);
    wait(2).await;
    assert!(world.server.is_finished());
}
