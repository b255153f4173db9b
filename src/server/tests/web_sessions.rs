//! How a browser's session differs: it may play any variant, and it comes back by itself.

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
async fn a_browser_plays_its_friends_variant_and_keeps_to_json() {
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
async fn a_game_against_the_computer_has_no_key_and_its_search_ends_with_its_connection() {
    let world = World::new();
    let _busy = world.context.searches.occupy().await;
    let mut pages = Vec::new();
    for _ in 0..30 {
        pages.push(world.browser("bot ultimate 8 O").await);
    }
    assert_eq!(pages[0].facts().await[0]["key"], Value::Null);
    assert!(!world.context.searches.is_idle());
    drop(pages);
    settle().await;
    assert!(world.context.searches.is_idle() && world.metric("games_active") == 0);
}

#[tokio::test(start_paused = true)]
async fn a_drop_cancels_or_loses_a_game_between_people_only_after_30_seconds() {
    for (line, moves, reason) in
        [("play", "51", "left"), ("play", "5", "cancelled"), ("room den", "5", "cancelled")]
    {
        let world = World::json();
        let (mut x, mut o) = (world.browser(line).await, world.menu(line).await);
        let back = back_command(&mut x).await;
        play(&mut x, &mut o, moves).await;
        drop(x);
        wait(29).await;
        let mut x = world.browser(&back).await;
        assert_eq!(x.snapshot().await["phase"], "playing");
        drop(x);
        o.read().await;
        wait(29).await;
        o.is_told("claim", &["nothing_to_claim"]).await;
        wait(1).await;
        assert_eq!(o.facts().await[0]["reason"], reason);
    }
}

#[tokio::test(start_paused = true)]
async fn two_strangers_who_drop_together_go_on_and_a_game_that_ended_meanwhile_is_shown() {
    let world = World::new();
    let (mut x, mut o) = (world.browser("play").await, world.browser("play").await);
    let backs = [back_command(&mut x).await, back_command(&mut o).await];
    play(&mut x, &mut o, "1425").await;
    drop((x, o));
    wait(29).await;
    world.browser(&format!("{}\n3\nquit", backs[0])).await.sees(&["\"winner\":\"X\""]).await;
    wait(29).await;
    assert_eq!(world.browser(&backs[1]).await.snapshot().await["result"]["winner"], "X");
    settle().await;
    assert!(world.context.keys.is_empty());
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
async fn a_page_whose_link_dies_in_the_queue_waits_again_or_gets_the_game_that_it_was_given() {
    let world = World::new();
    let mut dead = world.browser("name Ann\nplay ultimate").await;
    let back = format!("back {}", last_fact(&mut dead).await["key"].as_str().unwrap());
    let mut page = world.browser(&back).await;
    assert_eq!(last_fact(&mut page).await["type"], "waiting");
    dead.is_closed_after(&["replaced"]).await;
    drop(world.menu("play ultimate").await);
    let mut stranger = world.menu("play ultimate").await;
    let mut page = world.browser(&format!("{back}\n55")).await;
    assert_eq!(page.snapshot().await["moves"], json!([55]));
    stranger.sees(&["against Ann"]).await;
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
