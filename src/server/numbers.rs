//! The numbers that a server gives to its games and players.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::room::Room;
use crate::{
    game::Mark,
    protocol::{GameNumber, Name, PlayerId},
};

pub struct Numbers {
    /// A random number, by which a client can tell that the server has restarted.
    pub instance: u64,
    games: AtomicU64,
    players: AtomicU64,
}

impl Numbers {
    pub fn new() -> Numbers {
        Numbers { instance: fastrand::u64(..), games: 0.into(), players: 0.into() }
    }

    pub fn next_game(&self) -> GameNumber {
        self.games.fetch_add(1, Relaxed) + 1
    }

    pub fn next_player(&self) -> PlayerId {
        self.players.fetch_add(1, Relaxed) + 1
    }

    /// Keeps later games and players from getting the numbers that a restored room shows.
    pub fn skip_those_of(&self, room: &Room) {
        self.games.fetch_max(room.game().number, Relaxed);
        for mark in Mark::BOTH {
            if let Name::Guest(id) = room.names[mark] {
                self.players.fetch_max(id, Relaxed);
            }
        }
    }
}
