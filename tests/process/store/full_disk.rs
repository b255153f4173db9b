//! A disk that takes no more. A limit on the size of files stands in for it, which needs no root.

use std::process::Stdio;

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
    server.until_logged("ERROR cannot save rooms");
    server.until_logged("INFO rooms are being saved again");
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

#[test]
fn a_start_that_cannot_write_names_the_cause_with_or_without_a_file() {
    for has_file in [false, true] {
        let keys = has_file.then(|| Server::spawn(&mut stored("")).saved_rooms(1));
        let mut command = Server::command("-f 0", "--data-dir");
        command.arg(home());
        let (status, error) = failure(command);
        assert!(status == 1 && error.contains("File too large"), "{error}");
        assert!(error.contains("raise the limit") && !error.contains("let this user"), "{error}");
        keys.inspect(|keys| Server::spawn(&mut stored("")).has_rooms(keys));
    }
}

#[test]
fn a_player_who_chats_or_quits_while_saving_fails_is_promised_nothing() {
    let server = Server::spawn(&mut stored(""));
    let ([mut x, o], _) = server.invitation("standard", &[1, 4]);
    server.until_saved();
    limit_files(&server, 0);
    drop(o);
    x.send("2");
    x.until("not_saved");
    x.send("say there?\nquit");
    let text = x.rest();
    assert!(text.contains("may miss that") && text.contains("a restart may lose"), "{text}");
    assert!(!text.contains("will see that") && !text.contains("seat is kept"), "{text}");
}

#[test]
fn a_deleted_file_that_cannot_be_written_again_is_reported_until_it_can() {
    let mut server = Server::spawn(stored("").stderr(Stdio::piped()));
    let ([mut x, _o], [key, _]) = server.invitation("standard", &[5, 1]);
    server.until_saved();
    limit_files(&server, 0);
    std::fs::remove_file(server.store.as_ref().unwrap()).unwrap();
    x.until("not_saved");
    server.until_logged("cannot save rooms");
    limit_files(&server, INFINITY);
    x.until("being saved again");
    drop(server);
    Server::spawn(&mut stored("")).has_rooms(&[key]);
}
