//! Who sits on one side of a table.

use std::future::pending;

use super::ComputerPlayer;
use crate::{
    game::{AnyGame, Variant},
    net::{ClientAddress, Player},
    protocol::{Event, Name, PlayerId, Refusal},
    session::{Identity, Request, Update},
};

pub enum Seat {
    Person(Box<Player>),
    Computer(ComputerPlayer),
    /// Held, or left for good.
    Empty(Departed),
}

/// What is remembered of the player who had a seat.
pub struct Departed {
    id: PlayerId,
    identity: Identity,
    address: ClientAddress,
    variant: Variant,
}

impl Seat {
    #[cfg(test)]
    pub fn held(address: ClientAddress, variant: Variant) -> Seat {
        let identity = Identity { name: Name::Guest(1), chosen_variant: Some(variant) };
        Seat::Empty(Departed { id: 1, identity, address, variant })
    }

    /// What the occupant wants next. `to_move` is the game, if it is their turn. Cancel-safe.
    pub async fn request(&mut self, to_move: Option<&AnyGame>) -> Request {
        match self {
            Seat::Person(player) => player.request().await,
            Seat::Computer(computer) => match to_move {
                Some(game) => Request::Move(computer.choose(game).await),
                None => pending().await,
            },
            Seat::Empty(_) => pending().await,
        }
    }

    pub fn tell(&mut self, update: impl Into<Update>) {
        match (self, update.into()) {
            (Seat::Person(player), update) => player.session.tell(update),
            (Seat::Computer(computer), Update::Event(Event::End(..)) | Update::Undone(_)) => {
                computer.stop_searching()
            }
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
            Seat::Person(player) => player.session.profile().name().clone(),
            Seat::Computer(computer) => Name::Computer(computer.level()),
            Seat::Empty(departed) => departed.identity.name.clone(),
        }
    }

    /// What the seat's last player would get back with it.
    pub fn identity(&self) -> Identity {
        match self {
            Seat::Person(player) => player.session.profile().identity(),
            Seat::Computer(_) => Identity { name: self.name(), chosen_variant: None },
            Seat::Empty(departed) => departed.identity.clone(),
        }
    }

    /// The connection that has the seat, or had it last.
    pub fn id(&self) -> Option<PlayerId> {
        match self {
            Seat::Person(player) => Some(player.session.profile().id()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.id),
        }
    }

    pub fn address(&self) -> Option<ClientAddress> {
        match self {
            Seat::Person(player) => Some(player.address()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.address),
        }
    }

    /// The variant that the player would like next.
    pub fn variant(&self) -> Option<Variant> {
        match self {
            Seat::Person(player) => Some(player.session.profile().variant()),
            Seat::Computer(_) => None,
            Seat::Empty(departed) => Some(departed.variant),
        }
    }

    /// Whether the player has chosen no variant, and in a room would take their opponent's.
    pub fn follows(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.situation().follows())
    }

    pub fn is_program(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.profile().is_program())
    }

    pub fn is_web(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.profile().is_web())
    }

    pub fn is_away(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.is_away())
    }

    pub fn awaits_hint(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.situation().awaits_hint())
    }

    /// Whether the player is waiting in the room for their opponent to come back.
    pub fn is_waiting(&self) -> bool {
        matches!(self, Seat::Person(player) if player.session.activity().waiting_at().is_some())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Seat::Empty(_))
    }

    pub fn vacate(&mut self) -> Option<Box<Player>> {
        let (id, address, variant) = (self.id()?, self.address()?, self.variant()?);
        let departed = Departed { id, identity: self.identity(), address, variant };
        match std::mem::replace(self, Seat::Empty(departed)) {
            Seat::Person(player) => Some(player),
            Seat::Computer(_) | Seat::Empty(_) => None,
        }
    }
}
