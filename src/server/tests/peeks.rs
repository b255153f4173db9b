//! `peek`: seeing a room without entering it.

use serde_json::{Value, json};

use super::harness::*;

async fn peek(client: &mut Client, what: &str) -> Value {
    client.send(&format!("peek {what}")).await;
    client.facts().await.pop().unwrap()
}

fn key_in(back: &str) -> &str {
    back.trim().strip_prefix("back ").unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_key_shows_its_seats_snapshot_and_disturbs_nobody() {
    let world = World::json();
    let (mut x, mut o) = (world.menu("room den").await, world.menu("room den").await);
    play(&mut x, &mut o, "51").await;
    wait(100).await;
    x.send("board").await;
    let mut own = x.snapshot().await;
    own.as_object_mut().unwrap().remove("chat");
    let key = own["key"].as_str().unwrap();
    o.read().await;

    let mut asker = world.menu("ping").await;
    let answer = peek(&mut asker, &key.to_uppercase()).await;
    assert_eq!(answer, json!({"type": "peek", "key": key, "room": null, "snapshot": own}));
    assert_eq!(own["seconds_left"], 800);
    assert_eq!((x.read().await, o.read().await), (String::new(), String::new()));
}

#[tokio::test(start_paused = true)]
async fn a_name_shows_who_invites_and_gives_neither_a_seat_nor_a_key() {
    let world = World::new();
    let (host, join, _) = world.invite("name Ann\nvariant ultimate").await;
    let mut asker = world.browser("ping").await;
    let seen = |answer: Value| {
        let fields = ["x", "o", "variant", "connected", "free", "may_join", "key"];
        json!(fields.map(|it| answer["snapshot"][it].clone()))
    };
    let present = json!(["Ann", null, "ultimate", ["X"], ["O"], true, null]);
    assert_eq!(seen(peek(&mut asker, &join).await), present);
    drop(host);
    settle().await;
    let absent = json!([null, "Ann", "ultimate", [], ["X"], true, null]);
    assert_eq!(seen(peek(&mut asker, &join).await), absent);
}

#[tokio::test(start_paused = true)]
async fn a_peek_opens_no_room_and_puts_off_no_expiry() {
    let world = World::new();
    let (_, join, back) = world.invite("").await;
    let snapshot =
        async |what: &str| peek(&mut world.browser("ping").await, what).await["snapshot"].take();
    assert_eq!(
        [snapshot("room den").await, snapshot("room den").await],
        [Value::Null, Value::Null]
    );
    wait_days(29).await;
    assert_eq!(snapshot(key_in(&back)).await["key"], key_in(&back));
    wait_days(2).await;
    assert_eq!([snapshot(key_in(&back)).await, snapshot(&join).await], [Value::Null, Value::Null]);
}

#[tokio::test(start_paused = true)]
async fn answers_come_in_order_and_only_at_the_menu() {
    let world = World::json();
    let _waiting = world.menu("room den").await;
    let mut asker = world.menu("peek room den\npeek room attic\npeek\npeek room\nplay").await;
    asker.send("peek room den").await;
    let words = asker.facts().await.into_iter().map(|it| json!([it["room"], it["reason"]]));
    let expected = json!([
        ["den", null],
        ["attic", null],
        [null, "bad_peek"],
        [null, "bad_room_name"],
        [null, null],
        [null, "not_at_menu"]
    ]);
    assert_eq!(Value::from_iter(words), expected);
}

#[tokio::test(start_paused = true)]
async fn a_named_room_whose_players_are_both_absent_is_shown_with_its_game() {
    let world = World::new();
    drop(world.room_game("51").await);
    let room = peek(&mut world.browser("ping").await, "room den").await["snapshot"].take();
    assert_eq!([&room["moves"], &room["connected"]], [&json!([5, 1]), &json!([])]);
}

#[tokio::test(start_paused = true)]
async fn a_key_tells_of_chat_that_its_absent_player_has_not_read() {
    let world = World::new();
    let (host, join, back) = world.invite("").await;
    let mut friend = world.menu(&format!("{join}\nsay hello")).await;
    let mut asker = world.browser("ping").await;
    assert_eq!(peek(&mut asker, key_in(&back)).await.get("unread"), None);
    drop(host);
    settle().await;
    friend.send("say are you there?").await;
    assert_eq!(peek(&mut asker, key_in(&back)).await["unread"], 1);
    world.menu(&format!("{back}\nleave")).await;
    assert_eq!(peek(&mut asker, key_in(&back)).await.get("unread"), None);
}

#[tokio::test(start_paused = true)]
async fn a_number_shows_how_a_public_game_ended_and_nothing_of_a_room() {
    let world = World::new();
    let mut page = world.browser("play").await;
    let mut o = world.connect().await;
    play(&mut page, &mut o, "51").await;
    o.send("say secret").await;
    drop(page);
    let _room = world.room_game("14253").await;
    let mut asker = world.browser("ping").await;
    assert_eq!(peek(&mut asker, "game 1").await["snapshot"], Value::Null);
    wait(31).await;
    let ended = peek(&mut asker, "game 1").await;
    let result = json!({"winner": "O", "reason": "left", "by": "X", "cause": "absent", "line": []});
    assert_eq!(ended["snapshot"]["result"], result);
    assert!(!ended.to_string().contains("secret") && ended["snapshot"]["key"].is_null());
    assert_eq!(peek(&mut asker, "game 2").await["snapshot"], Value::Null);
}
