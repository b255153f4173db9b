//! Each limit just below and just above its value, while a game between two others goes on.

use super::harness::*;
use crate::server::port::Port;

/// Runs `trouble` in the middle of a game, and checks that the game's players notice nothing.
async fn beside_a_game(config: Config, reason: &str, trouble: impl AsyncFnOnce(&World)) {
    let mut world = World::with(config.with_turn_timeout(0));
    if reason == "per_ip" {
        world = world.at_one_address();
    }
    let (mut x, mut o) = world.game("14").await;
    trouble(&world).await;
    assert_eq!(world.refusals(reason), 1);
    assert_eq!((x.read().await, o.read().await), Default::default());
    play(&mut x, &mut o, "253").await;
    o.sees(&[X_WINS]).await;
}

async fn a_third_gets_in_and_a_fourth_only_after_it(world: &World, message: &str) {
    let mut third = world.connect().await;
    third.sees(&["Waiting"]).await;
    let refusal = world.connect().await.is_closed_after(&[message]).await;
    assert_eq!(refusal.lines().count(), 1);
    drop(third);
    settle().await;
    world.connect().await.sees(&["Waiting"]).await;
}

#[tokio::test(start_paused = true)]
async fn connections_in_all() {
    beside_a_game(Config { max_connections: Some(3), ..Config::DEFAULT }, "full", async |world| {
        a_third_gets_in_and_a_fourth_only_after_it(world, "The server is full").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn connections_from_one_address() {
    beside_a_game(Config { max_per_ip: Some(3), ..Config::DEFAULT }, "per_ip", async |world| {
        a_third_gets_in_and_a_fourth_only_after_it(world, "from your address").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn idle_time_outside_a_game() {
    beside_a_game(Config::DEFAULT, "idle", async |world| {
        let (mut idler, mut spectator) = (world.connect().await, world.menu("watch").await);
        wait(899).await;
        idler.is_told("cancel", &["Nothing is queued"]).await;
        wait(899).await;
        assert_eq!(idler.read().await, "");
        wait(1).await;
        idler.is_closed_after(&["idle"]).await;
        spectator.is_told("board", &["Tic-Tac-Toe board"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn idle_time_starts_when_the_game_ends() {
    let (mut x, mut o) = World::with(Config::DEFAULT.with_turn_timeout(0)).game("1425").await;
    wait(5000).await;
    x.send("3").await;
    wait(899).await;
    assert!(!o.read().await.contains("idle"));
    wait(1).await;
    o.is_closed_after(&["idle"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_length_of_a_line() {
    beside_a_game(Config::DEFAULT, "long_line", async |world| {
        let mut player = world.menu("bot").await;
        let answer =
            player.is_told(&format!("{:1025}", 5), &["Incorrect", "1024 bytes", PROMPT]).await;
        assert_eq!(answer.lines().count(), 3);
        player.is_told(&format!("{:1024}", 5), &["You played 5"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn bytes_without_a_line_end() {
    beside_a_game(Config::DEFAULT, "no_line_end", async |world| {
        let mut player = world.menu("").await;
        player.is_told(&"x".repeat(65_536), &["too long"]).await;
        player.write(&b"\xff\xf1".repeat(32_768));
        assert_eq!(player.read().await, "");
        player.write(b"x");
        player.is_closed_after(&["without a line end"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn another_protocol_is_told_so_and_none_of_its_lines_is_obeyed() {
    for opening in [&b"POST / HTTP/1.1\r\nHost: a\r\n"[..], b"SSH-2.0-a", b"\x16\x03\x01\x02\0"] {
        beside_a_game(Config::DEFAULT, "wrong_protocol", async |world| {
            let (mut waiter, mut probe) = world.game("").await;
            probe.write(&[opening, b"\r\nname Eve\r\nsay buy now\r\n"].concat());
            let told = probe.is_closed_after(&["This port is tic-tac-toe"]).await;
            let seen = waiter.sees(&["cancelled", "Waiting for an opponent"]).await;
            assert!(!(told + &seen).contains("Eve") && !seen.contains("buy"), "{seen}");
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn bursts_of_200_lines_then_20_a_second() {
    beside_a_game(Config::DEFAULT, "flood", async |world| {
        let mut player = world.menu("").await;
        wait(60).await;
        player.write(&b"cancel\n".repeat(200));
        settle().await;
        wait(1).await;
        player.write(&b"\n".repeat(20));
        assert!(!player.read().await.contains("too fast"));
        player.write(b"\n");
        player.is_closed_after(&["too fast"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn every_2048_bytes_count_as_a_line_and_the_longest_line_as_one() {
    beside_a_game(Config::DEFAULT, "flood", async |world| {
        let mut player = world.menu("").await;
        wait(60).await;
        let (longest, erased) = (format!("{:1024}\r\n", "cancel"), "a\x08".repeat(9 * 1024) + "\n");
        player.write((longest.repeat(100) + &erased.repeat(10)).as_bytes());
        assert!(!player.read().await.contains("too fast"));
        player.write(&[0; 2047]);
        assert_eq!(player.read().await, "");
        player.write(&[0]);
        player.is_closed_after(&["too fast"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_valid_move_is_free_and_earns_a_line_even_when_typed_ahead() {
    let (mut x, mut o) = World::new().game("").await;
    o.write(&b"\n".repeat(200));
    o.is_told("1", &["Queued"]).await;
    x.send("5").await;
    o.write(b"\n");
    assert!(!o.sees(&["You played 1"]).await.contains("too fast"));
    o.write(b"\n");
    o.is_closed_after(&["too fast"]).await;
}

#[tokio::test(start_paused = true)]
async fn chat_has_five_lines_in_ten_seconds() {
    beside_a_game(Config::DEFAULT, "chat", async |world| {
        let (mut x, mut o) = world.room_game("").await;
        x.send("say 1\nsay 2\nsay 3\nsay 4\nsay 5").await;
        wait(9).await;
        x.is_told("say 6", &["Not sent"]).await;
        wait(1).await;
        x.send("say 7").await;
        assert!(!o.sees(&["> 5", "> 7"]).await.contains("> 6"));
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn chat_has_200_characters() {
    beside_a_game(Config::DEFAULT, "chat", async |world| {
        let (mut x, mut o) = world.room_game("").await;
        x.is_told(&format!("say {}", "é".repeat(201)), &["Not sent"]).await;
        x.send(&format!("say {}", "é".repeat(200))).await;
        let whole = format!("* <guest3> {}\r\n* (End of chat from guest3.)\r\n", "é".repeat(200));
        assert_eq!(o.read().await, whole);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn unsent_output() {
    const PIPE: usize = 512;
    beside_a_game(Config::DEFAULT, "not_reading", async |world| {
        let mut client = world.enter(Port::Menu, PIPE);
        let help = client.ask(&long_answers(1)).await.len();
        // The answer that fills the outbox is still given, and any line after it has to wait.
        let most = (8 * 1024 + PIPE).div_ceil(help);
        client.send(&long_answers(most)).await;
        wait(6).await;
        assert_eq!((client.read().await.len(), client.is_closed), (most * help, false));
        client.send(&long_answers(most + 1)).await;
        wait(5).await;
        client.is_closed_after(&["stopped reading"]).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_player_and_a_spectator_who_stop_reading_stall_nobody() {
    let world = World::new();
    let mut reader = world.connect().await;
    let mut deaf = world.enter(Port::Game, 64);
    settle().await;
    let mut spectator = world.enter(Port::Menu, 64);
    spectator.send("watch").await;
    for game in 0.. {
        let (x, o) =
            if game % 2 == 0 { (&mut reader, &mut deaf) } else { (&mut deaf, &mut reader) };
        play(x, o, "14253").await;
        if !reader.read().await.contains("Winner") {
            assert!(game > 3, "its input waited after only {game} games");
            break;
        }
        assert!(game < 100, "never closed");
        deaf.send("rematch").await;
        reader.send("rematch").await;
    }
    spectator.send(&long_answers(10)).await;
    wait(7).await;
    reader.sees(&["Type play for a new opponent, bot"]).await;
    assert_eq!((world.refusals("not_reading"), world.metric("connections")), (2, 1));
}

#[tokio::test(start_paused = true)]
async fn a_crowd_of_refused_clients_is_told_but_not_waited_for() {
    let world = World::with(Config { max_connections: Some(1), ..Config::DEFAULT });
    let _only = world.connect().await;
    let mut crowd: Vec<_> = (0..500).map(|_| world.enter(Port::Game, 256)).collect();
    assert_eq!(world.context.tasks.count(), 32);
    for client in &mut crowd {
        client.is_closed_after(&["full"]).await;
    }
    wait(1).await;
    assert_eq!(world.context.tasks.count(), 0);
}

#[tokio::test(start_paused = true)]
async fn idle_time_against_the_computer_but_not_while_it_thinks() {
    beside_a_game(Config::DEFAULT, "idle", async |world| {
        let busy = world.context.searches.occupy().await;
        let mut player = world.menu("bot ultimate 4 O").await;
        wait(1000).await;
        drop(busy);
        player.sees(&["bot:4 (X) played"]).await;
        wait(899).await;
        assert_eq!(player.read().await, "");
        wait(1).await;
        player.is_closed_after(&["idle"]).await;
    })
    .await;
}
