//! Who is connected on one side of a table.

use std::{future::pending, mem};

use futures::{
    FutureExt,
    future::Either::{Left, Right},
};
use tokio::time::Instant;

use super::ComputerPlayer;
use crate::{
    game::AnyGame,
    net::{ClientAddress, Player},
    protocol::{Action, Refusal},
    session::{Profile, Request, Update},
};

pub enum Seat {
    Person(Box<Player>),
    Computer(Box<ComputerPlayer>),
    /// Nobody is connected. The room says whether the seat has a member.
    Empty(Absence),
}

pub struct Absence {
    pub since: Instant,
    /// Whether the player may have a browser, which reconnects by itself.
    pub is_web: bool,
    address: Option<ClientAddress>,
}

impl Seat {
    /// A seat of a table that has just opened. Time spent in an empty room is no absence.
    pub fn empty(since: Instant) -> Seat {
        Seat::Empty(Absence { since, is_web: true, address: None })
    }

    /// What the occupant wants next. `to_move` is the game, if it is their turn. Cancel-safe.
    ///
    /// An `async fn` would keep copies of its arguments, which would enlarge every table's task.
    pub fn next_request(&mut self, to_move: Option<&AnyGame>) -> impl Future<Output = Request> {
        match (self, to_move) {
            (Seat::Person(player), _) => Left(player.next_request()),
            (Seat::Computer(it), Some(game)) => {
                Right(Left(it.choose(game).map(|chosen| Request::Play(Action::Move(chosen)))))
            }
            _ => Right(Right(pending())),
        }
    }

    pub fn tell(&mut self, update: impl Into<Update>) {
        match (self, update.into()) {
            (Seat::Person(player), update) => player.tell(update),
            (Seat::Computer(computer), Update::Changed(.., change)) => computer.follow(change),
            _ => {}
        }
    }

    pub fn show_snapshot(&mut self) {
        if let Some(player) = self.player_mut() {
            player.session.show_snapshot();
        }
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        // The computer would ask again for ever. That bug of ours should end the match, loudly.
        assert!(!matches!(self, Seat::Computer(_)), "the computer was refused: {refusal:?}");
        self.tell(refusal);
    }

    pub fn player(&self) -> Option<&Player> {
        let Seat::Person(player) = self else { return None };
        Some(player)
    }

    pub fn player_mut(&mut self) -> Option<&mut Player> {
        let Seat::Person(player) = self else { return None };
        Some(player)
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.player().map(|player| &player.session.profile)
    }

    pub fn opening(&self) -> Option<&AnyGame> {
        let Seat::Computer(computer) = self else { return None };
        computer.opening()
    }

    pub fn absence(&self) -> Option<&Absence> {
        let Seat::Empty(absence) = self else { return None };
        Some(absence)
    }

    pub fn is_empty(&self) -> bool {
        self.absence().is_some()
    }

    /// The address of the player who has the seat, or had it last at this table.
    pub fn address(&self) -> Option<ClientAddress> {
        self.player().map(|it| it.permit.address()).or(self.absence().and_then(|it| it.address))
    }

    pub fn take_player(&mut self, since: Instant) -> Option<Box<Player>> {
        let (is_web, address) = (self.profile()?.is_web(), self.address());
        let empty = Seat::Empty(Absence { since, is_web, address });
        let Seat::Person(player) = mem::replace(self, empty) else { return None };
        Some(player)
    }
}
