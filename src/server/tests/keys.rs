//! Coming back to a seat in a room.

use serde_json::{Value, json};

use super::harness::*;

const REPLACED: &str = "Another connection came back to this seat";

/// Ann and Bob after `moves` in the room `den`, each with the command that brings them back.
async fn room_game(world: &World, moves: &str) -> [(Client, String); 2] {
    let mut ann = world.menu("name Ann\nroom den").await;
    let mut bob = world.menu("name Bob\nroom den").await;
    let commands = (ann.back_command().await, bob.back_command().await);
    play(&mut ann, &mut bob, moves).await;
    [(ann, commands.0), (bob, commands.1)]
}

async fn start_key(client: &mut Client) -> Value {
    client.facts().await.iter().rfind(|it| it["type"] == "start").unwrap()["key"].clone()
}

#[tokio::test(start_paused = true)]
async fn a_key_follows_its_player_into_a_rematch_whether_the_seat_is_held_or_looks_alive() {
    for is_noticed in [true, false] {
        let world = World::new();
        let [(mut old, back), (mut bob, _)] = room_game(&world, "14253").await;
        old.send("rematch").await;
        bob.send("rematch").await;
        play(&mut bob, &mut old, "142").await;
        assert!(!old.read().await.contains("type: back"), "the key is given once");
        let old = Some(old).filter(|_| !is_noticed);
        let mut stranger = world.connect().await;
        let mut ann = world.connect().await;
        let parts =
            ["cancelled", "Score: Bob 0, Ann 1", "you are O (Ann)", "| X | X | 3 |", PROMPT];
        assert!(!ann.is_told(&back.to_uppercase(), &parts).await.contains("type: back"));
        stranger.sees(&["cancelled", "Waiting for an opponent"]).await;
        if let Some(mut old) = old {
            old.is_closed_after(&[REPLACED]).await;
        }
        ann.send("3").await;
        bob.sees(&["Ann (O) came back", "Ann (O) played 3"]).await;
        wait(61).await;
        assert_eq!(bob.read().await, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_works_before_the_first_move() {
    let world = World::new();
    let [(mut old, back), (mut bob, _)] = room_game(&world, "").await;
    let mut ann = world.menu(&format!("{back}\n5")).await;
    ann.sees(&["you are X (Ann)", "You played 5"]).await;
    old.is_closed_after(&[REPLACED]).await;
    assert!(!bob.sees(&["came back", PROMPT]).await.contains("cancelled"));
}

#[tokio::test(start_paused = true)]
async fn a_key_works_between_games_however_the_connection_was_lost() {
    for lost in ["unnoticed", "after the game", "before its last move"] {
        let world = World::new();
        let [(mut ann, _), (bob, back)] = room_game(&world, "1425").await;
        let bob = Some(bob).filter(|_| lost != "before its last move");
        settle().await;
        ann.send("3").await;
        let _old = bob.filter(|_| lost == "unnoticed");
        wait(59).await;
        let mut bob = world.menu(&back).await;
        bob.sees(&[X_WINS, "Score: Ann 1, Bob 0", "Type rematch"]).await;
        bob.is_told("review\nrematch", &["you played 4", "You asked"]).await;
        ann.sees(&["Bob (O) came back", "Bob would like another game"]).await;
        ann.is_told("rematch", &["Score: Bob 0, Ann 1", "you are O"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn whoever_comes_back_between_games_is_shown_the_offer_and_does_not_accept_it_by_coming() {
    let world = World::new();
    let [(mut ann, _), (_old, back)] = room_game(&world, "14253").await;
    ann.send("rematch").await;
    for _ in 0..2 {
        let text = world.menu(&back).await.sees(&["Ann would like another game"]).await;
        assert!(!text.contains("Game 2"), "{text}");
        ann.sees(&["Bob has left"]).await;
    }
    world
        .menu(&format!("{back}\nyes"))
        .await
        .sees(&["Score: Bob 0, Ann 1", "you are X (Bob)"])
        .await;
}

#[tokio::test(start_paused = true)]
async fn during_a_game_only_its_key_takes_a_seat() {
    let world = World::new();
    let [(ann, back), (mut bob, _)] = room_game(&world, "51").await;
    drop(ann);
    let mut visitor = world.menu("name Ann\nroom den\nresign").await;
    visitor.sees(&["You are watching", "Both seats are taken", "not playing"]).await;
    bob.is_told("room den", &["in that room already"]).await;
    visitor.is_told(&back, &["you are X (Ann)", PROMPT]).await;
}

#[tokio::test(start_paused = true)]
async fn a_replaced_members_key_is_refused_and_the_score_and_the_chat_start_anew() {
    let world = World::new();
    let [(mut ann, back), (mut bob, _)] = room_game(&world, "14253").await;
    ann.send("say between us").await;
    drop(ann);
    let mut cy = world.menu("name Cy\nroom den").await;
    let text = cy.sees(&["you are O (Cy), against Bob"]).await;
    assert!(!text.contains("Score") && !text.contains("between us"), "{text}");
    world.menu(&back).await.sees(&["That key is wrong"]).await;
    bob.send("5").await;
    cy.sees(&["played 5"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_wrong_key_cancels_nothing() {
    let world = World::new();
    let [(_ann, back), _bob] = room_game(&world, "51").await;
    let (mut x, mut o) = world.game("").await;
    for line in [&back[..back.len() - 1], "back den", "back"] {
        x.is_told(line, &["key", PROMPT]).await;
    }
    assert_eq!(o.read().await, "");
}

#[tokio::test(start_paused = true)]
async fn a_key_dies_when_its_owner_quits_or_the_room_has_been_empty_for_15_minutes() {
    for moves in ["", "51", "14253"] {
        let world = World::new();
        let [(mut ann, anns_back), (bob, bobs_back)] = room_game(&world, moves).await;
        ann.send("quit").await;
        world.menu(&anns_back).await.sees(&["That key is wrong"]).await;
        drop(bob);
        wait(15 * 60 - 1).await;
        assert!(!world.context.keys.is_empty());
        wait(2).await;
        world.menu(&bobs_back).await.sees(&["That key is wrong"]).await;
        assert!(world.context.keys.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn json_has_the_key_for_its_owner_alone_and_a_reason_for_the_goodbye() {
    let world = World::json();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    let key = start_key(&mut x).await;
    x.send("style json").await;
    assert_eq!(start_key(&mut x).await, key);
    let mut spectator = world.menu("room den").await;
    assert_eq!(start_key(&mut spectator).await, json!(null));
    assert_eq!(start_key(&mut world.menu("bot").await).await, json!(null));

    let text = key.as_str().unwrap();
    let mut returned = world.menu(&format!("back {text}")).await;
    assert_eq!(start_key(&mut returned).await, key);
    assert!(matches!(&x.facts().await[..], [bye] if bye["reason"] == "replaced"));
    let seen = o.sees(&["\"key\":\""]).await + &spectator.read().await;
    assert!(!seen.contains(text), "{seen}");
}

#[tokio::test(start_paused = true)]
async fn a_key_takes_over_from_a_dead_connection_that_still_waits() {
    let world = World::new();
    let mut dead = world.menu("name Ann\nvariant ultimate\nroom den").await;
    let back = dead.back_command().await;
    dead.is_told(&back, &["in that seat already"]).await;
    let mut ann = world.connect().await;
    ann.is_told(&back, &["Waiting in room den"]).await;
    dead.is_closed_after(&[REPLACED]).await;
    let _friend = world.menu("room den").await;
    ann.sees(&["you are X (Ann)", "X to play in any board"]).await;
    world.menu(&back).await.sees(&["you are X (Ann)"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_waiters_key_outlasts_cancelled_games_and_dies_when_its_owner_leaves_the_room() {
    let world = World::json();
    let mut dead = world.menu("room den").await;
    let key = dead.facts().await[0]["key"].clone();
    let back = format!("back {}", key.as_str().unwrap());
    let mut friend = world.menu("room den").await;
    let friends_back = format!("back {}", start_key(&mut friend).await.as_str().unwrap());
    drop(friend);
    let keys = dead.facts().await.into_iter().filter_map(|it| it.get("key").cloned());
    assert_eq!(Vec::from_iter(keys), [key.clone(), key.clone()], "in start, and in waiting");
    world.menu(&format!("{friends_back}\nquit")).await.sees(&["\"start\""]).await;

    let mut owner = world.menu(&back).await;
    assert_eq!(owner.facts().await, [json!({"type": "waiting", "room": "den", "key": key})]);
    owner.send("play").await;
    world.menu(&back).await.sees(&["That key is wrong"]).await;
    assert!(world.context.keys.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_key_recovers_from_being_paired_with_ones_own_dead_connection() {
    let world = World::new();
    let mut dead = world.menu("name Ann\nroom den").await;
    let back = dead.back_command().await;
    let mut ann = world.menu("room den").await;
    ann.is_told(&back, &["cancelled", "Waiting in room den"]).await;
    dead.is_closed_after(&[REPLACED]).await;
    world.menu("room den").await.sees(&["you are O", "against Ann"]).await;
}
