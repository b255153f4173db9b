//! Handing the rooms from one server to the next.

use std::{
    fs,
    process::{Command, Stdio},
};

use nix::sys::signal::Signal;
use rusqlite::Connection;
use serde_json::json;

use super::stored;
use crate::support::*;

fn sharing(game: &str, menu: &str) -> Command {
    let mut command = at_home(PROGRAM);
    command.args(["--reuse-port", "--listen", game, "--menu-port", port_of(menu)]);
    command.args(["--style", "json", "--max-per-ip", "0"]).stderr(Stdio::null());
    command
}

#[test]
fn an_upgrade_hands_over_200_games_with_the_moves_made_after_the_new_server_started() {
    let [(_a, game), (_b, menu)] = [(); 2].map(|()| reserve_port());
    let mut old = Server::spawn(&mut sharing(&game, &menu));
    let mut games = Vec::from_iter((0..200).map(|_| old.invitation("ultimate", &[53, 35])));
    let new = Server::spawn(&mut sharing(&game, &menu));
    let mut early = Client::connect(new.addresses[1]);
    early.send(&format!("back {}", games[0].1[1]));
    for ([x, o], _) in &mut games {
        x.send("51");
        o.until("[53,35,51]");
    }
    old.signal(Signal::SIGTERM);
    assert_eq!(early.next("snapshot")["moves"], json!([53, 35, 51]));
    for ([mut x, _], [key, _]) in games {
        assert!(x.rest().contains(&format!("is saved. Once the server is back, type: back {key}")));
        assert_eq!(new.moves_of(&key), json!([53, 35, 51]));
    }
    assert!(old.exit_status().success());
}

#[test]
fn a_new_server_takes_the_rooms_of_an_old_one_that_is_killed() {
    let [(_a, game), (_b, menu)] = [(); 2].map(|()| reserve_port());
    let old = Server::spawn(sharing(&game, &menu).args(["--metrics", "127.0.0.1:0"]));
    let (_players, [key, _]) = old.invitation("standard", &[5, 1]);
    old.until_saved();
    let new = Server::spawn(&mut sharing(&game, &menu));
    drop(old);
    assert_eq!(new.moves_of(&key), json!([5, 1]));
}

#[test]
fn a_new_server_that_could_not_read_the_file_does_not_start_and_the_old_one_saves_on() {
    let [(_a, game), (_b, menu)] = [(); 2].map(|()| reserve_port());
    let old = Server::spawn(&mut sharing(&game, &menu));
    let ([mut x, mut o], [key, _]) = old.invitation("standard", &[5, 1]);
    let file = Connection::open(old.store.as_ref().unwrap()).unwrap();
    file.execute_batch("PRAGMA user_version = 99").unwrap();
    let (status, error) = failure(sharing(&game, &menu));
    assert!(status == 1 && error.contains("later release"), "{error}");
    file.execute_batch("PRAGMA user_version = 4").unwrap();
    x.send("9");
    o.until("[5,1,9]");
    drop((x, o));
    old.stop();
    assert_eq!(Server::spawn(&mut sharing(&game, &menu)).moves_of(&key), json!([5, 1, 9]));
}

/// The first server, with a game in which X is to move, the key to it, and the command for the next.
fn running() -> (Server, [Client; 2], String, impl Fn() -> Command) {
    let [(a, game), (b, menu)] = [(); 2].map(|()| reserve_port());
    let command = move || {
        let _reserved = (&a, &b);
        sharing(&game, &menu)
    };
    let first = Server::spawn(&mut command());
    let (players, [key, _]) = first.invitation("standard", &[5, 1]);
    (first, players, key, command)
}

#[test]
#[ignore = "takes 15 seconds"]
fn a_second_server_gives_up_on_a_first_that_does_not_stop() {
    let (first, [mut x, mut o], key, command) = running();
    let mut second = Server::spawn(command().stderr(Stdio::piped()));
    let mut newcomer = first.connect();
    x.send("9");
    o.until("[5,1,9]");
    assert!(newcomer.rest().contains("Please connect again"));
    drop(newcomer);
    assert_eq!(second.exit_status().code(), Some(1));
    let error = second.until_logged("tictactoe: ");
    assert!(error.contains("another server is running") && error.contains("15 seconds"), "{error}");
    assert_eq!(first.moves_of(&key), json!([5, 1, 9]));
}

#[test]
fn a_server_that_is_stopped_while_it_waits_sends_its_newcomers_back_to_the_first() {
    let (first, _players, key, command) = running();
    let mut second = Server::spawn(command().stderr(Stdio::piped()));
    second.until_logged("waiting for the running server");
    let mut newcomer = first.connect();
    second.signal(Signal::SIGTERM);
    assert!(newcomer.rest().contains("Please connect again"));
    assert_eq!(first.moves_of(&key), json!([5, 1]));
    drop(newcomer);
    assert!(second.exit_status().success());
}

#[test]
fn of_three_servers_the_one_that_gets_the_rooms_gets_the_connections() {
    let (first, players, key, command) = running();
    let second = Server::spawn(&mut command());
    let (status, error) = failure(command());
    assert!(status == 1 && error.contains("another server is waiting"), "{error}");
    drop(players);
    first.stop();
    (0..20).for_each(|_| assert_eq!(second.moves_of(&key), json!([5, 1])));
}

#[test]
fn a_store_keeps_its_one_owner_when_the_lock_file_or_every_file_is_deleted() {
    let first = Server::spawn(&mut stored(""));
    let keys = first.saved_rooms(2);
    // While frozen, the owner cannot make its lock file again.
    first.while_frozen(|| {
        fs::read_dir(home()).unwrap().for_each(|it| fs::remove_file(it.unwrap().path()).unwrap());
        let (status, error) = failure(stored(""));
        assert!(status == 1 && error.contains("locked"), "{error}");
    });
    let is_locked =
        || fs::File::open(home().join("rooms-0.lock")).is_ok_and(|it| it.try_lock().is_err());
    eventually("the file is back", || home().join("rooms-0.sqlite").exists());
    assert!(is_locked());
    first.stop();
    Server::spawn(&mut stored("")).has_rooms(&keys);
}
