//! The list of running public games.
//!
//! The list is shared, not kept by the lobby, so that `games` and `watch` get their answer on the
//! spot wherever they are typed: in order with other answers, and before any game is cancelled for
//! them.

use std::{cmp::Reverse, collections::BTreeMap, sync::Mutex};

use crate::{
    game::{ByMark, Variant},
    lock::lock,
    protocol::{GameNumber, Name, Notice, Refusal, View},
};

/// Tables are numbered as they open. One table may see many games.
pub type TableId = u64;

const MAX_LISTED: usize = 20;

/// A list for each variant, so that finding a game of one takes no walk through the other.
#[derive(Default)]
pub struct Directory(Mutex<[BTreeMap<GameNumber, Listing>; Variant::ALL.len()]>);

struct Listing {
    table: TableId,
    names: ByMark<Name>,
}

impl Directory {
    /// Adds a game, or brings its names up to date.
    pub fn list(&self, view: &View, table: TableId) {
        let listing = Listing { table, names: view.names.clone() };
        lock(&self.0)[view.game.variant() as usize].insert(view.number, listing);
    }

    pub fn unlist(&self, view: &View) {
        lock(&self.0)[view.game.variant() as usize].remove(&view.number);
    }

    /// The answer to `games`.
    pub fn newest(&self) -> Notice {
        let (lists, mut newest) = (lock(&self.0), Vec::new());
        for variant in Variant::ALL {
            let games = lists[variant as usize].iter().rev().take(MAX_LISTED);
            newest.extend(games.map(|(&number, game)| (number, variant, game.names.clone())));
        }
        newest.sort_by_key(|&(number, ..)| Reverse(number));
        newest.truncate(MAX_LISTED);
        Notice::Games { newest, total: lists.iter().map(BTreeMap::len).sum() }
    }

    /// The table of game `number`, unless that is the asker's `own`.
    pub fn find(
        &self,
        number: GameNumber,
        own: Option<TableId>,
    ) -> Result<(TableId, Variant), Refusal> {
        let lists = lock(&self.0);
        let find = |variant: Variant| Some((lists[variant as usize].get(&number)?.table, variant));
        let found = Variant::ALL.into_iter().find_map(find).ok_or(Refusal::NoSuchGame(number))?;
        Some(found).filter(|&(table, _)| Some(table) != own).ok_or(Refusal::OwnGame)
    }

    /// The table of the newest game of `variant`, other than the asker's `own`.
    pub fn find_any(&self, variant: Variant, own: Option<TableId>) -> Result<TableId, Refusal> {
        let lists = lock(&self.0);
        let newest = |variant: Variant| {
            lists[variant as usize].values().rev().map(|it| it.table).find(|&it| Some(it) != own)
        };
        newest(variant).ok_or_else(|| match Variant::ALL.into_iter().find_map(newest) {
            Some(_) => Refusal::OnlyOtherVariants,
            None => Refusal::NothingToWatch,
        })
    }
}
