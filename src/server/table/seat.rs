//! Who sits on one side of a table.

use std::future::pending;

use crate::{
    game::{Computer, Game},
    net::{Origin, Player},
    protocol::{Event, Name, PlayerId, Refusal},
    session::{Request, Session},
};

pub enum Seat {
    Person(Box<Player>),
    Computer(Computer),
    /// Held, or left for good. Boxed, so that a table pays nothing for it while both are seated.
    Empty(Box<Departed>),
}

/// What is remembered of the player who had a seat.
pub struct Departed {
    id: PlayerId,
    name: Name,
    origin: Origin,
}

impl Seat {
    /// What the occupant wants next. `to_move` is the game, if it is their turn. Cancel-safe.
    pub async fn request(&mut self, to_move: Option<Game>) -> Request {
        match self {
            Seat::Person(player) => player.request().await,
            Seat::Computer(computer) => match to_move.and_then(|game| computer.choose(game)) {
                Some(cell) => Request::Move(cell),
                None => pending().await,
            },
            Seat::Empty(_) => pending().await,
        }
    }

    pub fn session(&mut self) -> Option<&mut Session> {
        match self {
            Seat::Person(player) => Some(&mut player.session),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }

    pub fn tell(&mut self, event: impl Into<Event>) {
        if let Some(session) = self.session() {
            session.tell(event);
        }
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        // The computer would ask again for ever. That bug of ours should end the match, loudly.
        assert!(!matches!(self, Seat::Computer(_)), "the computer was refused: {refusal:?}");
        self.tell(refusal);
    }

    pub fn name(&self) -> Name {
        match self {
            Seat::Person(player) => player.session.name().clone(),
            Seat::Computer(computer) => Name::Computer(computer.level),
            Seat::Empty(departed) => departed.name.clone(),
        }
    }

    /// The connection that has the seat, or had it last.
    pub fn id(&self) -> Option<PlayerId> {
        match self {
            Seat::Person(player) => Some(player.session.id()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.id),
        }
    }

    pub fn origin(&self) -> Option<Origin> {
        match self {
            Seat::Person(player) => Some(player.origin()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.origin),
        }
    }

    pub fn is_away(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.is_away())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Seat::Empty(_))
    }

    pub fn vacate(&mut self) -> Option<Box<Player>> {
        let departed = Departed { id: self.id()?, name: self.name(), origin: self.origin()? };
        match std::mem::replace(self, Seat::Empty(Box::new(departed))) {
            Seat::Person(player) => Some(player),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }
}
