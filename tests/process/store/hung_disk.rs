//! A disk that does not answer. A named pipe in place of the lock file stands in for it: opening
//! that blocks the store's thread until the pipe has a reader.

use std::{
    fs::{self, File},
    process::Stdio,
};

use nix::{
    sys::{signal::Signal, stat::Mode},
    unistd::mkfifo,
};
use serde_json::json;

use super::stored;
use crate::support::*;

fn hang() {
    mkfifo(&home().join("pipe"), Mode::S_IRWXU).unwrap();
    fs::rename(home().join("pipe"), home().join("rooms-0.lock")).unwrap();
}

#[test]
fn a_disk_that_hangs_stops_no_game_and_is_reported_until_it_answers() {
    let mut server = Server::spawn(stored("").stderr(Stdio::piped()));
    let ([mut x, mut o], [key, _]) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    hang();
    x.send("2");
    o.until("\"saved\":false");
    server.until_logged("the disk hangs");
    o.send("5");
    x.until("[1,4,2,5]");
    let _reader = File::open(home().join("rooms-0.lock")).unwrap();
    o.until("\"saved\":true");
    server.until_saved();
    drop(server);
    assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), json!([1, 4, 2, 5]));
}

#[test]
fn a_stop_tells_the_truth_and_a_second_signal_ends_the_process() {
    let mut server = Server::spawn(stored("").stderr(Stdio::piped()));
    let ([mut x, mut o], _) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    hang();
    x.send("resign");
    o.until("resigned");
    server.signal(Signal::SIGTERM);
    assert!(x.rest().contains("its latest moves may be lost"));
    drop((x, o));
    server.until_logged("a second signal ends the server");
    server.signal(Signal::SIGTERM);
    assert_eq!(server.exit_status().code(), Some(1));
    server.until_logged("the disk does not answer");
}

#[test]
fn a_second_signal_in_the_grace_ends_the_process() {
    let mut server = Server::spawn(&mut stored(""));
    let ([mut x, o], _) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    hang();
    x.send("2");
    x.until("not_saved");
    server.signal(Signal::SIGTERM);
    x.until("30s to finish");
    server.signal(Signal::SIGTERM);
    assert!(x.rest().contains("its latest moves may be lost"));
    drop((x, o));
    assert_eq!(server.exit_status().code(), Some(1));
}
