//! Plain HTTP on the web port, and the handshakes that it refuses.

use super::{frames::handshake, harness::*};
use crate::server::{Advertised, MAX_PLAIN_CLIENTS};

async fn answer(world: &World, request: impl AsRef<[u8]>) -> String {
    world.http_from(1, 1 << 20, request.as_ref()).read().await
}

fn get(path: &str, headers: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n")
}

#[tokio::test(start_paused = true)]
async fn the_page_and_each_file_that_it_names_are_served_under_the_policy() {
    let world = World::new();
    let page = answer(&world, get("/?from=chat", "")).await;
    assert_in_order(&page, &["200 OK", "text/html", "default-src 'none'", "<!doctype html>"]);
    let named = page.split(['<', '>']).filter(|tag| tag.starts_with("link"));
    let mut bytes = page.len();
    for name in named.filter_map(|tag| tag.split_once("href=\"")?.1.split('"').next()) {
        let file = answer(&world, get(&format!("/{name}"), "")).await;
        assert!(file.starts_with("HTTP/1.1 200 OK"), "{name}");
        bytes += file.split_once("\r\n\r\n").unwrap().1.len();
    }
    assert!((40_000..72_000).contains(&bytes), "the page has {bytes} bytes");
    assert_eq!(world.metric("connections"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_file_is_revalidated_by_its_tag() {
    let world = World::new();
    let first = answer(&world, get("/main.js", "")).await;
    assert_in_order(&first, &["text/javascript", "cache-control: no-cache"]);
    let tag = first.lines().find_map(|it| it.strip_prefix("etag: ")).unwrap();
    let again =
        answer(&world, get("/main.js", &format!("If-None-Match: \"a\", W/{tag}\r\n"))).await;
    assert!(again.starts_with("HTTP/1.1 304") && again.ends_with("\r\n\r\n"), "{again}");
    let older = answer(&world, get("/main.js", "If-None-Match: \"a\"\r\n")).await;
    assert!(older.starts_with("HTTP/1.1 200"));
}

#[tokio::test(start_paused = true)]
async fn each_request_gets_its_status_and_then_the_end_of_the_connection() {
    let world = World::new();
    let padded = |size| get("/health", &format!("Cookie: {}\r\n", "a".repeat(size)));
    let old_version = String::from_utf8(handshake("")).unwrap().replace(": 13", ": 8");
    for (request, status) in [
        (get("/health", "") + &get("/health", ""), 200),
        ("HEAD / HTTP/1.0\r\n\r\n".into(), 200),
        (padded(16_000), 200),
        (get("/metrics", ""), 404),
        (get("/../Cargo.toml", ""), 404),
        ("POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n".into(), 405),
        (padded(16_384), 431),
        (get("/ws", ""), 400),
        (old_version, 400),
        ("play\n".into(), 400),
        ("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n".into(), 400),
    ] {
        let mut client = world.http_from(1, 1 << 20, request.as_bytes());
        let response = client.is_closed_after(&[]).await;
        assert_eq!(&response[9..12], status.to_string(), "{request:.40}");
        assert_eq!(response.matches("HTTP/1.").count(), 1);
    }
    assert_eq!(world.refusals("bad_request"), 5);
}

#[tokio::test(start_paused = true)]
async fn a_socket_from_another_site_is_forbidden() {
    let advertised = Advertised::parse(&["https://example.org/ttt".into()]).unwrap();
    let world = World::with(Config { advertised, ..Config::DEFAULT });
    for (origin, status) in [
        ("http://localhost", "101"),
        ("https://example.org", "101"),
        ("https://example.com", "403"),
    ] {
        let response = answer(&world, handshake(&format!("Origin: {origin}\r\n"))).await;
        assert_eq!(&response[9..12], status, "{origin}");
    }
    assert_eq!(world.refusals("origin"), 1);
}

#[tokio::test(start_paused = true)]
async fn headers_get_ten_seconds_however_they_trickle_and_a_spare_connection_is_no_offence() {
    let world = World::new();
    let (mut slow, mut spare) = (world.http_from(1, 4096, b"GET /"), world.http_from(1, 4096, b""));
    let mut deaf = world.http_from(1, 64, get("/", "").as_bytes());
    for _ in 0..3 {
        wait(3).await;
        slow.write(b"a");
    }
    assert_eq!(slow.read().await, "");
    wait(1).await;
    slow.is_closed_after(&["408 Request Timeout", "over 10 seconds"]).await;
    assert_eq!(spare.is_closed_after(&[]).await, "");
    assert_eq!(world.refusals("bad_request"), 1);
    wait(10).await;
    assert_eq!(deaf.is_closed_after(&["200 OK"]).await.len(), 64);
}

#[tokio::test(start_paused = true)]
async fn forty_browsers_at_one_address_open_the_page_at_once_and_all_get_in() {
    let world = World::new();
    let mut clients = Vec::from_iter((0..40 * 7).map(|_| world.http_from(1, 1 << 16, b"")));
    wait(1).await;
    for (index, client) in clients.iter_mut().enumerate() {
        client.write(&if index % 7 == 0 { handshake("") } else { get("/", "").into() });
    }
    for (index, client) in clients.iter_mut().enumerate() {
        client.sees(&[if index % 7 == 0 { "Type one of these" } else { "200 OK" }]).await;
    }
    assert_eq!((world.metric("connections"), world.refusals("http_full")), (40, 0));
}

#[tokio::test(start_paused = true)]
async fn an_address_that_holds_connections_open_loses_only_its_own() {
    let world = World::new();
    let mut honest = world.http_from(2, 1 << 16, b"");
    let mut hogs = Vec::from_iter((0..600).map(|_| world.http_from(1, 1 << 16, b"GET")));
    settle().await;
    let open = hogs.iter_mut().map(|it| (it.take(), it.is_closed)).filter(|it| !it.1).count();
    assert_eq!((open, world.refusals("http_full")), (MAX_PLAIN_CLIENTS - 1, 89));
    honest.write(get("/health", "").as_bytes());
    honest.sees(&["200 OK", "ok"]).await;
    assert!(answer(&world, handshake("")).await.starts_with("HTTP/1.1 101"));
}
