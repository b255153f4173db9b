//! The files of earlier releases, in `tests/stores`. Each was made by that release's program, and
//! must open in every later one, so none is ever made again.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::advance;

use super::{harness::*, stored::*};
use crate::protocol::{Key, Motd};

const WAITING_KEY: &str = "yh49f-qhbrm-cpfm7";

async fn open_version_1() -> (Disk, World) {
    let disk = Disk::new();
    std::fs::write(disk.path(), include_bytes!("../../../tests/stores/version-1.sqlite")).unwrap();
    let world = disk.start(JSON).await;
    (disk, world)
}

/// Takes the seat of `key`, checks the fields of `expected`, and returns the chat that was unseen.
async fn check_seat(world: &World, key: &str, expected: Value) -> Vec<Value> {
    let objects = world.menu(&format!("back {key}")).await.objects().await;
    let snapshot = objects.iter().rfind(|it| it["type"] == "snapshot").unwrap();
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(snapshot[field], *value, "{field} in {snapshot}");
    }
    objects.iter().filter(|it| it["type"] == "chat").map(|it| it["text"].clone()).collect()
}

#[tokio::test(start_paused = true)]
async fn version_1_has_its_seats_game_score_offers_and_chat() {
    let (_disk, world) = open_version_1().await;
    let playing = json!({
        "kind": "invitation", "room": "fog-farm-doll-ruby-fern-91", "phase": "playing",
        "you": "O", "x": "Zoë", "o": "山田", "score": {"x": 1, "o": 0, "draws": 1},
        "game": 8, "variant": "ultimate", "moves": [53, 35, 51], "turn": "O", "counts": true,
        "chat": [
            {"from": "山田", "mark": "O", "text": "Hello \"Zoë\" 😀"},
            {"from": "Zoë", "mark": "X", "text": "Your go"},
        ],
    });
    assert_eq!(check_seat(&world, "dyphk-m4esm-2r8a0", playing).await, ["Your go"]);
    assert!(check_seat(&world, "x58t9-xkz4m-73a8y", json!({"you": "X"})).await.is_empty());

    let offer = json!({"by": "O", "variant": "ultimate"});
    let between_games = json!({
        "kind": "room", "room": "The Den", "phase": "over", "you": "X", "x": "Ann", "o": "Bob",
        "score": {"x": 0, "o": 1, "draws": 0}, "variant": "standard", "moves": [5, 1],
        "rematch_offer": offer, "variant_offer": offer,
    });
    check_seat(&world, "cqfg0-r4ty3-ywepk", between_games).await;

    let waiting = json!({"phase": "waiting", "x": "guest3", "free": ["O"], "variant": "ultimate"});
    check_seat(&world, WAITING_KEY, waiting).await;
    world
        .menu("ultimate\nroom toast-laser-dice-bottle-ruby-41")
        .await
        .sees(&["Anyone there?"])
        .await;
}

#[tokio::test(start_paused = true)]
async fn version_1_has_each_ending() {
    let (_disk, world) = open_version_1().await;
    for (key, reason, winner, by, line) in [
        ("t0z8y-vhqrf-02pre", "line", Some("X"), None, vec![1, 2, 3]),
        ("hh1ef-dh1w6-kc0e9", "resigned", Some("O"), Some("X"), vec![]),
        ("d8dvj-sghrp-ch07f", "timeout", Some("O"), Some("X"), vec![]),
        ("whqmy-ejtb7-b1q75", "left", Some("X"), Some("O"), vec![]),
        ("aj16c-zk33d-jfk8x", "cancelled", None, Some("O"), vec![]),
    ] {
        let mut result = json!({"winner": winner, "reason": reason, "by": by, "line": line});
        if by.is_some() {
            result["cause"] = json!(if reason == "cancelled" { "resigned" } else { reason });
        }
        check_seat(&world, key, json!({"result": result})).await;
    }
}

/// The file's clock stands at 10 seconds. The waiting room was left at 1, and the last game began
/// at 10.
#[tokio::test(start_paused = true)]
async fn version_1_has_its_times() {
    let (disk, world) = open_version_1().await;
    world.menu("back x58t9-xkz4m-73a8y").await;
    world.until_saved().await;
    let began = "SELECT room ->> '$.game.began' FROM rooms WHERE id = 7";
    assert_eq!(disk.connect().query_row(began, [], |row| row.get(0)), Ok(10));

    let key = Key::parse(WAITING_KEY).unwrap();
    advance(Duration::from_secs(30 * 24 * 60 * 60 - 10)).await;
    settle().await;
    assert!(world.context.keys.find(key).is_ok());
    wait(2).await;
    assert!(world.context.keys.find(key).is_err());
}

/// The second room, the last move and the chat are only in the WAL.
#[tokio::test(start_paused = true)]
async fn version_1_that_was_killed_has_what_is_in_its_wal_and_becomes_one_file() {
    let disk = Disk::new();
    let wal = disk.path().with_extension("sqlite-wal");
    std::fs::write(disk.path(), include_bytes!("../../../tests/stores/version-1-killed.sqlite"))
        .unwrap();
    std::fs::write(&wal, include_bytes!("../../../tests/stores/version-1-killed.sqlite-wal"))
        .unwrap();
    let world = disk.start(JSON).await;
    assert!(!wal.exists() && !disk.path().with_extension("sqlite-shm").exists());
    let world = disk.restart(world).await;
    let playing = json!({"x": "Ann", "o": "Bob", "you": "O", "moves": [5, 1, 9]});
    assert_eq!(check_seat(&world, "eh16a-k0ymd-n22wk", playing).await, ["Your go"]);
    // Version 1 does not say who opened a room, so no seat that it has is given away.
    let waiting = json!({"x": "Cy", "phase": "waiting"});
    check_seat(&world, "qpymq-dpwg4-3qv8k", waiting).await;
    let join = "room fish-salad-saddle-goose-island-41";
    let mut friend = world.menu(join).await;
    assert_eq!(friend.snapshot().await["open_seat"], json!(null));
}

/// Both rooms were opened from 127.0.0.1.
#[tokio::test(start_paused = true)]
async fn version_2_has_the_seat_that_the_link_gives_and_the_share_of_an_address() {
    let disk = Disk::new();
    std::fs::write(disk.path(), include_bytes!("../../../tests/stores/version-2.sqlite")).unwrap();
    let world = disk.start(Config { max_rooms: Some(40), ..JSON }).await;
    let unmoved = json!({"x": "Ann", "o": "Bob", "moves": [5], "open_seat": "O"});
    check_seat(&world, "f5hfz-hhe40-77kz1", unmoved).await;
    let moved = json!({"x": "Cy", "o": "Di", "moves": [5, 1], "open_seat": null});
    check_seat(&world, "y89ea-2fpbp-0eh0y", moved).await;
    for (address, is_kept) in [(0x7f00_0001, false), (0x7f00_0002, true)] {
        assert_eq!(world.menu_from(address, "room").await.snapshot().await["kept"], is_kept);
    }
}

#[tokio::test(start_paused = true)]
async fn version_3_has_accounts_their_histories_and_their_challenges() {
    let disk = Disk::new();
    std::fs::write(disk.path(), include_bytes!("../../../tests/stores/version-3.sqlite")).unwrap();
    let world = disk.start(JSON).await;
    let mut ann = world.menu("login 6g1e1-g7k05-2takk").await;
    ann.sees(&["Zoë challenges you to ultimate, 30s a move, unrated."]).await;
    let own = json!({"name": "Ann", "won": 1, "drawn": 0, "lost": 0, "rating": 1662, "place": 1});
    assert_eq!(ann.object("standings", "standings").await["own"], own);
    let history = ann.object("history", "history").await;
    let resigned = json!({
        "ended": "2027-01-04T04:18:22Z", "variant": "ultimate", "x": "Zoë", "o": "Ann", "you": "O",
        "winner": "X", "reason": "resigned", "given": 2, "moves": [55, 51, 15, 52],
    });
    for (field, value) in resigned.as_object().unwrap() {
        assert_eq!(history["games"][1][field], *value, "{field} in {history}");
    }
    assert_eq!([&history["games"][0]["o"], &history["games"][2]["reason"]], ["Cy", "line"]);

    let mut eve = world.menu("cf7eg-gsqjz-93xxg").await;
    assert_eq!(eve.object("challenge Ann", "error").await["reason"], "blocked");
    let timed = json!({"kind": "room", "o": "Eve", "moves": [5, 1, 9], "seconds_left": 3600});
    check_seat(&world, "s8hh2-9dmx3-bqamv", timed).await;
    let mut terminal = world.menu("style classic\n6g1e1-g7k05-2takk").await;
    terminal.is_told("bot\n2 2", &["type row, column", "\x1b["]).await;
}

/// 192.0.2.7, 2001:db8::/32 and Zoë are banned. A fourth ban has a time.
#[tokio::test(start_paused = true)]
async fn version_4_has_bans_the_greeting_and_the_hosts_accounts() {
    let disk = Disk::new();
    std::fs::write(disk.path(), include_bytes!("../../../tests/stores/version-4.sqlite")).unwrap();
    let world = disk.start(Config { motd: Motd::parse("Flag").unwrap(), ..JSON }).await;
    world.connect_from(0xc000_0207).await.is_closed_after(&["banned"]).await;
    assert!(world.context.policy.bans_address("2001:db8:1::".parse().unwrap()));
    wait_days(100).await;
    let mut client = world.menu("").await;
    assert_eq!(client.object("info", "info").await["motd"], "Round two\n😀");
    assert_eq!(client.object("login 71j2s-n9dgk-zvrnd", "error").await["reason"], "banned");
    assert_eq!(client.object("login gkpaf-83p5h-9bfva", "account").await["name"], "Ann");
}
