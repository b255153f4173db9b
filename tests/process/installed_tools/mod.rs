//! Tests that need other programs. `.ci/run` installs them and runs these.

mod club_page;
mod container;
mod hosting_page;
mod scripting_page;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use rexpect::session::{PtySession, spawn_command};

use crate::{
    store::{copy_killed_version_1, stored},
    support::*,
};

/// Runs a shell script that must succeed, and returns its output.
fn shell(script: &str, input: &str) -> String {
    let mut command = assert_cmd::Command::new("sh");
    let result =
        command.args(["-ec", script]).write_stdin(input).timeout(PATIENCE).assert().success();
    String::from_utf8(result.get_output().stdout.clone()).unwrap()
}

/// Like [`shell`], with `tictactoe` on the path.
fn with_the_program(script: &str) -> String {
    let folder = Path::new(PROGRAM).parent().unwrap().display();
    let home = home().display().to_string();
    shell(
        &format!(
            "export PATH='{folder}':$PATH XDG_STATE_HOME='{home}/.local/state' HOME='{home}'; unset STATE_DIRECTORY\n{script}"
        ),
        "",
    )
}

/// The first block of code on `page` that has `part` in it.
fn block_in(page: &'static str, part: &str) -> &'static str {
    let mut blocks = page.split("```").skip(1).step_by(2);
    blocks.find(|block| block.contains(part)).unwrap().split_once('\n').unwrap().1
}

fn empty_folder(name: &str) -> String {
    let folder = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    folder
}

fn telnet(server: &Server) -> PtySession {
    let mut command = Command::new("inetutils-telnet");
    command.args(["127.0.0.1", &server.port().to_string()]);
    spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap()
}

#[test]
#[ignore = "needs netcat-openbsd"]
fn two_piped_netcats_finish_a_game() {
    let server = Server::start("");
    let nc = |moves| shell(&format!("nc.openbsd -N 127.0.0.1 {}", server.port()), moves);
    std::thread::scope(|scope| {
        let x = scope.spawn(|| nc("1\n2\n3\n"));
        eventually("X has connected", || server.metric("connections") == 1);
        assert!(nc("4\n5\n").contains(X_WINS));
        assert!(x.join().unwrap().contains(X_WINS));
    });
}

#[test]
#[ignore = "needs inetutils-telnet"]
fn two_telnets_finish_a_game_and_leave_with_ctrl_c_and_ctrl_d() {
    let server = Server::start("");
    let mut x = telnet(&server);
    x.exp_string("Waiting for an opponent").unwrap();
    let mut players = [x, telnet(&server)];
    for (ply, position) in ["1", "4", "2", "5", "3"].into_iter().enumerate() {
        players[ply % 2].exp_string(PROMPT).unwrap();
        players[ply % 2].send_line(position).unwrap();
    }
    for (player, key) in players.iter_mut().zip(['c', 'd']) {
        player.exp_string(X_WINS).unwrap();
        player.exp_string("or quit.").unwrap();
        player.send_control(key).unwrap();
        player.exp_string("* Goodbye!").unwrap();
        player.exp_string("Connection closed by foreign host").unwrap();
    }
}

#[test]
#[ignore = "needs promtool, from Debian's prometheus"]
fn promtool_accepts_the_metrics_page() {
    let server = Server::start("");
    let _game = server.game("5");
    let response = server.get("/metrics");
    let page = response.split_once("\r\n\r\n").unwrap().1;
    assert!(page.contains("\ntictactoe_games_active 1\n"));
    shell("promtool check metrics", page);
}

#[test]
#[ignore = "needs strace"]
fn an_error_of_accept_costs_no_visitor_and_is_logged_only_if_it_is_not_about_one() {
    let passing =
        "ENETDOWN EPROTO ENOPROTOOPT EHOSTDOWN ENONET EHOSTUNREACH EOPNOTSUPP ENETUNREACH";
    let errors =
        passing.split(' ').map(|it| (it, false)).chain([("EPERM", true), ("ENOBUFS", true)]);
    for (error, is_logged) in errors {
        // With -D the server is our own child, and the tracer ends with it.
        let mut command = Command::new("strace");
        command.args([
            "-D",
            "-o",
            "/dev/null",
            "-e",
            &format!("inject=accept4:error={error}:when=1"),
        ]);
        command.args([PROGRAM, "--port", "0"]).env_remove("RUST_LOG").stderr(Stdio::piped());
        let server = Server::spawn(&mut command);
        drop(server.waiting());
        assert_eq!(server.stop_and_read_log().contains("cannot accept"), is_logged, "{error}");
    }
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_store_with_any_part_read_only_stops_the_start_and_works_once_that_is_mended() {
    // Root may write to anything, so the server runs as another user.
    let unprivileged = || {
        let mut command = Command::new("unshare");
        command.args(["--map-user=65534", PROGRAM]).args(stored("").get_args());
        command
    };
    copy_killed_version_1("rooms-0.sqlite");
    for path in ["rooms-0.sqlite-wal", "rooms-0.sqlite", ""].map(|it| home().join(it)) {
        shell(&format!("chmod u-w '{}'", path.display()), "");
        let (status, error) = failure(unprivileged());
        assert!(status == 1 && error.contains("cannot be written"), "{path:?}: {error}");
        assert!(error.contains("let this user write there"), "{path:?}: {error}");
        shell(&format!("chmod u+w '{}'", path.display()), "");
        Server::spawn(unprivileged().stderr(Stdio::null())).saved_rooms(1);
    }
    assert_eq!(Server::spawn(&mut unprivileged()).metric("rooms_stored"), 2 + 3);
}
