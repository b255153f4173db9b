//! What a player is doing, and the one function that decides what they do next.

use std::sync::Arc;

use tokio::time::Instant;

use super::{profile::Profile, update::Update};
use crate::{
    game::Mark,
    protocol::{Destination, Event, Key, NextMove, RoomKind, RoomName, View},
};

#[derive(Debug)]
pub enum Activity {
    Idle,
    /// Waiting for an opponent: in a room, or else in the public queue.
    Waiting {
        room: Option<RoomName>,
        key: Option<Key>,
    },
    /// Playing `side`, or watching if there is none.
    InGame {
        view: Arc<View>,
        side: Option<Mark>,
        key: Option<Key>,
    },
    /// In a room that may have another game.
    BetweenGames(Role),
    AwaitingRematch,
    /// Between games, with the opponent's offer of a rematch to answer.
    OfferedRematch,
}

/// What a player is in their room for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    AgainstPerson,
    AgainstComputer,
    Spectator,
}

impl Role {
    fn of(view: &View, side: Option<Mark>) -> Role {
        match (side, view.kind) {
            (None, _) => Role::Spectator,
            (_, RoomKind::Computer) => Role::AgainstComputer,
            _ => Role::AgainstPerson,
        }
    }
}

impl Activity {
    /// The activity that `update` leads to, or `None` if it changes nothing.
    pub(super) fn after(&self, update: &Update) -> Option<Activity> {
        use Activity::*;
        let in_game = |view| InGame { view, side: self.side(), key: self.key() };
        Some(match update {
            Update::Event(event) => match event {
                Event::Waiting { room, key } if self.waiting_in() != Some(room) => {
                    Waiting { room: room.clone(), key: *key }
                }
                Event::Start { view, you, key } => {
                    InGame { view: view.clone(), side: *you, key: *key }
                }
                Event::Moved(view) | Event::Updated(view) => in_game(view.clone()),
                Event::End(_, ending) if ending.is_cancellation() => Idle,
                Event::End(view, _) => BetweenGames(Role::of(view, self.side())),
                Event::RematchOffer { .. } => OfferedRematch,
                _ => return None,
            },
            Update::OpponentAbsent => {
                let mut view = self.view()?.clone();
                Arc::make_mut(&mut view).is_absent[self.side()?.other()] = true;
                in_game(view)
            }
            Update::Left | Update::MatchOver => Idle,
            Update::RematchAsked => AwaitingRematch,
            Update::NoOffer if self.role() == Some(Role::AgainstComputer) => return None,
            Update::NoOffer | Update::MissedEnding { .. } | Update::RematchDeclined { .. } => {
                BetweenGames(Role::AgainstPerson)
            }
            Update::JoinedAudience => BetweenGames(Role::Spectator),
            Update::MoveAccepted
            | Update::Undone(_)
            | Update::Paired(_)
            | Update::PairedWithComputer
            | Update::Lost
            | Update::Requeued
            | Update::ExemptFromIdleTimeout
            | Update::Returned(..) => return None,
        })
    }

    /// Brings the running game's clock up to `now`, for an answer that shows it.
    pub(super) fn run_clock(&mut self, now: Instant) {
        if let Activity::InGame { view, .. } = self {
            Arc::make_mut(view).clock.run_until(now.into_std());
        }
    }

    /// If the player waits, the room that they wait in, or `None` for the public queue.
    pub(super) fn waiting_in(&self) -> Option<&Option<RoomName>> {
        match self {
            Activity::Waiting { room, .. } => Some(room),
            _ => None,
        }
    }

    pub fn is_queued(&self) -> bool {
        self.waiting_in() == Some(&None)
    }

    pub(super) fn is_waiting_at(&self, destination: &Destination) -> bool {
        match destination {
            Destination::Queue => self.is_queued(),
            Destination::Room(room @ Some(_)) => self.waiting_in() == Some(room),
            _ => false,
        }
    }

    /// The event that says where the player waits or what they play, for telling it again.
    pub(super) fn as_event(&self) -> Option<Event> {
        match self {
            Activity::Waiting { room, key } => {
                Some(Event::Waiting { room: room.clone(), key: *key })
            }
            Activity::InGame { view, side, key } => {
                Some(Event::Start { view: view.clone(), you: *side, key: *key })
            }
            _ => None,
        }
    }

    /// The running game, whether it is played or watched.
    pub fn view(&self) -> Option<&Arc<View>> {
        match self {
            Activity::InGame { view, .. } => Some(view),
            _ => None,
        }
    }

    pub(super) fn side(&self) -> Option<Mark> {
        match self {
            Activity::InGame { side, .. } => *side,
            _ => None,
        }
    }

    fn key(&self) -> Option<Key> {
        match self {
            Activity::InGame { key, .. } => *key,
            _ => None,
        }
    }

    pub(super) fn role(&self) -> Option<Role> {
        match self {
            Activity::InGame { view, side, .. } => Some(Role::of(view, *side)),
            Activity::BetweenGames(role) => Some(*role),
            Activity::AwaitingRematch | Activity::OfferedRematch => Some(Role::AgainstPerson),
            Activity::Waiting { room, .. } => room.as_ref().map(|_| Role::AgainstPerson),
            Activity::Idle => None,
        }
    }

    /// The next move of the running game, or else the first of the player's variant.
    pub(super) fn next_move(&self, profile: &Profile) -> NextMove {
        self.view().map_or(NextMove::first_in(profile.variant()), |view| NextMove::of(&view.game))
    }

    pub(super) fn is_playing(&self, role: Role) -> bool {
        self.view().is_some() && self.role() == Some(role)
    }

    /// Against a person, advice would be cheating.
    pub(super) fn may_get_advice(&self) -> bool {
        !self.is_playing(Role::AgainstPerson)
    }

    pub(super) fn is_on_turn(&self) -> bool {
        self.view().is_some_and(|view| self.side() == Some(view.game.next_mark()))
    }

    /// Whether a game is running in which the two sides have not both moved.
    pub(super) fn may_be_cancelled(&self) -> bool {
        self.view().is_some_and(|view| view.may_be_cancelled)
    }

    /// Whether a turn is to come, for which a move can be queued.
    pub(super) fn expects_a_turn(&self) -> bool {
        matches!(self, Activity::Waiting { .. } | Activity::AwaitingRematch)
            || self.side().is_some()
    }
}
