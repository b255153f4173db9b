//! The kinds of table.

use crate::{
    game::{AnyGame, Mark, Variant},
    protocol::{RoomName, Venue},
};

/// Who plays at a table.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Two people, who met at this venue.
    People(Venue),
    /// One person and the computer, which has `side`.
    Computer { opening: AnyGame, side: Mark },
}

impl Kind {
    /// The position that each game of `variant` starts from.
    pub fn opening(&self, variant: Variant) -> AnyGame {
        match self {
            Kind::Computer { opening, .. } if opening.variant() == variant => opening.clone(),
            _ => AnyGame::new(variant),
        }
    }

    pub fn room(&self) -> Option<&RoomName> {
        match self {
            Kind::People(Venue::Room(room)) => Some(room),
            Kind::People(Venue::Public) | Kind::Computer { .. } => None,
        }
    }

    pub fn is_public(&self) -> bool {
        matches!(self, Kind::People(Venue::Public))
    }

    /// The word for this kind in the log, which never has a room's name.
    pub fn name(&self) -> &'static str {
        match self {
            Kind::People(Venue::Public) => "public",
            Kind::People(Venue::Room(_)) => "room",
            Kind::Computer { .. } => "computer",
        }
    }
}
