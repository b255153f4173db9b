//! The limits, and what they must not get in the way of.

use serde_json::json;
use tokio::time::Instant;

use super::*;

fn name(number: usize) -> String {
    format!("Pupil {number}")
}

#[tokio::test(start_paused = true)]
async fn a_class_at_one_address_registers_logs_in_and_plays_with_no_delay() {
    let (world, began) = (World::json().at_one_address(), Instant::now());
    let mut pupils = Vec::new();
    for number in 0..60 {
        let (_, key) = world.register(&name(number)).await;
        pupils.push(world.menu(&key).await);
    }
    for (pair, [x, o]) in pupils.as_chunks_mut().0.iter_mut().enumerate() {
        duel(x, o, &name(2 * pair + 1), "", "14253").await;
    }
    assert!(began.elapsed().as_secs() < 2);
    assert_eq!(column(&pupils[0].object("standings", "standings").await["rows"], "won").len(), 50);
    let rest = pupils[0].object("standings 2", "standings").await["rows"].take();
    assert_eq!(column(&rest, "lost"), [1; 10]);
    for command in ["who", "standings"] {
        let text = pupils[1].ask(&format!("style classic\n{command}")).await;
        assert!(text.contains("page 1 of 4") && text.lines().count() < 24, "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn one_address_makes_200_accounts_a_day_and_holds_a_tenth_of_all() {
    let world = World::with(Config { max_accounts: Some(3000), ..JSON }).at_one_address();
    for (numbers, told) in [(0..200, "until tomorrow"), (200..300, "made from your address")] {
        for number in numbers {
            world.register(&name(number)).await;
        }
        world.menu("register Ann").await.sees(&["too_many_accounts"]).await;
        world.menu("register Ann").await.sees(&[told]).await;
        wait_days(1).await;
    }
    world.menu_from(1, "register Ann").await.sees(&["is now yours"]).await;

    let small = World::with(Config { max_accounts: Some(1), ..JSON });
    let mut ann = small.register("Ann").await.0;
    small.menu("register Bob").await.sees(&["no room for more accounts"]).await;
    ann.is_told("unregister\nyes\nregister Bob", &["is now yours"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_challenges_is_a_few_lines_and_hides_no_honest_one() {
    let world = World::new();
    let [mut ann, mut bob, mut eve] = world.accounts(["Ann", "Bob", "Eve"]).await;
    for _ in 0..80 {
        eve.ask("challenge Ann").await;
        eve.ask("decline").await;
    }
    bob.send("challenge Ann").await;
    assert_eq!(ann.read().await.matches("challenges you").count(), 5);
    wait(10).await;
    assert_eq!(ann.sees(&["Bob challenges you"]).await.lines().count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_program_that_answers_each_challenge_hears_of_the_next_at_once() {
    let world = World::json();
    let [mut ann, mut bob] = world.accounts(["Ann", "Bob"]).await;
    for _ in 0..20 {
        ann.ask("challenge Bob").await;
        bob.sees(&["\"type\":\"news\""]).await;
        bob.ask("decline").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_in_chat_or_a_name_is_refused_and_reaches_nobody() {
    let world = World::json();
    let (mut ann, key) = world.register("Ann").await;
    let seat_key = ann.object("room den", "snapshot").await["key"].as_str().unwrap().to_owned();
    let (mut guest, mut spectator) = (world.menu("room den").await, world.menu("watch den").await);
    let bare = key.replace('-', "").to_uppercase();
    for line in [
        format!("say my key is {key}!"),
        format!("say https://example.org/#login={key}"),
        format!("say key{bare}"),
        format!("say back {seat_key}"),
        format!("room {key}"),
        format!("watch {key}"),
        format!("name {bare}"),
        format!("register {bare}"),
    ] {
        for client in [&mut ann, &mut spectator] {
            assert_eq!(client.refusal(&line).await, "shows_a_key", "{line}");
        }
    }
    assert!(guest.objects().await.iter().all(|it| it["type"] != "chat" && it["x"] != json!(bare)));
    ann.send("say aaaaa-bbbbb-ccccc").await;
    guest.sees(&["aaaaa-bbbbb-ccccc"]).await;
}
