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

/// Rooms are numbered as they open. One room may see many games.
pub type RoomId = u64;

const MAX_LISTED: usize = 20;

/// A list for each variant, so that finding a game of one takes no walk through the other.
#[derive(Default)]
pub struct Directory(Mutex<[BTreeMap<GameNumber, Listing>; Variant::ALL.len()]>);

struct Listing {
    room: RoomId,
    names: ByMark<Name>,
}

impl Directory {
    /// Adds a game, or brings its names up to date.
    pub fn list(&self, view: &View, room: RoomId) {
        let listing = Listing { room, names: view.names.clone() };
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

    /// The room of game `number`, unless that is the asker's `own`.
    pub fn find(&self, number: GameNumber, own: Option<RoomId>) -> Result<RoomId, Refusal> {
        let found = lock(&self.0).iter().find_map(|list| Some(list.get(&number)?.room));
        let room = found.ok_or(Refusal::NoSuchGame(number))?;
        if Some(room) == own { Err(Refusal::OwnGame) } else { Ok(room) }
    }

    /// The room of the newest game of `variant`, other than the asker's `own`.
    pub fn find_any(&self, variant: Variant, own: Option<RoomId>) -> Result<RoomId, Refusal> {
        let lists = lock(&self.0);
        let newest = |variant: Variant| {
            lists[variant as usize].values().rev().map(|it| it.room).find(|&it| Some(it) != own)
        };
        newest(variant).ok_or_else(|| match Variant::ALL.into_iter().find_map(newest) {
            Some(_) => Refusal::OnlyOtherVariants,
            None => Refusal::NothingToWatch,
        })
    }
}
