//! The list of running public games.
//!
//! All tasks share the list. So a table can answer `games` itself, in order with its other answers,
//! and can refuse a mistaken `watch` before the player has left their game for it.

use std::{cmp::Reverse, collections::BTreeMap, sync::Mutex};

use crate::{
    game::{ByMark, Variant},
    lock::lock,
    protocol::{Change, GameNumber, Name, Notice, Phase, Refusal, Snapshot},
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
    /// Brings the list up to date with a change in `room`.
    pub fn follow(&self, now: &Snapshot, change: Change, room: RoomId) {
        if now.rules.is_public
            && matches!(change, Change::Started | Change::Updated | Change::Ended(_))
        {
            let list = &mut lock(&self.0)[now.game.variant() as usize];
            match now.phase {
                Phase::Playing => {
                    list.insert(now.number, Listing { room, names: now.names.clone() })
                }
                Phase::Waiting | Phase::Over(_) => list.remove(&now.number),
            };
        }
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

    /// The room of game `number`, or with no number that of the newest game of `variant`. Nobody
    /// can watch their `own`.
    pub fn find(
        &self,
        number: Option<GameNumber>,
        variant: Variant,
        own: Option<RoomId>,
    ) -> Result<RoomId, Refusal> {
        let lists = lock(&self.0);
        if let Some(number) = number {
            let found = lists.iter().find_map(|list| Some(list.get(&number)?.room));
            let room = found.ok_or(Refusal::NoSuchGame(number))?;
            return if Some(room) == own { Err(Refusal::OwnGame) } else { Ok(room) };
        }
        let newest = |variant: Variant| {
            lists[variant as usize].values().rev().map(|it| it.room).find(|&it| Some(it) != own)
        };
        newest(variant).ok_or_else(|| match Variant::ALL.into_iter().find_map(newest) {
            Some(_) => Refusal::OnlyOtherVariants,
            None => Refusal::NothingToWatch,
        })
    }
}
