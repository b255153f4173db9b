//! The store of the real program: where it is, files that it refuses, kills and upgrades.

mod kills;
mod location;
mod refusals;

// These send signals, and count on Linux's way of sharing a port and of limiting a process.
#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(target_os = "linux")]
mod upgrades;

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::*;

/// A server on free ports with a store in [`home`], whose clients speak JSON.
pub fn stored(flags: &str) -> Command {
    let mut command = Server::command("", &format!("--menu-port 0 --style json {flags}"));
    command.arg("--data-dir").arg(home()).stderr(Stdio::null());
    command
}

impl Server {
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
