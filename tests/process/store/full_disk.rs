//! A disk that takes no more. A limit on the size of files stands in for it, which needs no root.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use nix::sys::signal::Signal;
use rlimit::{INFINITY, Resource, prlimit};
use serde_json::json;

use super::stored;
use crate::support::*;

fn limit_files(server: &Server, bytes: u64) {
    prlimit(server.child.id() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
}

#[test]
fn a_full_disk_stops_no_game_is_reported_and_saving_resumes_by_itself() {
    let mut server = Server::spawn(stored("").stderr(Stdio::piped()));
    let ([mut x, mut o], [key, _]) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    limit_files(&server, 0);
    x.send("2");
    o.until("not_saved");
    o.send("5");
    x.until("[1,4,2,5]");
    let (_later, [later_key, _]) = server.invitation("standard", &[9]);
    assert!(server.metric("store_errors_total") > 0 && server.metric("rooms_unsaved") >= 2);

    limit_files(&server, INFINITY);
    o.until("being saved again");
    server.until_saved();
    let mut log = BufReader::new(server.child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for line in ["ERROR cannot save rooms", "INFO rooms are being saved again"] {
        assert!(log.next().unwrap().contains(line));
    }
    server.signal(Signal::SIGKILL);
    let next = Server::spawn(&mut stored(""));
    assert_eq!([next.moves_of(&key), next.moves_of(&later_key)], [json!([1, 4, 2, 5]), json!([9])]);
}

#[test]
fn a_stop_that_cannot_save_exits_with_1_and_leaves_the_last_commit() {
    let mut server = Server::spawn(&mut stored("--shutdown-grace 0"));
    let ([mut x, mut o], [key, _]) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    limit_files(&server, 0);
    x.send("2");
    o.until("[1,4,2]");
    server.signal(Signal::SIGTERM);
    assert!(x.rest().contains("its latest moves may be lost"));
    drop((x, o));
    assert_eq!(server.exit_status().code(), Some(1));
    assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), json!([1, 4]));
}
