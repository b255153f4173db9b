//! The scripts, units and configuration of the pages on hosting and proxies, moved to free ports
//! on loopback.

use std::{
    fs,
    net::{SocketAddr, TcpStream},
    os::unix::net::UnixDatagram,
    process::{Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{block_in, empty_folder, shell, with_the_program};
use crate::{handover::among_arrivals, store::stored, support::*};

/// The block that has `part` in it, with each of `changes` made.
fn block_with(part: &str, changes: &[(&str, &str)]) -> String {
    let pages = concat!(
        include_str!("../../../docs/hosting.md"),
        include_str!("../../../docs/store.md"),
        include_str!("../../../docs/proxies.md")
    );
    let block = block_in(pages, part);
    changes.iter().fold(block.to_owned(), |block, (from, to)| {
        assert!(block.contains(from), "no {from} in {block}");
        block.replace(from, to)
    })
}

fn connect_once_open(address: &str) -> Client {
    let mut stream = None;
    eventually("the port is open", || {
        stream = TcpStream::connect(address).ok();
        stream.is_some()
    });
    Client::new(stream.unwrap())
}

/// Ends the server that this file names.
struct PidFile(String);

impl Drop for PidFile {
    fn drop(&mut self) {
        if let Ok(pid) = fs::read_to_string(&self.0) {
            let _ = kill(Pid::from_raw(pid.trim().parse().unwrap()), Signal::SIGKILL);
        }
    }
}

#[test]
#[ignore = "needs nohup and grep, and takes seconds"]
fn the_upgrade_script_sends_nobody_away_and_a_failed_start_leaves_the_old_server() {
    let (folder, [(_a, game), (_b, menu), (_c, web)]) =
        (empty_folder("upgrade"), [(); 3].map(|()| reserve_port()));
    let menu_address: SocketAddr = menu.parse().unwrap();
    let run = |part, more_flags| {
        let flags = format!("--listen {game} --menu-port {} {more_flags}", menu_address.port());
        let changes = [("8080", port_of(&web)), ("--public --menu-port 3334", &flags)];
        let script = block_with(part, &changes);
        with_the_program(&format!("cd '{folder}'\n{script}"))
    };
    let _server = PidFile(format!("{folder}/tictactoe.pid"));
    run(">tictactoe.pid", "--motd first");
    let mut resting = connect_once_open(&menu);
    let sent_away = among_arrivals(menu_address, |more_games| {
        more_games();
        assert!(run("new.pid", "--turn-timeout broken").contains("not a time"));
        assert!(run("new.pid", "--misspelt").contains("unexpected argument '--misspelt'"));
        more_games();
        run("new.pid", "--motd second");
        assert!(resting.rest().contains("The server is stopping"));
        more_games();
    });
    assert_eq!(sent_away, 0);
    Client::connect(menu_address).until("* second");
}

#[test]
#[ignore = "needs a shell"]
fn a_backup_of_a_running_server_is_restored_after_a_stop_or_a_kill() {
    let folder = empty_folder("backup");
    let run = |part| {
        let store = format!("TICTACTOE_PORT=0 TICTACTOE_DATA_DIR='{}'", home().display());
        with_the_program(&format!("cd '{folder}'; export {store}\n{}", block_with(part, &[])))
    };
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let server = Server::spawn(&mut stored(""));
        let ([mut x, mut o], [key, _]) = server.invitation("standard", &[5, 1]);
        server.until_saved();
        run("tictactoe backup");
        x.send("9");
        o.until("[5,1,9]");
        server.until_saved();
        server.signal(signal);
        run("tictactoe restore");
        assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), serde_json::json!([5, 1]));
    }
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_start_on_a_full_disk_says_so() {
    let folder = empty_folder("full");
    let script = format!(
        "mount -t tmpfs -o size=4k none {folder}; echo >{folder}/filler
         exec {PROGRAM} --listen 127.0.0.1:0 --data-dir {folder}"
    );
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-ec", &script]);
    let (status, error) = failure(command);
    assert!(
        status == 1 && error.contains("No space left") && error.contains("make space"),
        "{error}"
    );
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn admin_finds_the_service_on_any_port_and_says_when_it_has_no_permission() {
    let (_reserved, address) = reserve_port();
    let script = format!(
        "mount -t tmpfs none /var/lib
         STATE_DIRECTORY=/var/lib/tictactoe tictactoe --listen {address} >/var/lib/log 2>&1 &
         trap \"kill $!\" EXIT
         until [ -S /var/lib/tictactoe/*.sock ]; do kill -0 $!; done
         tictactoe admin who
         chmod 0 /var/lib/tictactoe
         unshare --map-user=1000 tictactoe admin who 2>&1 || echo status $?"
    );
    let output = with_the_program(&format!("unshare --map-root-user --mount sh -ec '{script}'"));
    assert!(output.starts_with("0 connections.\ntictactoe: no permission to open"), "{output}");
    assert!(output.ends_with("use sudo, or the server's own user\nstatus 1\n"), "{output}");
}

#[test]
#[ignore = "needs strace"]
fn a_sync_that_fails_is_tried_again() {
    drop(Server::spawn(&mut stored("")));
    let mut command = Command::new("strace");
    command.args(["-D", "-f", "-o", "/dev/null", "-e", "inject=fsync:error=EIO:when=1"]);
    command.arg(PROGRAM).args(stored("").get_args()).stderr(Stdio::null());
    let server = Server::spawn(&mut command);
    let (_players, [key, _]) = server.invitation("standard", &[5, 1]);
    server.until_saved();
    assert_eq!(server.metric("store_errors_total"), 1);
    drop(server);
    assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), serde_json::json!([5, 1]));
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_units_and_not_the_service_alone() {
    // The check looks for the program, which is not installed here.
    let service = include_str!("../../../docs/tictactoe.service")
        .replace("/usr/local/bin/tictactoe", PROGRAM);
    let folder = empty_folder("units");
    fs::write(format!("{folder}/tictactoe.service"), service).unwrap();
    let alone = shell(&format!("! systemd-analyze verify '{folder}'/* 2>&1"), "");
    assert!(alone.contains("tictactoe.socket not found"), "{alone}");
    fs::copy("docs/tictactoe.socket", format!("{folder}/tictactoe.socket")).unwrap();
    // An unknown setting is only a warning, so the output counts as well as the status.
    let output = shell(&format!("systemd-analyze verify '{folder}'/* 2>&1"), "");
    assert!(!output.contains("tictactoe"), "{output}");
}

#[test]
#[ignore = "needs strace"]
fn the_service_can_open_no_port_of_its_own_and_says_what_to_do() {
    let service = include_str!("../../../docs/tictactoe.service");
    assert!(service.contains("\nRestrictAddressFamilies=AF_UNIX\n"));
    // The error that systemd's filter gives.
    let mut command = Command::new("strace");
    command.args(["-D", "-o", "/dev/null", "-e", "inject=socket:error=EAFNOSUPPORT", PROGRAM]);
    let (status, error) = failure(command);
    assert!(status == 1 && error.contains("list the port in the socket unit"), "{error}");
}

#[test]
#[ignore = "needs systemd-socket-activate"]
fn socket_activation_serves_each_port_and_readiness_is_reported() {
    let [(_a, game), (_b, menu), (_c, metrics), (_d, web)] = [(); 4].map(|()| reserve_port());
    // The path of a Unix socket has to be short.
    let path = std::env::temp_dir().join(format!("tictactoe-{}.notify", std::process::id()));
    let manager = UnixDatagram::bind(&path).unwrap();
    manager.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut command = at_home("systemd-socket-activate");
    command.args(["-l", &metrics, "-l", &menu, "-l", &web, "-l", &game]);
    command.args(["-E", "NOTIFY_SOCKET", "-E", "STATE_DIRECTORY", PROGRAM, "--metrics", &metrics]);
    command.args(["--menu-port", port_of(&menu), "--web-port", port_of(&web)]);
    let server = Server::new(command.env("NOTIFY_SOCKET", &path).stderr(Stdio::null()));

    // The first visitor starts the server.
    let (mut x, server) = (connect_once_open(&game), server.ready());
    let mut news = [0; 64];
    let length = manager.recv(&mut news).unwrap();
    fs::remove_file(path).unwrap();
    assert_eq!(&news[..length], b"READY=1\n");
    assert_eq!(server.addresses, [game, menu].map(|it| it.parse().unwrap()));

    let mut o = Client::connect(server.addresses[1]);
    o.until("Type one of these");
    x.send("1\n2\n3");
    x.until("3 in all");
    o.send("play\n4\n5");
    x.until(X_WINS);
    assert_eq!(server.metric("connections"), 2);
    assert!(get(web.parse().unwrap(), "/").contains("<!doctype html>"));
}

#[test]
#[ignore = "needs haproxy and openssl"]
fn a_game_is_played_through_haproxy_with_tls_and_its_checks_are_no_players() {
    let (folder, (_port, front)) = (empty_folder("haproxy"), reserve_port());
    let flags = block_with("--proxy-from", &[("tictactoe", "")]);
    let mut command = Server::command("", &flags);
    let server = Server::spawn(command.env("RUST_LOG", "debug").stderr(Stdio::piped()));
    let certificate =
        "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
    shell(
        &format!("cd '{folder}'; openssl req {certificate} -keyout key >crt; cat crt key >pem"),
        "",
    );
    let (back, pem) = (server.addresses[0].to_string(), format!("{folder}/pem"));
    let changes = [
        ("127.0.0.1:3333", &*back),
        (":3443", &front),
        ("/etc/haproxy/tictactoe.pem", &pem),
        ("    server game", "    bind unix@game\n    server game"),
        // Changing user needs root. The socket is how this test knows that a check has passed.
        ("user haproxy\n    group haproxy", "stats socket unix@stats"),
    ];
    fs::write(format!("{folder}/cfg"), block_with("send-proxy", &changes)).unwrap();
    let mut haproxy = Command::new("haproxy");
    let _haproxy = Server::new(haproxy.args(["-db", "-f", "cfg"]).current_dir(&folder));
    let states = format!("cd '{folder}'; echo show stat | nc.openbsd -U stats || true");
    eventually("a check has passed", || shell(&states, "").contains("L4OK"));

    let play = |source: &str, lines: &str| {
        let aim = format!("localhost -CAfile '{folder}/crt' -bind {source}:0 {front}");
        shell(&block_with("s_client", &[("YOUR-HOST YOUR-HOST:3443", &aim)]), lines)
    };
    std::thread::scope(|scope| {
        let x = scope.spawn(|| play("127.0.0.2", "1\n2\n3\nquit\n"));
        eventually("X has connected", || server.metric("connections") == 1);
        assert!(play("127.0.0.3", "4\n5\nquit\n").contains(X_WINS));
        assert!(x.join().unwrap().contains(X_WINS));
    });
    let local = shell(&format!("cd '{folder}'; nc.openbsd -U game"), "bot hard\n1\n2\n4\nquit\n");
    assert!(local.contains("Type one of these") && local.contains(O_WINS), "{local}");
    assert_eq!(server.metric("refusals_total{reason=\"proxy_header\"}"), 0);
    let log = server.stop_and_read_log();
    let guests = Vec::from_iter(log.lines().filter_map(|it| Some(it.split_once(" connected ")?.1)));
    assert_eq!(guests[..2], ["guest=1 address=127.0.0.2", "guest=2 address=127.0.0.3"]);
    assert_eq!(guests[2..], ["guest=3 address=127.0.0.1"]);
}
