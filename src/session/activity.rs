//! What a player is doing.

use super::attendance::Holdup;
use crate::{
    game::Mark,
    protocol::{Name, Passphrase, RoomName, Venue, View},
};

pub enum Activity {
    Resting,
    /// Resting at a table that may have another game.
    BetweenGames(Role),
    /// Resting, after a match in this room has broken up.
    LeftBehind(RoomName),
    Waiting(Venue),
    AwaitingRematch,
    /// Playing `side`, or watching if there is none.
    InGame {
        view: View,
        side: Option<Mark>,
        key: Option<Passphrase>,
    },
}

/// What a player is at their table for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    AgainstPerson,
    AgainstComputer,
    Spectator,
}

impl Role {
    pub fn of(view: &View, side: Option<Mark>) -> Role {
        match side.map(|side| &view.names[side.other()]) {
            Some(Name::Computer(_)) => Role::AgainstComputer,
            Some(_) => Role::AgainstPerson,
            None => Role::Spectator,
        }
    }
}

impl Activity {
    pub fn role(&self) -> Option<Role> {
        match self {
            Activity::InGame { view, side, .. } => Some(Role::of(view, *side)),
            Activity::BetweenGames(role) => Some(*role),
            Activity::AwaitingRematch => Some(Role::AgainstPerson),
            Activity::Resting | Activity::LeftBehind(_) | Activity::Waiting(_) => None,
        }
    }

    pub fn is_playing(&self, role: Role) -> bool {
        self.view().is_some() && self.role() == Some(role)
    }

    /// The running game, whether it is played or watched.
    pub fn view(&self) -> Option<&View> {
        match self {
            Activity::InGame { view, .. } => Some(view),
            _ => None,
        }
    }

    pub fn side(&self) -> Option<Mark> {
        match self {
            Activity::InGame { side, .. } => *side,
            _ => None,
        }
    }

    pub fn key(&self) -> Option<Passphrase> {
        match self {
            Activity::InGame { key, .. } => *key,
            _ => None,
        }
    }

    pub fn is_on_turn(&self) -> bool {
        self.view().is_some_and(|view| self.side() == Some(view.game.next_mark()))
    }

    pub fn holdup(&self) -> Option<Holdup> {
        match self {
            Activity::Waiting(_) => Some(Holdup::Opponent),
            Activity::InGame { view, side: Some(_), .. } if view.may_be_cancelled => {
                Some(if self.is_on_turn() { Holdup::OwnFirstMove } else { Holdup::Opponent })
            }
            _ => None,
        }
    }

    /// Whether a turn is to come, for which a move can be kept.
    pub fn expects_a_turn(&self) -> bool {
        matches!(self, Activity::Waiting(_) | Activity::AwaitingRematch) || self.side().is_some()
    }
}
