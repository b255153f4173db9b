//! Handing the rooms from one server to the next.

use std::process::{Command, Stdio};

use nix::sys::signal::Signal;
use rusqlite::Connection;
use serde_json::json;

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
    early.until("rooms_loading");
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
    let mut old = Server::spawn(&mut sharing(&game, &menu));
    let ([mut x, mut o], [key, _]) = old.invitation("standard", &[5, 1]);
    let file = Connection::open(old.store.as_ref().unwrap()).unwrap();
    file.execute_batch("PRAGMA user_version = 2").unwrap();
    let (status, error) = failure(sharing(&game, &menu));
    assert!(status == 1 && error.contains("later release"), "{error}");
    file.execute_batch("PRAGMA user_version = 1").unwrap();
    x.send("9");
    o.until("[5,1,9]");
    drop((x, o));
    old.signal(Signal::SIGTERM);
    assert!(old.exit_status().success());
    assert_eq!(Server::spawn(&mut sharing(&game, &menu)).moves_of(&key), json!([5, 1, 9]));
}
