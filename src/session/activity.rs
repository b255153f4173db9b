//! What a player is doing, and the one function that decides what they do next.

use tokio::time::Instant;

use super::{profile::Profile, update::Update};
use crate::{
    game::Mark,
    protocol::{Event, Name, NextMove, Passphrase, RoomName, Venue, View},
};

#[derive(Debug)]
pub enum Activity {
    Idle,
    Waiting(Venue),
    /// Playing `side`, or watching if there is none.
    InGame {
        view: View,
        side: Option<Mark>,
        key: Option<Passphrase>,
    },
    /// At a table that may have another game.
    BetweenGames(Role),
    AwaitingRematch,
    /// Between games, with the opponent's offer of a rematch to answer.
    OfferedRematch,
    /// Idle after a match in this room has broken up, where `rematch` would wait for the opponent.
    AloneInRoom(RoomName),
}

/// What a player is at their table for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    AgainstPerson,
    AgainstComputer,
    Spectator,
}

impl Role {
    fn of(view: &View, side: Option<Mark>) -> Role {
        match side.map(|side| &view.names[side.other()]) {
            Some(Name::Computer(_)) => Role::AgainstComputer,
            Some(_) => Role::AgainstPerson,
            None => Role::Spectator,
        }
    }
}

impl Activity {
    /// The activity that `update` leads to, or `None` if it changes nothing.
    pub(super) fn after(&self, update: &Update, profile: &Profile) -> Option<Activity> {
        use Activity::*;
        let alone_in = |room: &Option<RoomName>| room.clone().map_or(Idle, AloneInRoom);
        Some(match update {
            Update::Event(event) => match event {
                Event::Waiting(venue) if self.waiting_at() != Some(venue) => Waiting(venue.clone()),
                Event::Start { view, you: None, .. } if !profile.may_watch(view.game.variant()) => {
                    BetweenGames(Role::Spectator)
                }
                Event::Start { view, you, key } => {
                    InGame { view: view.clone(), side: *you, key: *key }
                }
                Event::Moved(view) | Event::Updated(view) => {
                    InGame { view: view.clone(), side: self.side(), key: self.key() }
                }
                Event::End(_, ending) if ending.is_cancellation() => Idle,
                Event::End(view, _) => BetweenGames(Role::of(view, self.side())),
                Event::RematchOffer { .. } => OfferedRematch,
                _ => return None,
            },
            Update::Left => Idle,
            Update::MatchOver(room) => alone_in(room),
            Update::RematchAsked => AwaitingRematch,
            Update::OpponentLeft { room, .. } => match (self, room) {
                (AloneInRoom(_) | Waiting(_), _) => return None,
                (AwaitingRematch, Some(room)) if !profile.is_program() => {
                    Waiting(Venue::Room(room.clone()))
                }
                _ => alone_in(room),
            },
            Update::OpponentReturned
            | Update::MissedEnding { .. }
            | Update::RematchDeclined { .. } => BetweenGames(Role::AgainstPerson),
            Update::JoinedAudience => BetweenGames(Role::Spectator),
            Update::MoveAccepted
            | Update::Undone(_)
            | Update::Paired(_)
            | Update::PairedWithComputer
            | Update::Lost
            | Update::Requeued
            | Update::TookSeat(_)
            | Update::Key(_) => return None,
        })
    }

    /// Brings the running game's clock up to `now`, for whatever is shown next.
    pub(super) fn run_clock(&mut self, now: Instant) {
        if let Activity::InGame { view, .. } = self {
            view.clock.run_until(now.into_std());
        }
    }

    pub fn waiting_at(&self) -> Option<&Venue> {
        match self {
            Activity::Waiting(venue) => Some(venue),
            _ => None,
        }
    }

    /// The running game, whether it is played or watched.
    pub fn view(&self) -> Option<&View> {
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

    pub(super) fn key(&self) -> Option<Passphrase> {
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
            Activity::Idle | Activity::AloneInRoom(_) | Activity::Waiting(_) => None,
        }
    }

    /// The next move of the running game, or else the first of the player's variant.
    pub(super) fn next_move(&self, profile: &Profile) -> NextMove {
        self.view().map_or(NextMove::first_in(profile.variant()), |view| NextMove::of(&view.game))
    }

    pub(super) fn is_playing(&self, role: Role) -> bool {
        self.view().is_some() && self.role() == Some(role)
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
        matches!(self, Activity::Waiting(_) | Activity::AwaitingRematch) || self.side().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::{Activity::*, *};
    use crate::{
        protocol::{Seated, Style},
        session::tests::{config, view},
    };

    #[test]
    fn only_a_person_who_has_asked_for_a_rematch_waits_in_the_room_for_an_opponent_who_left() {
        let after = |activity: Activity, style, room: Option<&str>| {
            let who = Seated::at(Mark::O, &view("").names);
            let room = room.map(|name| RoomName::parse(name).unwrap());
            activity.after(&Update::OpponentLeft { who, room }, &Profile::new(1, &config(style)))
        };
        let between_games = BetweenGames(Role::AgainstPerson);
        assert!(matches!(after(AwaitingRematch, Style::Grid, Some("den")), Some(Waiting(_))));
        assert!(matches!(after(AwaitingRematch, Style::Json, Some("den")), Some(AloneInRoom(_))));
        assert!(matches!(after(between_games, Style::Grid, Some("den")), Some(AloneInRoom(_))));
        assert!(matches!(after(AwaitingRematch, Style::Grid, None), Some(Idle)));
        assert!(after(Waiting(Venue::Public), Style::Grid, None).is_none());
    }
}
