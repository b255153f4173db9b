//! Who sits on one side of a table.

use std::future::pending;

use super::Opponent;
use crate::{
    game::{AnyGame, Variant},
    net::{ClientAddress, Player},
    protocol::{Event, Name, PlayerId, Refusal},
    session::{Request, Session},
};

pub enum Seat {
    Person(Box<Player>),
    Computer(Box<Opponent>),
    /// Held, or left for good. Boxed, so that a table pays nothing for it while both are seated.
    Empty(Box<Departed>),
}

/// What is remembered of the player who had a seat.
pub struct Departed {
    id: PlayerId,
    name: Name,
    origin: ClientAddress,
    variant: Variant,
}

impl Seat {
    /// What the occupant wants next. `to_move` is the game, if it is their turn. Cancel-safe.
    pub async fn request(&mut self, to_move: Option<&AnyGame>) -> Request {
        match self {
            Seat::Person(player) => player.request().await,
            Seat::Computer(computer) => match to_move {
                // Boxed, so that the task of a game between people needs no room for it.
                Some(game) => Request::Move(Box::pin(computer.choose(game)).await),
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
        match (self, event.into()) {
            (Seat::Person(player), event) => player.session.tell(event),
            (Seat::Computer(computer), Event::End(..)) => computer.stop_thinking(),
            _ => {}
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
            Seat::Computer(computer) => Name::Computer(computer.level()),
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

    pub fn origin(&self) -> Option<ClientAddress> {
        match self {
            Seat::Person(player) => Some(player.origin()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.origin),
        }
    }

    /// What the player would like next.
    pub fn variant(&self) -> Option<Variant> {
        match self {
            Seat::Person(player) => Some(player.session.variant()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.variant),
        }
    }

    pub fn is_away(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.is_away())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Seat::Empty(_))
    }

    pub fn vacate(&mut self) -> Option<Box<Player>> {
        let (id, origin, variant) = (self.id()?, self.origin()?, self.variant()?);
        let departed = Departed { id, name: self.name(), origin, variant };
        match std::mem::replace(self, Seat::Empty(Box::new(departed))) {
            Seat::Person(player) => Some(player),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }
}
