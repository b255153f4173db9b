//! The server through the library's public interface alone. This needs no default feature.

#[path = "support/client.rs"]
mod client;

use std::{
    io::ErrorKind,
    net::{SocketAddr, TcpListener},
    time::Duration,
};

use client::Client;
use socket2::SockRef;
use tictactoe::{Builder, Server, Style, Variant};
use tokio::{sync::oneshot, task::spawn_blocking};

const MOMENT: Duration = Duration::from_millis(1);

fn json_server() -> Builder {
    Server::builder().style(Style::Json)
}

fn free_listener() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

/// X and O of a game in `room`, with X to move after 1, 4, 2 and 5.
fn open_game(address: SocketAddr, room: &str) -> [Client; 2] {
    let [mut x, mut o] = [(); 2].map(|()| Client::connect(address));
    x.send(&format!("style json\nroom {room}\n1\n2"));
    x.line_with(&format!(r#""room":"{room}""#));
    o.send(&format!("style json\nroom {room}\n4\n5"));
    x.line_with("XX_OO____");
    x.next("snapshot");
    [x, o]
}

/// Many games at once, each from a thread of its own.
fn play_games(address: SocketAddr) {
    let play = |room: u8| {
        let [mut x, mut o] = open_game(address, &room.to_string());
        x.send("3");
        for player in [&mut x, &mut o] {
            player.line_with(r#""board":"XXXOO____","winner":"X""#);
        }
    };
    std::thread::scope(|scope| (0..16).for_each(|room| _ = scope.spawn(move || play(room))));
}

fn dropping_ends_an_open_game_and_closes_everything() {
    let server = Server::start().unwrap();
    let address = server.address();
    assert!(address.ip().is_loopback() && server.menu_address().is_none());
    let [mut x, mut o] = open_game(address, "den");
    drop(server);
    let _successor = Server::builder().listen(address).start().unwrap();
    // No grace is announced, and none is given.
    assert!(x.line_with("").contains(r#""reason":"cancelled""#));
    assert_eq!(o.next("end")["reason"], "cancelled");
    for mut player in [x, o] {
        assert_eq!(player.next("bye")["reason"], "stopping");
        assert_eq!(player.rest(), "");
    }
}

#[test]
fn a_server_plays_ultimate_and_can_be_dropped_while_it_searches() {
    let server = json_server().variant(Variant::Ultimate).start().unwrap();
    let mut player = Client::connect(server.address());
    player.send("bot medium O");
    player.line_with(r#""turn":"O""#);
    player.send("bot hard O");
    player.line_with(r#""x":"bot:hard""#);
    drop(server);
    assert_eq!(player.next("end")["boards"], "_________");
}

#[test]
fn a_server_needs_no_runtime() {
    dropping_ends_an_open_game_and_closes_everything();
}

#[tokio::test]
async fn a_server_goes_on_while_its_callers_runtime_is_blocked() {
    dropping_ends_an_open_game_and_closes_everything();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_starts_and_stops_in_a_multi_threaded_runtime() {
    dropping_ends_an_open_game_and_closes_everything();
    play_games(Server::start().unwrap().address());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn serve_plays_on_many_threads_and_lets_a_running_game_finish() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let (stop, stopped) = oneshot::channel::<()>();
    let server = tokio::spawn(tictactoe::serve(listener, async { _ = stopped.await }));
    play_games(address);
    let [mut x, mut o] = open_game(address, "den");
    drop(stop);
    x.line_with("30s to finish");
    x.send("3");
    o.line_with(r#""board":"XXXOO____","winner":"X""#);
    drop((x, o));
    server.await.unwrap().unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_builder_serves_listeners_of_your_own_on_your_runtime() {
    let ((game, address), (menu, menu_address)) = (free_listener(), free_listener());
    let builder = json_server().listener(game).menu_listener(menu).shutdown_grace(Duration::ZERO);
    let (stop, stopped) = oneshot::channel::<()>();
    let server = tokio::spawn(builder.serve(async { _ = stopped.await }));
    play_games(address);
    let mut visitor = Client::connect(menu_address);
    visitor.line_with("Type one of these");
    visitor.send("room");
    visitor.line_with(&format!("connect to port {}", menu_address.port()));
    let [mut x, o] = open_game(menu_address, "den");
    drop(stop);
    assert_eq!(x.next("end")["reason"], "cancelled");
    drop((visitor, x, o));
    server.await.unwrap().unwrap();
}

/// Of the options, this is one that a client can see without a clock.
#[tokio::test]
async fn a_connection_from_before_serve_was_polled_has_its_options() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = Client::connect(listener.local_addr().unwrap());
    let session = spawn_blocking(move || {
        client.line_with("Waiting for an opponent");
        SockRef::from(&client.stream).send_out_of_band(b"n").unwrap();
        client.send("ame Zoe");
        assert_eq!(client.line_with("name"), "* Your name is now Zoe.");
    });
    tictactoe::serve(listener, async { session.await.unwrap() }).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_may_have_64_connections_by_default_and_any_number_under_serve() {
    let first_lines = |address| {
        let mut clients = [(); 65].map(|()| Client::connect(address));
        clients.each_mut().map(|client| client.line_with(""))
    };
    let is_refusal = |line: &String| line.contains("Too many connections");
    assert_eq!(
        first_lines(Server::start().unwrap().address()).iter().position(is_refusal),
        Some(64)
    );

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(tictactoe::serve(listener, std::future::pending()));
    assert_eq!(first_lines(address).iter().position(is_refusal), None);
}

#[test]
fn each_limit_and_the_idle_timeout_close_a_client() {
    for (builder, reason) in [
        (json_server().max_connections(1), "full"),
        (json_server().max_per_ip(1), "per_ip"),
        (json_server().idle_timeout(MOMENT), "idle"),
    ] {
        let server = builder.menu_port(0).start().unwrap();
        let [_first, mut second] =
            [(); 2].map(|()| Client::connect(server.menu_address().unwrap()));
        assert_eq!(second.next("bye")["reason"], reason);
    }
}

#[test]
fn the_clock_the_grace_for_a_seat_and_once_are_settings() {
    let server = json_server().turn_timeout(MOMENT).start().unwrap();
    let mut player = Client::connect(server.address());
    player.send("bot");
    assert_eq!(player.next("end")["reason"], "cancelled");

    let server = json_server().reconnect_grace(MOMENT).once(true).start().unwrap();
    let [mut x, o] = open_game(server.address(), "den");
    drop(o);
    assert_eq!(x.next("end")["reason"], "left");
    assert_eq!(x.next("bye")["reason"], "once");
}

#[test]
fn a_proxy_with_more_bits_than_there_are_is_one_address() {
    let proxy = |ip: &str| json_server().proxy_from(ip.parse().unwrap(), u8::MAX).start().unwrap();
    let (server, other) = (proxy("127.0.0.1"), proxy("127.0.0.0"));
    let mut direct = Client::connect(server.address());
    direct.send("5");
    assert_eq!(direct.next("bye")["reason"], "proxy_header");
    Client::connect(other.address()).next("waiting");
}

#[test]
fn a_time_may_be_zero_or_as_long_as_a_duration_can_be() {
    for time in [Duration::ZERO, Duration::MAX] {
        let builder = json_server().turn_timeout(time).idle_timeout(time).reconnect_grace(time);
        let builder = builder.shutdown_grace(time).max_connections(0).max_per_ip(0);
        let server = builder.start().unwrap();
        let [mut x, o] = open_game(server.address(), "den");
        drop(o);
        x.line_with(if time.is_zero() { r#""reason":"left""# } else { "lost the connection" });
        server.stop();
        server.stop();
        assert_eq!(x.next("bye")["reason"], "stopping");
    }
}

#[test]
fn stop_gives_a_running_game_its_grace() {
    let server = json_server().shutdown_grace(Duration::from_secs(600)).start().unwrap();
    let [mut x, _o] = open_game(server.address(), "den");
    server.stop();
    x.line_with("10m to finish");
    x.send("3");
    assert_eq!(x.next("end")["winner"], "X");
    assert_eq!(x.next("bye")["reason"], "stopping");
}

#[tokio::test]
async fn a_port_in_use_is_an_error_that_names_it() {
    let (_holder, address) = free_listener();
    let builders = || {
        let port = address.port();
        [json_server().listen(address), json_server().port(port), json_server().menu_port(port)]
    };
    let mut errors = Vec::from(builders().map(|builder| builder.start().unwrap_err()));
    for builder in builders() {
        errors.push(builder.serve(async {}).await.unwrap_err());
    }
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::AddrInUse);
        assert!(error.to_string().contains(&address.to_string()), "{error}");
    }
}

#[cfg(feature = "metrics")]
#[test]
fn two_servers_in_one_process_share_no_players_and_no_metrics() {
    let start = || json_server().metrics("127.0.0.1:0".parse().unwrap()).start().unwrap();
    let (busy, quiet) = (start(), start());
    let _players = open_game(busy.address(), "den");
    for (server, expected) in [(&busy, "2"), (&quiet, "0")] {
        let mut scraper = Client::connect(server.metrics_address().unwrap());
        scraper.send("GET /metrics HTTP/1.0\r\n\r");
        scraper.line_with("# TYPE tictactoe_connections");
        assert_eq!(scraper.line_with(""), format!("tictactoe_connections {expected}"));
    }
}

#[cfg(feature = "web")]
#[test]
fn a_web_port_serves_the_page_and_is_closed_with_its_server() {
    assert_eq!(Server::start().unwrap().web_address(), None);
    let server = Server::builder().web_port(0).start().unwrap();
    let address = server.web_address().unwrap();
    let mut browser = Client::connect(address);
    browser.send("GET / HTTP/1.0\r\n\r");
    assert!(browser.rest().contains("<title>Tic-tac-toe</title>"));
    drop(server);
    let successor = Server::builder().web_port(address.port()).start().unwrap();
    assert_eq!(successor.web_address(), Some(address));
}

#[cfg(all(feature = "store", target_os = "linux"))]
#[test]
fn with_reuse_port_a_second_server_starts_at_once_and_serves_when_the_first_has_gone() {
    let folder = tempfile::TempDir::new().unwrap();
    let stored = || json_server().reuse_port(true).data_dir(folder.path());
    let first = stored().menu_port(0).start().unwrap();
    let menu = first.menu_address().unwrap();
    let mut opener = Client::connect(menu);
    opener.send("name Ann\nroom");
    let key = opener.next("snapshot")["key"].take();
    let _second = stored().menu_port(menu.port()).start().unwrap();
    let mut again = Client::connect(menu);
    again.send(&format!("back {}", key.as_str().unwrap()));
    drop(first);
    assert_eq!(again.next("snapshot")["x"], "Ann");
}

#[cfg(feature = "store")]
#[test]
fn with_a_data_dir_a_dropped_server_leaves_its_rooms_to_the_next() {
    let folder = tempfile::TempDir::new().unwrap();
    let stored = || json_server().menu_port(0).data_dir(folder.path());
    let visit = |server: &Server, line: &str| {
        let mut client = Client::connect(server.menu_address().unwrap());
        client.send(line);
        client
    };
    drop(stored().no_store(true).start().unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let server = stored().start().unwrap();
    let mut opener = visit(&server, "name Ann\nroom");
    let key = opener.next("snapshot")["key"].take();
    drop(server);
    assert!(opener.rest().contains("Your room is saved"));
    let server = stored().start().unwrap();
    assert_eq!(
        visit(&server, &format!("back {}", key.as_str().unwrap())).next("snapshot")["x"],
        "Ann"
    );
}
