//! Stores that stop the start.

use std::{
    fs,
    io::BufRead,
    path::{Path, PathBuf},
    process::Stdio,
};

use rusqlite::{Connection, config::DbConfig};
use serde_json::json;

use super::{copy_killed_version_1, files, stored};
use crate::support::*;

fn is_refused(path: &Path, flags: &str, parts: &[&str]) {
    let before = files();
    let (status, error) = failure(stored(flags));
    assert!(status == 1 && error.lines().count() == 1, "{error}");
    for part in parts.iter().chain([&path.to_str().unwrap(), &"change --data-dir"]) {
        assert!(error.contains(part), "no {part:?} in {error}");
    }
    assert!(files() == before, "a refused store has changed");
}

/// A store with some rooms, whose server has been killed.
fn killed_store() -> (PathBuf, String) {
    let server = Server::spawn(&mut stored(""));
    let mut keys = Vec::from_iter((0..12).flat_map(|_| server.invitation("standard", &[5, 1]).1));
    server.until_saved();
    (server.store.clone().unwrap(), keys.remove(0))
}

#[test]
fn a_damaged_file_is_named_and_left_as_it_is() {
    let (path, key) = killed_store();
    Connection::open(&path).unwrap().execute_batch("VACUUM").unwrap();
    let whole = fs::read(&path).unwrap();
    let overwritten = |from: usize| [&whole[..from], &[0x55; 1024], &whole[from + 1024..]].concat();
    let cut_short = whole[..whole.len() / 2].to_vec();
    for bytes in [b"rooms".to_vec(), Vec::new(), cut_short, overwritten(0), overwritten(4096)] {
        fs::write(&path, bytes).unwrap();
        is_refused(&path, "", &["is damaged", "restore a backup"]);
    }
    fs::remove_file(&path).unwrap();
    for version in [0, 1, 7] {
        let notes =
            format!("CREATE TABLE IF NOT EXISTS notes (text); PRAGMA user_version = {version}");
        Connection::open(&path).unwrap().execute_batch(&notes).unwrap();
        is_refused(&path, "", &["not a store of rooms", "another program's database"]);
    }
    fs::write(&path, whole).unwrap();
    assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), json!([5, 1]));
}

#[test]
fn a_file_of_a_later_version_is_left_as_it_is_and_so_is_its_log() {
    copy_killed_version_1("rooms-0.sqlite");
    let path = home().join("rooms-0.sqlite");
    fs::write(path.with_extension("lock"), "").unwrap();
    let later = Connection::open(&path).unwrap();
    later.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    later.execute_batch("PRAGMA user_version = 99").unwrap();
    drop(later);
    assert!(!files()[&path.with_extension("sqlite-wal")].is_empty());
    is_refused(&path, "", &["later release", "version 99", "run that release"]);
}

#[test]
fn a_file_that_is_moved_away_leaves_nothing_behind_in_the_next() {
    copy_killed_version_1("rooms-0.sqlite");
    fs::rename(home().join("rooms-0.sqlite"), home().join("away.old")).unwrap();
    assert_eq!(Server::spawn(&mut stored("")).metric("rooms_stored"), 0);
}

#[test]
fn a_named_folder_that_cannot_be_written_stops_the_start() {
    let file = home().join("notes.txt");
    fs::write(&file, "").unwrap();
    let mut command = Server::command("", "");
    command.env("TICTACTOE_DATA_DIR", file.join("rooms"));
    let (status, error) = failure(command);
    let parts = [file.to_str().unwrap(), "cannot be written", "change TICTACTOE_DATA_DIR"];
    assert!(status == 1 && parts.iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn of_servers_that_race_for_the_lock_one_starts_and_the_others_say_why_not() {
    let racers = [(); 4].map(|()| Server::new(stored("").stderr(Stdio::piped())));
    let (mut winners, mut losers) = (Vec::new(), Vec::new());
    for mut server in racers {
        let has_printed = !server.stdout.fill_buf().unwrap().is_empty();
        if has_printed { &mut winners } else { &mut losers }.push(server);
    }
    assert_eq!(winners.len(), 1);
    for mut loser in losers {
        assert_eq!(loser.exit_status().code(), Some(1));
        let error = std::io::read_to_string(loser.child.stderr.take().unwrap()).unwrap();
        assert!(error.contains("rooms-0.sqlite") && error.contains("--reuse-port"), "{error}");
    }
    let winner = winners.remove(0).ready();
    let (_players, [key, _]) = winner.invitation("standard", &[5, 1]);
    winner.until_saved();
    is_refused(winner.store.as_ref().unwrap(), "", &["locked"]);
    drop(winner);
    assert_eq!(Server::spawn(&mut stored("")).moves_of(&key), json!([5, 1]));
}
