use super::harness::*;
use crate::server::MAX_PENDING_HEADERS;

const LOCAL: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x20\0\0\0";
const REFUSED: &str = "No valid PROXY header";

fn header(host: usize) -> String {
    format!("PROXY TCP4 10.0.{}.{} 10.9.9.9 40000 3333\r", host / 256, host % 256)
}

#[tokio::test(start_paused = true)]
async fn lines_behind_the_header_are_played_and_its_address_is_the_one_that_counts() {
    let world = World::with(Config { max_per_ip: Some(1), ..Config::DEFAULT });
    let mut x = world.via_proxy().await;
    x.send(&format!("{}\n1\n2\n3", header(1))).await;
    let mut twin = world.via_proxy().await;
    twin.send(&header(1)).await;
    twin.is_closed_after(&["Too many connections"]).await;
    let mut o = world.via_proxy().await;
    o.send(&format!("{}\n4\n5", header(2))).await;
    assert!(!x.sees(&[X_WINS]).await.contains("Incorrect"));
    o.sees(&[X_WINS]).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_of_unknown_address_has_the_address_of_the_proxy() {
    let world = World::with(Config { max_per_ip: Some(1), ..Config::DEFAULT });
    let mut unknown = world.via_proxy().await;
    unknown.is_told("PROXY UNKNOWN\r", &["Waiting for an opponent"]).await;
    world.connect_from(PROXY).await.is_closed_after(&["Too many connections"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_health_check_is_no_player_and_no_refusal() {
    let world = World::new();
    let mut waiting = world.connect().await;
    waiting.read().await;
    let mut check = world.via_proxy().await;
    check.write(LOCAL);
    wait_ms(240).await;
    check.end_input();
    assert_eq!(check.is_closed_after(&[]).await + &waiting.read().await, "");
    assert_eq!((world.metric("connections"), world.refusals("proxy_header")), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn a_local_connection_that_stays_gets_the_menu_and_the_address_of_the_proxy() {
    let world = World::with(Config { max_per_ip: Some(1), ..Config::DEFAULT });
    let mut waiting = world.connect().await;
    waiting.read().await;
    let mut local = world.via_proxy().await;
    local.write(LOCAL);
    wait_ms(240).await;
    assert_eq!(local.read().await, "");
    wait_ms(10).await;
    local.sees(&["Type one of these"]).await;
    assert_eq!(waiting.read().await, "");
    world.connect_from(PROXY).await.is_closed_after(&["Too many connections"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_local_connection_that_speaks_is_served_at_once_and_loses_no_input() {
    let world = World::new();
    for (with_the_header, later) in [("bot hard\n", ""), ("bot h", "ard\n"), ("", "bot hard\n")] {
        let mut local = world.via_proxy().await;
        local.write(&[LOCAL, with_the_header.as_bytes()].concat());
        settle().await;
        local.write(later.as_bytes());
        local.sees(&["Type one of these", "bot:hard"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_or_unfinished_header_is_refused_at_once_and_counted() {
    let world = World::new();
    for (bytes, ends) in [("5\n", false), ("PROXY TCP4 a b c d\r\n", false), ("PROXY T", true)] {
        let mut client = world.via_proxy().await;
        client.write(bytes.as_bytes());
        if ends {
            client.end_input();
        }
        client.is_closed_after(&[REFUSED]).await;
    }
    assert_eq!((world.metric("connections"), world.refusals("proxy_header")), (0, 3));
}

#[tokio::test(start_paused = true)]
async fn a_header_has_five_seconds_however_it_trickles() {
    let world = World::new();
    let (mut slow, mut slower) = (world.via_proxy().await, world.via_proxy().await);
    for byte in b"PROXY UNKNOWN\r" {
        wait_ms(350).await;
        slow.write(&[*byte]);
        slower.write(&[*byte]);
    }
    slow.is_told("", &["Waiting for an opponent"]).await;
    assert_eq!(slower.read().await, "");
    wait_ms(100).await;
    slower.is_closed_after(&[REFUSED]).await;
    assert_eq!(world.refusals("proxy_header"), 1);
}

#[tokio::test(start_paused = true)]
async fn silent_connections_are_bounded_and_each_takes_its_place_for_five_seconds() {
    let (world, began) = (World::new(), tokio::time::Instant::now());
    let mut silent = Vec::new();
    for count in 1..=1000 {
        silent.push(world.via_proxy().await);
        assert!(count - world.refusals("proxy_header") <= MAX_PENDING_HEADERS as u64);
    }
    world.via_proxy().await.is_told(&header(1), &["Waiting for an opponent"]).await;
    assert_eq!(began.elapsed().as_secs(), 5 * (1000 / MAX_PENDING_HEADERS as u64));
}

#[tokio::test(start_paused = true)]
async fn a_burst_of_more_than_can_wait_for_their_headers_loses_nobody() {
    let world = World::new();
    let mut clients = Vec::new();
    for host in 0..1000 {
        let mut client = world.via_proxy().await;
        clients.push(tokio::spawn(async move {
            wait_ms(200).await;
            client.is_told(&header(host), &["* "]).await;
            client
        }));
    }
    let _clients = futures::future::try_join_all(clients).await.unwrap();
    assert_eq!((world.metric("connections"), world.refusals("proxy_header")), (1000, 0));
}

#[tokio::test(start_paused = true)]
async fn stopping_does_not_wait_for_a_header() {
    let mut world = World::new();
    let mut client = world.via_proxy().await;
    world.signal();
    client.is_closed_after(&["The server is stopping"]).await;
    drop(client);
    settle().await;
    assert!(world.server.is_finished());
}
