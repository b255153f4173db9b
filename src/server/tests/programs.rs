//! What a program can rely on, whatever its opponent does.

use serde_json::{Value, json};

use super::harness::*;

fn codes(facts: Vec<Value>) -> Vec<Value> {
    facts.into_iter().filter(|it| it["type"] == "error").map(|it| it["code"].clone()).collect()
}

#[tokio::test(start_paused = true)]
async fn answering_an_opponent_who_resigns_game_after_game_is_no_flood() {
    let world = World::json();
    let (mut honest, mut rival) = world.game("").await;
    for _ in 0..1000 {
        honest.write(b"5\n");
        rival.send("1").await;
        rival.send("resign\nrematch").await;
        // A move that was on its way, and an answer each to the ending and to the offer.
        honest.send("9\nrematch\nrematch").await;
        honest.take();
        rival.take();
        // The rival keeps to the limit.
        wait_ms(50).await;
    }
    assert_eq!((world.games_ended("resigned"), world.refusals("flood")), (1000, 0));
}

#[tokio::test(start_paused = true)]
async fn endings_that_a_client_brings_about_itself_earn_it_nothing() {
    for lines in ["bot\n", "bot\nvariant ultimate\nvariant standard\n"] {
        let mut player = World::json().menu(&lines.repeat(210)).await;
        player.is_closed_after(&["flood"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_tagged_move_is_played_in_its_position_and_is_stale_anywhere_else() {
    let world = World::json();
    let (mut x, mut o) = world.game("51").await;
    let mut spectator = world.menu("watch").await;
    x.send("@1.0 9\n@2.2 9\n@1.4 9\n@99999999999999999999999.2 9\n@1.2 5\n@1.2").await;
    assert_eq!(codes(x.facts().await), ["stale", "stale", "stale", "stale", "taken", "not_a_move"]);
    for other in [&mut o, &mut spectator, &mut world.menu("").await, &mut world.menu("play").await]
    {
        other.send("@1.2 9\n@1.3 9").await;
        assert_eq!(codes(other.facts().await), ["stale"; 2]);
    }
    x.send(" @1.2  3 ").await;
    assert!(matches!(&o.facts().await[..], [state] if state["moves"] == json!([5, 1, 3])));
    o.is_told("style grid\n@1.3 3 3", &["You played 3 3"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_tagged_move_of_a_cancelled_game_is_not_played_in_the_next() {
    let world = World::json();
    let (mut x, mut o) = world.game("").await;
    let mut next = world.connect().await;
    x.send("@1.0 5").await;
    o.send("quit").await;
    x.send("@1.2 9").await;
    assert_eq!(codes(x.facts().await), ["stale"]);
    assert_eq!(next.facts().await.last().unwrap()["moves"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_tagged_move_does_not_wait_for_a_hint_and_the_hint_is_refused() {
    let world = World::json();
    let _busy = world.context.searches.occupy().await;
    let facts = world.menu("variant ultimate\nbot easy\nhint\n@1.0 55").await.facts().await;
    assert_eq!(facts.last().unwrap()["moves"][0], 55);
    assert_eq!(codes(facts), ["refused"]);
    assert!(world.context.searches.is_idle());
}
