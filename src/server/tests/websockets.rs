//! The socket at `/ws`, from its handshake on.

use std::iter;

use serde_json::{Value, json};

use super::{frames::*, harness::*};
use crate::server::port::Port;

struct Socket(Client);

impl Socket {
    async fn open(world: &World) -> Socket {
        Socket::open_from(world, world.next_address(), 1 << 20, "").await.0
    }

    /// Also returns what came behind the response.
    async fn open_from(
        world: &World,
        address: u32,
        capacity: usize,
        headers: &str,
    ) -> (Socket, Vec<Value>) {
        let mut client = world.http_from(address, capacity, &handshake(headers));
        let bytes = client.read_bytes().await;
        assert!(bytes.starts_with(b"HTTP/1.1 101 "), "{}", bytes.escape_ascii());
        let head = bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        (Socket(client), messages(&bytes[head + 4..]))
    }

    async fn read(&mut self) -> Vec<Value> {
        messages(&self.0.read_bytes().await)
    }

    async fn ask(&mut self, text: &str) -> Vec<Value> {
        self.0.write(&frame(TEXT, text));
        self.read().await
    }
}

/// The objects but for notices and snapshots, `"ping"`, `"pong"`, and the code of a close frame.
fn messages(mut bytes: &[u8]) -> Vec<Value> {
    let message = |(kind, payload): (u8, &[u8])| match kind {
        TEXT => serde_json::from_slice(payload).unwrap(),
        PING => json!("ping"),
        PONG => json!("pong"),
        _ => json!(u16::from_be_bytes([payload[0], payload[1]])),
    };
    let all = iter::from_fn(|| take_frame(&mut bytes)).map(message);
    let messages = all.filter(|it| it["type"] != "notice" && it["type"] != "snapshot").collect();
    assert!(bytes.is_empty());
    messages
}

#[tokio::test(start_paused = true)]
async fn a_browser_plays_a_terminal_from_the_menu_to_the_close_frame() {
    let world = World::new();
    let (mut page, opening) = Socket::open_from(&world, 1, 512, "").await;
    assert_eq!(opening, [] as [Value; 0]);
    let mut terminal = world.connect().await;
    assert_eq!(page.ask("play").await[0]["you"], "O");
    terminal.send("1\n2\n3").await;
    // Fragments, and the line end that a tool such as websocat adds.
    let [first, middle, last] = FRAGMENTS;
    page.0.write(
        &[frame(first, "@1"), frame(PING, ""), frame(middle, ".1 "), frame(last, "4")].concat(),
    );
    assert_eq!(page.read().await.last().unwrap()["moves"], json!([1, 4, 2]));
    assert_eq!(page.ask("5\r\n").await[1]["winner"], "X");
    terminal.sees(&[X_WINS]).await;
    let bye = json!({"type": "bye", "reason": "quit", "text": "Goodbye!"});
    assert_eq!(page.ask("quit").await, [bye, json!(1000)]);
    assert!(page.0.is_closed);
}

#[tokio::test(start_paused = true)]
async fn every_message_arrives_down_to_the_goodbye_over_a_link_that_takes_less_than_one() {
    let world = World::json();
    let mut x = world.enter(Port::Web, 16);
    x.is_told("play\n1\n2", &["Type cancel to undo."]).await;
    let mut o = world.menu("play\n4\n5").await;
    x.sees(&[
        "\"type\":\"start\"",
        "[3,6,7,8,9],\"counts\":true,\"may_undo\":false,\"ms_left\":120000}\r\n",
    ])
    .await;
    x.send("3\nquit").await;
    o.sees(&["\"winner\":\"X\""]).await;
    assert!(x.is_closed_after(&["\"winner\":\"X\""]).await.ends_with("\"Goodbye!\"}\r\n"));
}

#[tokio::test(start_paused = true)]
async fn links_name_the_page_that_the_handshake_came_by() {
    let world = World::new();
    for (headers, page) in
        [("", "http://localhost/"), ("Origin: https://localhost\r\n", "https://localhost/")]
    {
        let (mut socket, _) = Socket::open_from(&world, 1, 1 << 20, headers).await;
        assert_eq!(socket.ask("info").await[0]["page"], page);
        assert_eq!(socket.ask("moves from 5").await[0]["link"], format!("{page}#standard=5"));
        let invitation = socket.ask("room").await.pop().unwrap();
        let room = invitation["room"].as_str().unwrap();
        assert_eq!(invitation["link"], format!("{page}#room={room}"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_that_comes_with_the_handshake_is_not_lost() {
    let request = [handshake(""), frame(TEXT, "bot")].concat();
    World::new().http_from(1, 1 << 20, &request).sees(&["101", "\"type\":\"start\""]).await;
}

#[tokio::test(start_paused = true)]
async fn chat_cannot_become_a_command_or_act_on_a_terminal() {
    let world = World::new();
    let (mut terminal, mut page) = (world.connect().await, Socket::open(&world).await);
    page.ask("play").await;
    terminal.read().await;
    for text in ["say hi\nresign", "say hi\rquit\n", "\nquit"] {
        let answer = page.ask(text).await;
        assert!(matches!(&answer[..], [only] if only["reason"] == "line_end_inside"), "{answer:?}");
    }
    assert_eq!(terminal.read().await, "");
    assert_eq!(page.ask("say a\tb\x1b\x03\u{85}c").await[0]["text"], "a bc");
    page.ask(&"é".repeat(600)).await;
    assert_eq!((world.refusals("long_line"), page.0.is_closed), (1, false));
}

#[tokio::test(start_paused = true)]
async fn a_bad_message_gets_a_goodbye_and_the_close_code_for_its_kind() {
    let [first, middle, _] = FRAGMENTS;
    let in_pieces = [frame(first, "a"), frame(middle, [b'a'; 1000]).repeat(3)].concat();
    let huge_header = [&[TEXT, 0xff][..], &[0x7f; 12]].concat();
    for (bytes, code) in [
        (frame(BINARY, "bot"), 1003),
        (frame(TEXT, [b'a'; 2049]), 1009),
        (in_pieces, 1009),
        (huge_header, 1009),
        (frame(TEXT, [0xff]), 1007),
        (vec![TEXT, 1, b'5'], 1002),
        (frame(middle, "a"), 1002),
        (frame(PING, [0; 126]), 1002),
    ] {
        let world = World::new();
        let mut page = Socket::open(&world).await;
        page.0.write(&bytes);
        let answer = page.read().await;
        assert_eq!((&answer[0]["reason"], &answer[1]), (&json!("bad_message"), &json!(code)));
        assert!(page.0.is_closed && world.refusals("bad_message") == 1);
    }
}

#[tokio::test(start_paused = true)]
async fn floods_of_pings_pongs_or_empty_fragments_are_closed() {
    let [first, middle, _] = FRAGMENTS;
    for (bytes, reason) in [
        (frame(PING, "").repeat(300), "flood"),
        (frame(PONG, "").repeat(300), "flood"),
        ([frame(first, ""), frame(middle, "").repeat(5000)].concat(), "no_line_end"),
    ] {
        let world = World::new();
        let mut page = Socket::open(&world).await;
        page.0.write(&bytes);
        let [.., bye, code] = &page.read().await[..] else { panic!("no goodbye") };
        assert_eq!((&bye["reason"], code), (&json!(reason), &json!(1008)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_is_closed_and_its_pongs_do_not_pile_up() {
    let world = World::new();
    let (mut asker, _) = Socket::open_from(&world, 1, 2048, "").await;
    asker.0.write(&frame(TEXT, "? all").repeat(100));
    wait(7).await;
    assert_eq!((world.refusals("not_reading"), world.metric("connections")), (1, 0));

    let (mut pinger, _) = Socket::open_from(&world, 1, 2048, "").await;
    for _ in 0..2 {
        pinger.0.write(&frame(PING, [0; 125]).repeat(15));
        settle().await;
    }
    pinger.0.write(&frame(TEXT, "bot"));
    settle().await;
    assert_eq!(world.metric("games_active"), 0, "input waits until the pongs are read");
    assert_eq!(pinger.read().await.iter().filter(|&it| it == "pong").count(), 30);
    assert_eq!(world.metric("games_active"), 1);
}

#[tokio::test(start_paused = true)]
async fn pings_keep_a_link_open_and_find_a_dead_one_but_a_pong_is_no_person() {
    let world = World::new();
    let (mut alive, mut dead) = (Socket::open(&world).await, Socket::open(&world).await);
    for beat in 1..=35 {
        wait(25).await;
        assert_eq!(alive.read().await, ["ping"]);
        alive.0.write(&frame(PONG, ""));
        dead.read().await;
        assert_eq!(dead.0.is_closed, beat >= 4, "after {beat} beats");
    }
    wait(25).await;
    assert!(alive.read().await.iter().any(|it| it["reason"] == "idle"));
}

#[tokio::test(start_paused = true)]
async fn a_close_frame_is_answered_and_leaves_the_seat_held() {
    let world = World::new();
    let (mut friend, mut page) = (world.menu("room den").await, Socket::open(&world).await);
    page.ask("room den").await;
    page.0.write(&frame(CLOSE, 1001u16.to_be_bytes()));
    assert_eq!(page.read().await, [1001]);
    friend.sees(&["lost the connection, and has 30s"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_socket_counts_as_a_player_at_the_address_that_a_named_proxy_gives() {
    let web_proxies = vec!["0.0.0.7/32".parse().unwrap()];
    let proxies = vec!["0.0.0.8/32".parse().unwrap()];
    let world =
        World::with(Config { max_per_ip: Some(1), web_proxies, proxies, ..Config::DEFAULT });
    let mut open = vec![];
    let _terminal = world.connect_from(1).await;
    for (peer, forwarded, is_admitted) in [
        (1, "0.0.0.2", false),
        (PROXY, "0.0.0.2, 0.0.0.1", false),
        (PROXY, "0.0.0.1, 0.0.0.2", true),
        (PROXY, "0.0.0.3", true),
        (8, "0.0.0.4", true),
        (8, "0.0.0.5", false),
    ] {
        let header = format!("X-Forwarded-For: {forwarded}\r\n");
        let (page, opening) = Socket::open_from(&world, peer, 1 << 20, &header).await;
        let refusal = opening.first().map(|it| it["reason"].clone());
        assert_eq!(refusal, (!is_admitted).then(|| json!("per_ip")), "{peer} for {forwarded}");
        open.push(page);
    }
    assert_eq!((world.metric("connections"), world.refusals("per_ip")), (4, 3));
}

#[tokio::test(start_paused = true)]
async fn a_stopping_server_tells_a_socket_whose_handshake_was_on_its_way() {
    let mut world = World::new();
    let (mut late, _silent) = (world.http_from(1, 4096, b""), world.http_from(1, 4096, b""));
    let mut resting = Socket::open(&world).await;
    world.signal();
    let goodbye = resting.read().await;
    assert_eq!((&goodbye[0]["reason"], &goodbye[1]), (&json!("stopping"), &json!(1001)));
    late.write(&handshake(""));
    late.is_closed_after(&["101", "\"reason\":\"stopping\""]).await;
    wait(2).await;
    assert!(world.server.is_finished());
}

#[tokio::test(start_paused = true)]
async fn an_address_at_its_limit_has_its_links_checked_and_loses_only_the_dead_ones() {
    let world = World::new();
    let mut tabs = Vec::new();
    for _ in 0..64 {
        tabs.push(Socket::open_from(&world, 1, 1 << 16, "").await.0);
    }
    let mut elsewhere = Socket::open(&world).await;
    for second in 0..5 {
        let refusal = Socket::open_from(&world, 1, 1 << 16, "").await.1;
        assert_eq!((&refusal[0]["reason"], &refusal[1]), (&json!("per_ip"), &json!(1013)));
        assert_eq!(tabs[0].read().await.len(), usize::from(second == 0), "one ping for all tries");
        tabs[0].0.write(&frame(PONG, ""));
        wait(1).await;
    }
    assert_eq!(world.metric("connections"), 2);
    assert_eq!(Socket::open_from(&world, 1, 1 << 16, "").await.1, [] as [Value; 0]);
    assert_eq!(elsewhere.read().await, [] as [Value; 0]);
}
