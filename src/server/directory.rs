//! The list of running public games.
//!
//! It is shared, not kept by the lobby, so that `games` and `watch` get their answer on the spot
//! wherever they are typed: in order with other answers, and before any game is cancelled for them.

use std::{collections::BTreeMap, sync::Mutex};

use super::lock::lock;
use crate::{
    game::ByMark,
    protocol::{GameNumber, Name, Notice, Refusal, View},
};

/// Tables are numbered as they open. One table may see many games.
pub type TableId = u64;

const MAX_LISTED: usize = 20;

#[derive(Default)]
pub struct Directory(Mutex<BTreeMap<GameNumber, Listing>>);

struct Listing {
    table: TableId,
    names: ByMark<Name>,
}

impl Directory {
    /// Adds a game, or brings its names up to date.
    pub fn list(&self, view: &View, table: TableId) {
        lock(&self.0).insert(view.number, Listing { table, names: view.names.clone() });
    }

    pub fn unlist(&self, number: GameNumber) {
        lock(&self.0).remove(&number);
    }

    /// The answer to `games`.
    pub fn newest(&self) -> Notice {
        let games = lock(&self.0);
        let newest = games.iter().rev().take(MAX_LISTED);
        let newest = newest.map(|(&number, game)| (number, game.names.clone())).collect();
        Notice::Games { newest, total: games.len() }
    }

    /// The table of game `number`, or else of the newest game, but never the asker's own.
    pub fn find(
        &self,
        number: Option<GameNumber>,
        own: Option<TableId>,
    ) -> Result<TableId, Refusal> {
        let games = lock(&self.0);
        let is_another = |table: &TableId| Some(*table) != own;
        match number {
            Some(number) => {
                let table = games.get(&number).ok_or(Refusal::NoSuchGame(number))?.table;
                Some(table).filter(is_another).ok_or(Refusal::OwnGame)
            }
            None => {
                let mut tables = games.values().rev().map(|game| game.table);
                tables.find(is_another).ok_or(Refusal::NothingToWatch)
            }
        }
    }
}
