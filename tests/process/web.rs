//! The web port's flags, and what it shares with the other ports.

use std::{net::SocketAddr, process::Stdio};

use crate::{
    frames::{TEXT, frame, handshake},
    support::*,
};

fn browser(address: SocketAddr, headers: &str, line: &str) -> Client {
    let mut client = Client::connect(address);
    client.write(&[handshake(headers), frame(TEXT, line)].concat());
    client
}

#[test]
fn the_port_is_off_unless_asked_for_and_has_health_but_no_metrics() {
    assert_eq!(Server::start("").web, []);
    let mut command = Server::command("", "");
    let server = Server::spawn(command.env("TICTACTOE_WEB_PORT", "0").stderr(Stdio::null()));
    for (path, status) in [("/", 200), ("/health", 200), ("/metrics", 404)] {
        assert!(get(server.web[0], path).starts_with(&format!("HTTP/1.1 {status}")), "{path}");
    }
}

#[test]
fn a_server_on_loopback_answers_to_no_other_sites_name() {
    let server = Server::start("--web-port 0");
    let mut client = Client::connect(server.web[0]);
    client.write(b"GET / HTTP/1.1\r\nHost: rebound.example\r\n\r\n");
    client.until("421 Misdirected Request");
}

#[test]
fn a_terminals_link_names_the_address_that_it_reached_and_leads_a_browser_to_it() {
    let server = Server::start("--web-port 0");
    let mut x = server.waiting();
    x.send("room den\n1\n2\n3");
    x.until(format!("http://{}/#room=den\r\n", server.web[0]));
    let mut o = browser(server.web[0], "", "room den");
    o.write(&[frame(TEXT, "4"), frame(TEXT, "5")].concat());
    o.until(r#""board":"XXXOO____","winner":"X""#);
    x.until(X_WINS);
    assert_eq!(server.metric("connections"), 2);
}

#[test]
fn a_proxy_for_terminals_is_none_for_browsers() {
    for (flag, second_is_told) in [("--proxy-from", "per_ip"), ("--web-proxy-from", "pong")] {
        let server = Server::start(&format!("--web-port 0 --max-per-ip 1 {flag} 127.0.0.1"));
        let from = |ip| browser(server.web[0], &format!("X-Forwarded-For: {ip}\r\n"), "ping");
        let mut first = from("192.0.2.1");
        first.until("pong");
        from("192.0.2.2").until(second_is_told);
    }
}

#[test]
fn a_url_that_cannot_be_advertised_stops_the_start() {
    for (flags, cause) in [
        ("--web-port 0 --advertise example.org", "not a URL"),
        ("--advertise https://example.org", "no web port"),
        ("--advertise telnet://a.example --advertise telnet://b.example", "two URLs"),
    ] {
        let (_, complaint) = failure(Server::command("", flags));
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_burst_of_more_requests_than_may_be_open_at_once_waits_and_is_served() {
    let server = Server::start("--web-port 0 --max-per-ip 0");
    let mut browsers = Vec::new();
    server.while_frozen(|| browsers.extend((0..900).map(|_| browser(server.web[0], "", "ping"))));
    browsers.iter_mut().for_each(|it| _ = it.until("pong"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_new_server_takes_the_page_while_a_browser_finishes_its_game_on_the_old() {
    let [(_a, game), (_b, web)] = [(); 2].map(|()| reserve_port());
    let flags = ["--reuse-port", "--listen", &game, "--web-port", port_of(&web), "--motd"];
    let start = |motd| Server::spawn(at_home(PROGRAM).args(flags).arg(motd).stderr(Stdio::null()));
    let mut old = start("old");
    let mut player = browser(old.web[0], "", "bot hard from 1523");
    player.until(r#""turn":"X""#);
    let new = start("new");
    old.signal(nix::sys::signal::Signal::SIGTERM);
    player.until(r#""code":"stopping""#);
    browser(new.web[0], "", "info").until(r#""motd":"new""#);
    player.write(&frame(TEXT, "4"));
    player.until(r#""winner":"O""#);
    player.until(r#""reason":"stopping""#);
    drop(player);
    assert!(old.exit_status().success());
}
