//! `tictactoe admin`: how it finds its server, and what it prints. The commands themselves are
//! tested in paused time, with the server.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Output, Stdio},
};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{store::stored, support::*};

/// Runs a command for the server of [`stored`].
fn admin(words: &[&str], input: &[u8]) -> Output {
    let mut command = assert_cmd::Command::new(PROGRAM);
    command.arg("admin").args(words).args(["--port", "0", "--data-dir"]).arg(home());
    command.write_stdin(input).timeout(PATIENCE).output().unwrap()
}

fn printed(words: &[&str]) -> String {
    let output = admin(words, b"");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn answer(words: &[&str]) -> Value {
    serde_json::from_str(&printed(&[words, &["--json"]].concat())).unwrap()
}

fn complaint(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

impl Server {
    /// A client of the menu port that has logged in.
    fn log_in(&self, key: &Value) -> Client {
        let mut client = Client::connect(self.addresses[1]);
        client.send(&format!("login {}", key.as_str().unwrap()));
        client.next("account");
        client
    }
}

#[test]
fn with_no_store_no_server_or_too_long_a_path_it_says_which() {
    assert!(complaint(admin(&["who"], b"")).contains("there is no store at"));
    let mut server = Server::spawn(&mut stored(""));
    assert_eq!(printed(&["bans"]), "0 bans.\n");
    let socket = home().join("rooms-0.sock");
    assert_eq!(fs::metadata(&socket).unwrap().permissions().mode() & 0o777, 0o600);
    server.signal(Signal::SIGKILL);
    server.exit_status();
    let output = admin(&["who", "--json"], b"");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["ok"], false);
    assert!(complaint(output).contains("no server is running"));
    let server = Server::spawn(&mut stored(""));
    assert_eq!(printed(&["who"]), "0 connections.\n");
    server.stop();
    assert!(!socket.exists());

    let deep = home().join("x".repeat(110));
    let mut command = Server::command("", "--data-dir");
    let mut server = Server::spawn(command.arg(&deep).stderr(Stdio::piped()));
    assert!(server.until_logged("admin").contains("too long"));
    let _playing = server.game("5");
    let mut command = at_home(PROGRAM);
    let output = command.args(["admin", "who", "--port", "0", "--data-dir"]).arg(deep).output();
    assert!(complaint(output.unwrap()).contains("too long for a socket"));
}

#[test]
fn a_deleted_folder_gets_its_socket_and_its_bans_back() {
    let server = Server::spawn(&mut stored(""));
    printed(&["ban", "192.0.2.7"]);
    fs::rename(home(), home().with_extension("moved")).unwrap();
    eventually("the socket is back", || home().join("rooms-0.sock").exists());
    fs::remove_dir_all(home().with_extension("moved")).unwrap();
    assert_eq!(answer(&["bans"])["bans"][0]["address"], "192.0.2.7");
    drop(server);
    let _server = Server::spawn(&mut stored(""));
    assert_eq!(answer(&["bans"])["bans"][0]["address"], "192.0.2.7");
}

#[cfg(target_os = "linux")]
#[test]
fn it_needs_only_the_servers_own_flags_and_after_an_upgrade_reaches_the_new_server() {
    let (_reserved, address) = reserve_port();
    let start = |motd| {
        let flags = ["--reuse-port", "--listen", &address, "--motd", motd];
        Server::spawn(at_home(PROGRAM).args(flags).stderr(Stdio::null()))
    };
    let motd = || {
        let output = at_home(PROGRAM).args(["admin", "--listen", &address, "motd"]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let mut old = start("Old");
    let _game_and_new_server = (old.game("51"), start("New"));
    assert!(motd().contains("Old"));
    old.signal(Signal::SIGTERM);
    eventually("the new server answers", || motd().contains("New"));
    old.signal(Signal::SIGTERM);
    old.exit_status();
    assert!(motd().contains("New"));
}

#[test]
fn a_class_list_is_read_as_it_was_saved_and_each_action_is_logged_without_keys() {
    let server = Server::spawn(stored("--web-port 0 --members-only").stderr(Stdio::piped()));
    assert!(complaint(admin(&["add"], b"Zo\xeb\n")).contains("not UTF-8"));
    assert!(complaint(admin(&["add"], b" \n")).contains("no names"));
    assert!(complaint(admin(&["add"], b"Ann\nann\n")).contains("nobody was added"));
    let output = admin(&["add", "--json"], "\u{feff}Zoë Ash \r\n\r\n\tann\r\nBob".as_bytes());
    let keys = serde_json::from_slice::<Value>(&output.stdout).unwrap()["keys"].take();
    let key = keys[0]["key"].as_str().unwrap();
    let link = cfg!(feature = "web").then(|| format!("http://{}/#login={key}", server.web[0]));
    assert_eq!(keys[0], json!({"name": "Zoë Ash", "key": key, "link": link}));
    let accounts = answer(&["accounts"])["accounts"].take();
    assert_eq!([0, 1, 2].map(|row| &accounts[row]["name"]), ["ann", "Bob", "Zoë Ash"]);

    let mut zoe = server.log_in(&keys[0]["key"]);
    printed(&["announce", "Good", "luck"]);
    assert_eq!(zoe.next("announcement")["text"], "Good luck");
    printed(&["kick", "ZOË ASH"]);
    assert_eq!(zoe.next("bye")["reason"], "kicked");
    printed(&["motd", r"One\nTwo"]);
    assert_eq!(answer(&["motd"])["lines"], json!([{"greeting": "One"}, {"greeting": "Two"}]));
    drop(zoe);
    let log = server.stop_and_read_log();
    for action in ["Add", "Announce", "Kick", "Motd"] {
        assert!(log.contains(&format!("INFO admin command={action}")), "{log}");
    }
    assert!(!log.contains(key), "{log}");
}

#[test]
fn no_name_moves_a_column_or_becomes_a_formula() {
    let server = Server::spawn(&mut stored(""));
    let keys = answer(&["add", "=1+1", "a,\"b\";@x", "山田\x1b[2J\tאבג"])["keys"].take();
    let mut players = [0, 1].map(|index| server.log_in(&keys[index]["key"]));
    let _wide = server.log_in(&keys[2]["key"]);
    players[0].send("play");
    players[0].next("waiting");
    players[1].send("play");
    play_one_game(&mut players, "14253");

    let csv = printed(&["results"]);
    let (heading, row) = csv.split_once("\r\n").unwrap();
    let columns = "ended,variant,x,o,result,winner,reason,given,x_account,o_account,moves";
    assert_eq!(heading, format!("\u{feff}{columns}"));
    let (ended, rest) = row.split_once(',').unwrap();
    assert!(humantime::parse_rfc3339_weak(ended).is_ok() && !ended.contains(['T', 'Z']), "{ended}");
    assert_eq!(rest, "standard,'=1+1,\"a,\"\"b\"\";'@x\",X,'=1+1,line,0,yes,yes,1 4 2 5 3\r\n");
    assert_eq!(answer(&["results"])["games"][0]["winner"], "=1+1");

    for list in ["who", "accounts"] {
        let table = printed(&[list]);
        let column = table.find("NAME").unwrap();
        let mut names = Vec::from_iter(table.lines().skip(1).take(3).map(|it| &it[column..]));
        names.sort();
        assert_eq!(names, ["=1+1", "a,\"b\";@x", "山田[2J אבג"], "{table}");
    }
}

#[test]
fn members_only_needs_a_store() {
    let (status, error) = failure(Server::command("", "--members-only"));
    assert!(status == 1 && error.contains("--data-dir"), "{error}");
}

#[test]
fn a_banned_address_gets_no_metrics() {
    drop(Server::spawn(&mut stored("")));
    // No command bans loopback, and a test has no other address.
    let ban = r#"UPDATE policy SET policy = '{"networks":{"127.0.0.0/8":{"until":null}}}'"#;
    rusqlite::Connection::open(home().join("rooms-0.sqlite")).unwrap().execute(ban, []).unwrap();
    let server = Server::spawn(&mut stored(""));
    assert!(server.get("/metrics").starts_with("HTTP/1.1 403"));
    printed(&["unban", "127.0.0.0/8"]);
    assert_eq!(server.metric("connections"), 0);
}
