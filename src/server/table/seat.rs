//! Who is connected on one side of a table.

use std::{
    mem,
    task::{Context, Poll},
};

use tokio::time::Instant;

use super::ComputerPlayer;
use crate::{
    game::AnyGame,
    net::{ClientAddress, Player},
    protocol::Refusal,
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
    pub may_be_claimed: bool,
    address: Option<ClientAddress>,
}

impl Seat {
    /// A seat of a table that has just opened. Absence counts only while a table is open.
    pub fn empty(since: Instant) -> Seat {
        Seat::Empty(Absence { since, is_web: true, may_be_claimed: false, address: None })
    }

    /// What the occupant wants next. `to_move` is the game, if it is their turn.
    pub fn poll_request(
        &mut self,
        cx: &mut Context<'_>,
        to_move: Option<&AnyGame>,
    ) -> Poll<Request> {
        match (self, to_move) {
            (Seat::Person(player), _) => player.poll_request(cx),
            (Seat::Computer(computer), Some(game)) => {
                computer.poll_move(cx, game).map(Request::Move)
            }
            _ => Poll::Pending,
        }
    }

    /// When to poll again, if nothing happens before.
    pub fn deadline(&self) -> Option<Instant> {
        self.player()?.deadline()
    }

    pub fn tell(&mut self, update: impl Into<Update>) {
        match self {
            Seat::Person(player) => player.session.tell(update),
            Seat::Computer(computer) => computer.tell(update.into()),
            Seat::Empty(_) => {}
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
        self.player().map(|player| player.session.profile())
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
        self.player().map(Player::address).or(self.absence().and_then(|it| it.address))
    }

    pub fn take_player(&mut self, since: Instant) -> Option<Box<Player>> {
        let (is_web, address) = (self.profile()?.is_web(), self.address());
        let empty = Seat::Empty(Absence { since, is_web, may_be_claimed: false, address });
        let Seat::Person(player) = mem::replace(self, empty) else { return None };
        Some(player)
    }
}
