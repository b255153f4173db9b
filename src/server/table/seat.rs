//! Who sits on one side of a table.

use std::future::pending;

use crate::{
    game::{Game, Level},
    net::Player,
    protocol::{Event, Name},
    session::Request,
};

pub enum Seat {
    Person(Box<Player>),
    Computer(Level),
    /// Held or left for good by the player of this name.
    Empty(Name),
}

impl Seat {
    /// What the occupant wants next. `to_move` is the game, if it is their turn. Cancel-safe.
    pub async fn request(&mut self, to_move: Option<Game>) -> Request {
        match self {
            Seat::Person(player) => player.request().await,
            Seat::Computer(level) => {
                match to_move.and_then(|game| level.choose(game, &mut fastrand::Rng::new())) {
                    Some(cell) => Request::Move(cell),
                    None => pending().await,
                }
            }
            Seat::Empty(_) => pending().await,
        }
    }

    pub fn player(&mut self) -> Option<&mut Player> {
        match self {
            Seat::Person(player) => Some(player),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }

    pub fn send(&mut self, event: impl Into<Event>) {
        if let Some(player) = self.player() {
            player.session.tell(event);
        }
    }

    pub fn name(&self) -> Name {
        match self {
            Seat::Person(player) => player.session.name().clone(),
            Seat::Computer(level) => Name::Computer(*level),
            Seat::Empty(name) => name.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Seat::Empty(_))
    }

    pub fn vacate(&mut self) -> Option<Box<Player>> {
        let name = self.name();
        match std::mem::replace(self, Seat::Empty(name)) {
            Seat::Person(player) => Some(player),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }
}
