//! The list of running public games, and of the latest that have ended.
//!
//! All tasks share the list. So a table can answer `games` itself, in order with its other answers,
//! and can refuse a mistaken `watch` before the player has left their game for it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex},
};

use crate::{
    game::{ByMark, Variant},
    lock::lock,
    protocol::{
        Change, GameNumber, Name, Notice, OwnGame, Paged, Peek, PeekAnswer, Phase, Refusal,
        Snapshot,
    },
};

/// Rooms are numbered as they open. One room may see many games.
pub type RoomId = u64;

const MAX_LISTED: usize = 20;
const MAX_ENDED: usize = 1000;

#[derive(Default)]
pub struct Directory {
    /// A list for each variant, so that finding a game of one takes no walk through the other.
    running: Mutex<[BTreeMap<GameNumber, Listing>; Variant::ALL.len()]>,
    /// The latest first. A public room ends with its match, so a client that was cut off at that
    /// moment can learn the result only here.
    ended: Mutex<VecDeque<Arc<Snapshot>>>,
}

struct Listing {
    room: RoomId,
    names: ByMark<Name>,
}

impl Directory {
    /// Brings the list up to date with a change in `room`.
    pub fn follow(&self, now: &Arc<Snapshot>, change: Change, room: RoomId) {
        if now.rules.is_public
            && matches!(change, Change::Started | Change::Updated | Change::Ended(_))
        {
            let list = &mut lock(&self.running)[now.game.variant() as usize];
            match now.phase {
                Phase::Playing => {
                    list.insert(now.number, Listing { room, names: now.names.clone() })
                }
                Phase::Waiting | Phase::Over(_) => list.remove(&now.number),
            };
        }
        if now.rules.is_public && matches!(change, Change::Ended(_)) {
            let mut ended = lock(&self.ended);
            ended.truncate(MAX_ENDED - 1);
            ended.push_front(now.clone());
        }
    }

    /// The answer to `peek game`.
    pub fn peek(&self, number: GameNumber) -> Notice {
        let snapshot = lock(&self.ended).iter().find(|it| it.number == number).cloned();
        Notice::Peek(
            PeekAnswer { peek: Peek::Game(number), snapshot, seat: None, unread: 0 }.into(),
        )
    }

    /// The answer to `games`, for a player with these games of their `own`.
    pub fn newest(&self, own: Option<Paged<OwnGame>>) -> Notice {
        let (lists, mut newest) = (lock(&self.running), Vec::new());
        for variant in Variant::ALL {
            let games = lists[variant as usize].iter().rev().take(MAX_LISTED);
            newest.extend(games.map(|(&number, game)| (number, variant, game.names.clone())));
        }
        newest.sort_by_key(|&(number, ..)| Reverse(number));
        newest.truncate(MAX_LISTED);
        Notice::Games {
            newest,
            total: lists.iter().map(BTreeMap::len).sum(),
            own: own.map(Box::new),
        }
    }

    /// The room of game `number`, or with no number that of the newest game of `variant`. Nobody
    /// can watch their `own`.
    pub fn find(
        &self,
        number: Option<GameNumber>,
        variant: Variant,
        own: Option<RoomId>,
    ) -> Result<RoomId, Refusal> {
        let lists = lock(&self.running);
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
