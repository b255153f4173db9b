//! SIGHUP.

use std::process::Stdio;

use nix::{pty::openpty, sys::signal::Signal};

use crate::support::*;

#[test]
fn with_its_log_on_a_terminal_the_server_stops_gently_however_many_hangups_come() {
    let terminal = openpty(None, None).unwrap();
    let mut server = Server::spawn(Server::command("", "").stderr(terminal.slave));
    let (mut x, mut o) = server.game("1425");
    drop(terminal.master);
    server.signal(Signal::SIGHUP);
    x.until("30s to finish");
    server.while_frozen(|| server.signal(Signal::SIGHUP));
    // A signal that is ignored shows nothing to wait for. These give it time to do harm.
    for _ in 0..100 {
        x.send("cancel");
        x.until("Nothing is queued");
    }
    x.send("3");
    assert!(x.rest().contains(X_WINS) && o.rest().contains(X_WINS));
    drop((x, o));
    assert!(server.exit_status().success());
}

#[test]
fn any_other_server_carries_on() {
    let server = Server::spawn(Server::command("", "").stderr(Stdio::piped()));
    let (mut x, mut o) = server.game("1425");
    server.while_frozen(|| server.signal(Signal::SIGHUP));
    x.send("3");
    assert!(!o.until(X_WINS).contains("stopping"));
    drop((x, o, server.waiting()));
    assert_eq!(server.stop_and_read_log().matches("stopping").count(), 1);
}
