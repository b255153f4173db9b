//! The store of the real program: where it is, what hosts do to its file, kills, upgrades and
//! backups.

mod backups;
mod files;
mod kills;
mod location;
mod refusals;

// These send signals, and count on Linux's way of sharing a port and of limiting a process.
#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(target_os = "linux")]
mod hung_disk;
#[cfg(target_os = "linux")]
mod upgrades;

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::support::*;

/// A server on free ports with a store in [`home`], whose clients speak JSON.
pub fn stored(flags: &str) -> Command {
    let mut command = Server::command("", &format!("--menu-port 0 --style json {flags}"));
    command.arg("--data-dir").arg(home()).stderr(Stdio::null());
    command
}

/// Every file in [`home`] with its bytes, except SQLite's index to a WAL, which holds no data.
fn files() -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(home()).unwrap().map(|it| it.unwrap().path());
    let paths = paths.filter(|it| it.extension().is_none_or(|it| it != "sqlite-shm"));
    paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
}

/// Puts the store that version 1 left at a kill in [`home`], and returns O's key to its game.
pub fn copy_killed_version_1(name: &str) -> &'static str {
    for suffix in ["", "-wal"] {
        let from = format!("tests/stores/version-1-killed.sqlite{suffix}");
        fs::write(home().join(format!("{name}{suffix}")), fs::read(from).unwrap()).unwrap();
    }
    "eh16a-k0ymd-n22wk"
}

impl Server {
    /// Makes and saves `count` invitations with the moves 5 and 1, and returns X's key to each.
    pub fn saved_rooms(&self, count: usize) -> Vec<String> {
        let keys = (0..count).map(|_| self.invitation("standard", &[5, 1]).1[0].clone()).collect();
        self.until_saved();
        keys
    }

    pub fn has_rooms(&self, keys: &[String]) {
        keys.iter().for_each(|key| assert_eq!(self.moves_of(key), serde_json::json!([5, 1])));
        assert_eq!(self.metric("rooms_stored"), keys.len() as u64);
    }

    /// A client of the menu port who has typed `lines`, and the first snapshot that it is sent.
    pub fn visit(&self, lines: &str) -> (Client, Value) {
        let mut client = Client::connect(self.addresses[1]);
        client.send(lines);
        let snapshot = client.next("snapshot");
        (client, snapshot)
    }

    /// X and O of a new invitation, who have made the `moves` between them, and their keys.
    pub fn invitation(&self, variant: &str, moves: &[u8]) -> ([Client; 2], [String; 2]) {
        let (x, first) = self.visit(&format!("variant {variant}\nroom"));
        let room = first["room"].as_str().unwrap();
        let (o, second) = self.visit(&format!("variant {variant}\nroom {room}"));
        let mut players = [x, o];
        for (ply, chosen) in moves.iter().enumerate() {
            players[ply % 2].send(&chosen.to_string());
            players[1 - ply % 2].until(format!("{:?}", &moves[..=ply]).replace(' ', ""));
        }
        (players, [first, second].map(|it| it["key"].as_str().unwrap().to_owned()))
    }

    pub fn moves_of(&self, key: &str) -> Value {
        self.visit(&format!("back {key}")).1["moves"].take()
    }

    /// Waits until all that has been answered so far is on disk.
    pub fn until_saved(&self) {
        eventually("the rooms are saved", || self.metric("rooms_unsaved") == 0);
    }
}
