//! Plain HTTP on the web port, and the handshakes that it refuses.

use super::{frames::handshake, harness::*};
use crate::server::{Advertised, MAX_HTTP_CLIENTS};

async fn answer(world: &World, request: impl AsRef<[u8]>) -> String {
    world.http_from(1, 1 << 20, request.as_ref()).read().await
}

fn get(path: &str, headers: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n")
}

#[tokio::test(start_paused = true)]
async fn the_page_names_its_files_with_a_version_for_which_they_are_cached_for_good() {
    let world = World::new();
    let page = answer(&world, get("/?v=chat", "")).await;
    assert_in_order(&page, &["200 OK", "text/html", "no-cache", "default-src 'none'", "<!doctype"]);
    let names = Vec::from_iter(page.split('"').filter(|it| it.contains("?v=")));
    assert_eq!(names.len(), 2);
    for name in names {
        let head = |name: &str| get(&format!("/{name}"), "").replacen("GET", "HEAD", 1);
        let current = answer(&world, head(name)).await;
        assert_in_order(&current, &["200 OK", "immutable"]);
        assert!(!current.contains("no-cache"), "{current}");
        let of_another_release = answer(&world, head(&format!("{name}0"))).await;
        assert_in_order(&of_another_release, &["404", "no-cache"]);
    }
    assert_eq!(world.metric("connections"), 0);
}

#[tokio::test(start_paused = true)]
async fn the_page_is_revalidated_by_its_tag() {
    let world = World::new();
    let first = answer(&world, get("/", "")).await;
    let tag = first.lines().find_map(|it| it.strip_prefix("etag: W/")).unwrap();
    for known in [&format!("\"a\", W/{tag}"), tag, "*"] {
        let again = answer(&world, get("/", &format!("If-None-Match: {known}\r\n"))).await;
        assert!(again.starts_with("HTTP/1.1 304") && again.ends_with("\r\n\r\n"), "{again}");
    }
    let older = answer(&world, get("/", "If-None-Match: \"a\"\r\n")).await;
    assert!(older.starts_with("HTTP/1.1 200"));
}

#[tokio::test(start_paused = true)]
async fn a_file_is_compressed_only_for_a_client_that_can_read_that() {
    let world = World::new();
    for (accepted, is_gzipped) in
        [("br, GZIP", true), ("gzip;q=0.5", true), ("gzip; q=0.0, br", false), ("identity", false)]
    {
        let request = get("/page.js", &format!("Accept-Encoding: {accepted}\r\n"));
        let head = answer(&world, request.replacen("GET", "HEAD", 1)).await;
        assert_eq!(head.contains("content-encoding: gzip"), is_gzipped, "{accepted}");
        assert!(head.contains("vary: accept-encoding"));
    }
}

#[tokio::test(start_paused = true)]
async fn the_page_names_the_advertised_address_for_previews_and_for_old_safari() {
    let advertised = Advertised::parse(&["https://example.org/ttt".into()]).unwrap();
    let page = answer(&World::with(Config { advertised, ..Config::DEFAULT }), get("/", "")).await;
    let image = "\"https://example.org/ttt/icon.png\"";
    assert_in_order(&page, &["connect-src 'self' ws://localhost:*", "wss://example.org:*", image]);
}

#[tokio::test(start_paused = true)]
async fn a_link_whose_hash_was_escaped_is_sent_on_to_the_page() {
    let world = World::new();
    for (path, target) in [("/%23room%3Dden.", "./#room%3Dden."), ("/%23room=a/", "./../#room=a/")]
    {
        let location = format!("location: {target}\r\n");
        assert_in_order(&answer(&world, get(path, "")).await, &["302 Found", &location]);
    }
}

#[tokio::test(start_paused = true)]
async fn on_loopback_only_its_own_names_and_the_advertised_one_are_answered() {
    let advertised = Advertised::parse(&["https://example.org/ttt".into()]).unwrap();
    let local = World::with(Config { advertised, ..Config::DEFAULT });
    let web_addresses = vec![([0, 0, 0, 0], 8080).into()];
    let public = World::with(Config { web_addresses, ..Config::DEFAULT });
    for (host, status) in [
        ("LOCALHOST:8080", "101"),
        ("game.localhost.", "101"),
        ("127.0.0.2", "101"),
        ("[::1]:1", "101"),
        ("example.org", "101"),
        ("rebound.example:8080", "421"),
        ("localhost.rebound.example", "421"),
        ("127.0.0.1.rebound.example", "421"),
    ] {
        let request = String::from_utf8(handshake("Origin: http://localhost\r\n")).unwrap();
        let request = request.replace("localhost", host);
        assert_eq!(&answer(&local, &request).await[9..12], status, "{host}");
        assert_eq!(&answer(&public, &request).await[9..12], "101", "{host}");
    }
    assert_eq!(local.refusals("host"), 3);
}

#[tokio::test(start_paused = true)]
async fn each_request_gets_its_status_and_then_the_end_of_the_connection() {
    let world = World::with(Config { game_port: 3333, ..Config::DEFAULT });
    let padded = |size| get("/health", &format!("Cookie: {}\r\n", "a".repeat(size)));
    let old_version = String::from_utf8(handshake("")).unwrap().replace(": 13", ": 8");
    for (request, status) in [
        (get("/health", "") + &get("/health", ""), 200),
        ("HEAD / HTTP/1.0\r\n\r\n".into(), 200),
        (padded(16_000), 200),
        (get("/metrics", ""), 404),
        (get("/../Cargo.toml", ""), 404),
        ("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n".into(), 405),
        (padded(16_384), 431),
        (get("/ws", ""), 400),
        (old_version, 400),
        ("GET / HTTP/1.1\r\n\r\n".into(), 400),
        ("GET / HTTP/1.1\r\nHost: localhost/a\r\n\r\n".into(), 400),
        (get("/", "Host: localhost\r\n"), 400),
        (get("/", "").replace("localhost", "a@localhost"), 400),
        (get("/", "").replace("localhost", &format!("{}localhost", "a.".repeat(200))), 400),
        ("play\n".into(), 400),
        ("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n".into(), 400),
    ] {
        let mut client = world.http_from(1, 1 << 20, request.as_bytes());
        let response = client.is_closed_after(&[]).await;
        assert_eq!(&response[9..12], status.to_string(), "{request:.40}");
        assert_eq!(response.matches("HTTP/1.").count(), 1);
        assert_eq!(
            response.ends_with("use port 3333.\n"),
            matches!(status, 400 | 431),
            "{response}"
        );
    }
    assert_eq!(world.refusals("bad_request"), 10);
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
    spare.is_closed_after(&["408 Request Timeout", "To play with nc"]).await;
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
    let mut hogs = Vec::from_iter((0..856).map(|_| world.http_from(1, 1 << 16, b"GET")));
    settle().await;
    let open = hogs.iter_mut().map(|it| (it.take(), it.is_closed)).filter(|it| !it.1).count();
    assert_eq!((open, world.refusals("http_full")), (MAX_HTTP_CLIENTS - 1, 89));
    honest.write(get("/health", "").as_bytes());
    honest.sees(&["200 OK", "ok"]).await;
    assert!(answer(&world, handshake("")).await.starts_with("HTTP/1.1 101"));
}

#[tokio::test(start_paused = true)]
async fn a_class_gets_the_page_however_many_connections_two_other_addresses_open() {
    let world = World::new();
    let hog = |count| Vec::from_iter((0..count).map(|it| world.http_from(2 + it % 2, 64, b"")));
    let _before = hog(1000);
    let mut class = Vec::from_iter((0..40 * 6).map(|_| world.http_from(1, 1 << 16, b"")));
    let _after = hog(1000);
    for client in &mut class {
        client.write(get("/", "").as_bytes());
        client.sees(&["200 OK"]).await;
    }
}
