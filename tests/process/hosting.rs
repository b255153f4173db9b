//! Signals, logs, metrics, and running out of descriptors.

use std::{
    io::{BufRead, BufReader},
    net::TcpStream,
    process::Stdio,
};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::*;

fn logging(flags: &str) -> Server {
    Server::spawn(Server::command("", flags).stderr(Stdio::piped()))
}

/// Two programs play `count` games in the `json` style as fast as they can.
fn play_rematches(server: &Server, count: usize) {
    let mut players = [server.connect(), server.connect()];
    for _ in 0..count {
        for (player, moves) in players.iter_mut().zip(["1\n2\n3", "4\n5"]) {
            player.until(r#"{"type":"start""#);
            player.send(moves);
        }
        players.iter_mut().for_each(|player| _ = player.until(r#""winner":"X","reason":"line""#));
        players.iter_mut().for_each(|player| player.send("rematch"));
        players.swap(0, 1);
    }
}

#[test]
fn a_second_signal_ends_the_grace() {
    let mut server = Server::start("--shutdown-grace 1h");
    let (mut x, o) = server.game("51");
    server.signal(Signal::SIGINT);
    x.until("1h to finish");
    server.signal(Signal::SIGINT);
    assert!(x.rest().contains("cancel this game"));
    drop((x, o));
    assert!(server.exit_status().success());
}

#[test]
fn a_program_plays_a_thousand_rematches_without_meeting_a_limit() {
    let server = Server::start("--style json");
    play_rematches(&server, 1000);
    assert_eq!(server.metric("games_total{reason=\"line\"}"), 1000);
}

#[test]
fn a_full_log_pipe_stalls_no_game_and_no_exit() {
    // Nobody reads this log. It fills the pipe, and then the queue behind the pipe.
    let mut server = logging("--style json");
    play_rematches(&server, 10_000);
    server.signal(Signal::SIGTERM);
    assert!(server.exit_status().success());
    assert_eq!(std::io::read_to_string(&mut server.stdout).unwrap(), "");
}

/// How many games have a line in a JSON log, and how many lines it says were dropped for `reason`.
fn logged_and_dropped(log: &str, reason: &str) -> (usize, u64) {
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let reports = lines.filter(|it| it["message"] == "log lines dropped" && it["reason"] == reason);
    (log.matches("game finished").count(), reports.map(|it| it["lines"].as_u64().unwrap()).sum())
}

#[test]
fn lines_that_a_blocked_log_has_dropped_are_counted_at_once_and_reported_when_it_moves() {
    let mut server = logging("--style json --log-format json");
    play_rematches(&server, 10_000);
    let counted = server.metric("log_lines_dropped_total");
    let mut log = String::new();
    let mut stderr = BufReader::new(server.child.stderr.take().unwrap());
    while !log.lines().next_back().is_some_and(|line| line.contains("log lines dropped")) {
        assert_ne!(stderr.read_line(&mut log).unwrap(), 0);
    }
    assert_eq!(logged_and_dropped(&log, "blocked"), (10_000 - counted as usize, counted));
}

#[test]
fn games_against_the_computer_are_all_counted_and_mostly_not_logged() {
    let server = logging("--log-format json");
    let mut player = server.connect();
    for _ in 0..500 {
        player.send("bot hard\n1\n2\n4");
        player.until(O_WINS);
    }
    assert_eq!(server.metric("games_total{reason=\"line\"}"), 500);
    drop(player);
    let (logged, dropped) = logged_and_dropped(&server.stop_and_read_log(), "computer");
    assert!((20..100).contains(&logged) && logged as u64 + dropped == 500, "{logged} + {dropped}");
}

#[test]
fn a_finished_game_is_one_log_line_with_no_chat_no_room_name_and_no_key() {
    let mut command = Server::command("", "--log-format json");
    let server = Server::spawn(command.env("RUST_LOG", "trace").stderr(Stdio::piped()));
    let mut x = server.waiting();
    x.send("name Zoë\nroom secret-den\n1\n2\n3");
    x.until("3 in all");
    let mut o = server.connect();
    o.send("room secret-den\nsay secret-chat\n4\n5");
    o.until("type: back ");
    let key = o.until("\r\n").trim().to_owned();
    o.until(X_WINS);
    let mut returned = server.connect();
    returned.send(&format!("back {key}"));
    o.until("came back to this seat");
    drop((x, o, returned));

    let log = server.stop_and_read_log();
    assert!(!log.contains("secret") && !log.contains(&key), "{log}");
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let [line] = &Vec::from_iter(lines.filter(|line| line["message"] == "game finished"))[..]
    else {
        panic!("{log}")
    };
    let fields = ["level", "x", "o", "moves", "result", "reason"].map(|field| &line[field]);
    assert_eq!(json!(fields), json!(["INFO", "Zoë", "guest2", "14253", "X", "line"]));
    assert!(line["duration_ms"].is_u64());
}

#[test]
fn a_game_that_a_clock_cancels_is_logged_and_an_accounts_key_is_not() {
    let flags = "--log-format json --style json --menu-port 0 --turn-timeout 50ms";
    let server =
        Server::spawn(Server::command("", flags).env("RUST_LOG", "trace").stderr(Stdio::piped()));
    let mut x = server.connect();
    x.send("register Ann");
    let key = x.next("account")["key"].as_str().unwrap().to_owned();
    x.send(&format!("{key}\nsay {key}\nplay"));
    x.next("account");
    x.next("waiting");
    let o = server.connect();
    x.next("end");
    drop((x, o));

    let log = server.stop_and_read_log();
    assert!(!log.contains(&key), "{log}");
    let line = log.lines().find(|it| it.contains("game finished")).unwrap();
    let line: Value = serde_json::from_str(line).unwrap();
    assert_eq!(["x", "result", "reason"].map(|field| &line[field]), ["Ann*", "none", "timeout"]);
}

#[test]
#[cfg(unix)]
fn a_game_of_ultimate_is_logged_with_moves_that_bot_from_takes() {
    let mut command = Server::command("", "--variant ultimate --log-format json");
    let server = Server::spawn(command.stderr(Stdio::piped()));
    let mut player = server.connect();
    player.send("bot easy from 55,53\n31\nundo\n37\nresign");
    player.until("You resigned");
    drop(player);
    let log = server.stop_and_read_log();
    let line: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    assert!(line["moves"].as_str().unwrap().starts_with("55,53,37,7"), "{log}");
    assert_eq!(line["variant"], "ultimate");
    assert_eq!(line["undos"], 1);
}

#[test]
fn at_debug_level_a_line_names_its_match_or_its_connection() {
    let mut command = Server::command("", "--log-format json");
    let server = Server::spawn(command.env("RUST_LOG", "debug").stderr(Stdio::piped()));
    let (mut x, mut o) = server.game("51");
    x.send(&format!("{:2000}\nquit", 9));
    o.until(O_WINS);
    drop((x, o));

    let log = server.stop_and_read_log();
    let span_of = |message: &str| {
        let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.find(|line| line["message"] == message).expect(message)["span"].take()
    };
    assert_eq!(span_of("game finished"), json!({"name": "match", "table": 1, "kind": "public"}));
    let connection = json!({"name": "connection", "guest": 1, "address": "127.0.0.1"});
    assert_eq!(span_of("a client went past a limit"), connection);
    assert_eq!(span_of("closing"), connection);
}

#[test]
fn a_game_and_a_warning_lead_to_the_address_whatever_its_player_is_called() {
    let mut command = Server::command("", "--log-format json --proxy-from 127.0.0.1");
    let server = Server::spawn(command.env("RUST_LOG", "debug").stderr(Stdio::piped()));
    let (mut x, mut o) = (server.connect(), server.connect());
    x.send("PROXY TCP4 192.0.2.1 192.0.2.9 1 1\r\n5\n9");
    x.until("2 in all");
    o.send(&format!("PROXY TCP4 192.0.2.2 192.0.2.9 1 1\r\nname guest1\nsay {}", "x".repeat(201)));
    o.until("Not sent");
    o.send("1\nquit");
    x.until(X_WINS);
    drop((x, o));

    let log = server.stop_and_read_log();
    let lines = Vec::from_iter(log.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    let line = |message: &str| lines.iter().rfind(|it| it["message"] == message).expect(message);
    let game = ["o", "x_guest", "o_guest"].map(|field| &line("game finished")[field]);
    assert_eq!(json!(game), json!(["guest1", 1, 2]));
    for line in [line("a client went past a limit"), line("connected")] {
        assert_eq!(json!([line["guest"], line["address"]]), json!([2, "192.0.2.2"]));
    }
}

#[test]
fn a_flood_of_refusals_is_one_log_line_and_a_counter() {
    let server = logging("--max-per-ip 2");
    let (mut x, mut o) = server.game("1425");
    for _ in 0..100 {
        assert!(server.connect().rest().contains("from your address"));
    }
    x.send("3");
    o.until(X_WINS);
    assert_eq!(server.metric("refusals_total{reason=\"per_ip\"}"), 100);
    drop((x, o));
    assert_eq!(server.stop_and_read_log().matches("per_ip").count(), 1);
}

#[test]
fn only_a_private_address_at_its_limit_brings_a_hint_and_only_once() {
    let server = logging("--max-per-ip 1 --proxy-from 127.0.0.1");
    for address in ["192.0.2.1", "172.17.0.1", "10.0.0.1"] {
        let header = format!("PROXY TCP4 {address} 192.0.2.9 1 1\r");
        let mut clients = [(); 3].map(|()| server.connect());
        for (client, answer) in clients.iter_mut().zip(["WELCOME", "Too many", "Too many"]) {
            client.send(&header);
            client.until(answer);
        }
    }
    let log = server.stop_and_read_log();
    let hints = Vec::from_iter(log.lines().filter(|line| line.contains("--max-per-ip 0")));
    assert!(matches!(hints[..], [hint] if hint.ends_with("address=172.17.0.1")), "{log}");
}

#[test]
fn the_line_about_a_missing_header_names_balancers_that_hold_it_back() {
    let server = logging("--proxy-from 127.0.0.1");
    let mut client = server.connect();
    client.send("5");
    client.rest();
    let log = server.stop_and_read_log();
    let line = log.lines().find(|line| line.contains("proxy_header")).unwrap();
    assert!(line.contains("the client's first bytes"), "{line}");
}

#[test]
fn health_and_metrics_are_served_and_bad_requests_spoil_nothing() {
    let server = Server::start("");
    let _silent = TcpStream::connect(server.metrics_address()).unwrap();
    let mut garbage = Client::connect(server.metrics_address());
    garbage.send("\x01 nonsense");
    garbage.until("HTTP/1.1 400");
    assert!(server.get("/").starts_with("HTTP/1.1 404"));
    let health = server.get("/health");
    assert!(health.starts_with("HTTP/1.1 200") && health.ends_with("\r\n\r\nok\n"), "{health}");
    let _players = (server.game("5"), server.waiting());
    assert_eq!((server.metric("connections"), server.metric("games_active")), (3, 1));
}

#[test]
#[cfg(feature = "web")]
fn idle_connections_to_both_http_ports_share_one_bound_and_the_oldest_makes_way() {
    let server = Server::start("--web-port 0");
    let mut oldest = Client::connect(server.metrics_address());
    // Connections are accepted in order, so the server has the oldest once this is answered.
    assert!(server.get("/health").starts_with("HTTP/1.1 200"));
    let mut idlers: Vec<_> = (0..768).map(|_| Client::connect(server.web[0])).collect();
    assert_eq!(oldest.rest(), "");
    assert!(server.get("/health").starts_with("HTTP/1.1 200"));
    idlers[767].send("GET /health HTTP/1.0\n");
    idlers[767].until("200 OK");
}

#[test]
#[cfg(feature = "web")]
fn handshakes_that_a_proxy_has_stripped_bring_one_line_that_names_the_headers() {
    let server = logging("--web-port 0");
    let key = "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";
    for headers in ["", key, &format!("{key}Upgrade: websocket\r\n")] {
        let mut client = Client::connect(server.web[0]);
        client.send(&format!(
            "GET /ws HTTP/1.0\r\nHost: localhost\r\nConnection: close\r\n{headers}"
        ));
        client.until("400 Bad Request");
    }
    assert_eq!(server.stop_and_read_log().matches("Upgrade and Connection headers").count(), 1);
}

/// A Mac drops the connection that it has no descriptor for.
#[test]
#[cfg(target_os = "linux")]
fn short_of_descriptors_visitors_are_told_that_the_server_is_full_and_play_goes_on() {
    // The first stays within its descriptors. The second is told not to, and runs out.
    for (flags, admitted) in [("", 23..24), ("--max-connections 0", 60..100)] {
        let mut command = Server::command("-n 100", &format!("--max-per-ip 0 {flags}"));
        let server = Server::spawn(command.stderr(Stdio::null()));
        let (mut x, mut o) = server.game("1425");
        let mut crowd: Vec<_> = (0..150).map(|_| server.connect()).collect();
        let first_lines: Vec<_> = crowd.iter_mut().map(|client| client.until("\r\n")).collect();
        let refused = first_lines.iter().filter(|line| line.contains("server is full")).count();
        assert!(admitted.contains(&(150 - refused)), "{refused} refused");
        x.send("3");
        o.until(X_WINS);
        drop(crowd);
        eventually("the crowd has gone", || server.metric("connections") == 2);
        server.waiting();
    }
}

#[test]
#[ignore = "needs strace"]
fn without_randomness_the_server_does_not_start() {
    let mut command = at_home("strace");
    command.args(["-o", "/dev/null", "-e", "inject=getrandom:error=EIO", PROGRAM, "--port", "0"]);
    let (status, complaint) = failure(command);
    assert!(status == 1 && complaint.contains("no randomness"), "{complaint}");
}

#[test]
fn the_open_file_limit_is_raised_at_start() {
    let server = Server::spawn(Server::command("-S -n 32", "--max-per-ip 0").stderr(Stdio::null()));
    let _games: Vec<_> = (0..30).map(|_| server.game("")).collect();
    assert_eq!(server.metric("connections"), 60);
}
