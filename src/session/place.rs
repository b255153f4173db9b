//! Where a player is. What they are doing there is a question about the room's snapshot.

use std::sync::Arc;

use super::profile::Profile;
use crate::{
    game::Mark,
    protocol::{Event, Key, NextMove, OwnSeat, Phase, Route, Snapshot},
};

#[derive(Clone, Debug)]
pub enum Place {
    Menu,
    /// Waiting for a public game. A browser has a key with which to get its place back.
    Queue {
        key: Option<Key>,
    },
    /// In a room, whose latest snapshot is `now`. A spectator has no seat.
    Room {
        now: Arc<Snapshot>,
        seat: Option<OwnSeat>,
    },
}

impl Place {
    pub(super) fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        let Place::Room { now, .. } = self else { return None };
        Some(now)
    }

    pub(super) fn seat(&self) -> Option<OwnSeat> {
        let Place::Room { seat, .. } = self else { return None };
        *seat
    }

    /// The snapshot, if a game is running that the player plays or watches.
    pub(super) fn running(&self) -> Option<&Snapshot> {
        self.snapshot().map(Arc::as_ref).filter(|it| it.phase == Phase::Playing)
    }

    /// The snapshot, if the player has a seat in a running game.
    pub(super) fn own_game(&self) -> Option<&Snapshot> {
        self.seat().and(self.running())
    }

    /// The player's mark in the running game.
    pub(super) fn side(&self) -> Option<Mark> {
        self.running().and(self.seat()).map(|it| it.mark)
    }

    pub(super) fn is_watching(&self) -> bool {
        matches!(self, Place::Room { seat: None, .. })
    }

    pub(super) fn is_on_turn(&self) -> bool {
        self.own_game().is_some_and(|it| it.turn() == self.side())
    }

    pub(super) fn is_playing_the_computer(&self) -> bool {
        self.own_game().is_some_and(|it| it.rules.has_computer)
    }

    /// Against a person, advice would be cheating.
    pub(super) fn may_get_advice(&self) -> bool {
        self.own_game().is_none_or(|it| it.rules.has_computer)
    }

    /// Whether the player is in a game that would be cancelled, and not lost, if they left it.
    pub(super) fn may_be_cancelled(&self) -> bool {
        self.own_game().is_some_and(|it| !it.counts)
    }

    /// Whether the player has a seat in a room whose game is over.
    pub(super) fn is_between_games(&self) -> bool {
        self.seat().and(self.snapshot()).is_some_and(|it| matches!(it.phase, Phase::Over(_)))
    }

    pub(super) fn has_asked_for_rematch(&self) -> bool {
        self.rematch_offer_is_own() == Some(true)
    }

    pub(super) fn is_offered_a_rematch(&self) -> bool {
        self.rematch_offer_is_own() == Some(false)
    }

    fn rematch_offer_is_own(&self) -> Option<bool> {
        Some(self.snapshot()?.rematch_offer?.by == self.seat()?.mark)
    }

    /// Whether a turn is to come, for which a move can be queued.
    pub(super) fn expects_a_turn(&self) -> bool {
        match self {
            Place::Menu | Place::Room { seat: None, .. } => false,
            Place::Queue { .. } => true,
            Place::Room { .. } => !self.is_between_games() || self.has_asked_for_rematch(),
        }
    }

    /// The event that says where the player waits for a first game, if they do.
    pub(super) fn waiting(&self) -> Option<Event<'_>> {
        match self {
            Place::Queue { key } => Some(Event::Waiting(None, *key)),
            Place::Room { now, seat: Some(seat) } if now.phase == Phase::Waiting => {
                Some(Event::Waiting(now.room.as_ref(), seat.key))
            }
            _ => None,
        }
    }

    /// Whether `route` leads to where the player is waiting already.
    pub(super) fn is_waiting_at(&self, route: &Route) -> bool {
        match (route, self.waiting()) {
            (Route::Queue, Some(Event::Waiting(None, _))) => true,
            (Route::Join(name), Some(Event::Waiting(room, _))) => room == Some(name),
            _ => false,
        }
    }

    /// The next move of the running game, or else the first of the player's variant.
    pub(super) fn next_move(&self, profile: &Profile) -> NextMove {
        self.running().map_or(NextMove::first_in(profile.variant()), |it| NextMove::of(&it.game))
    }
}
