//! The computer in its seat.

use std::task::{Context, Poll, ready};

use futures::FutureExt;

use crate::{
    game::{AnyGame, Computer, Move, SearchJob},
    protocol::{Challenge, Event},
    scheduler::{SearchHandle, SearchQueue},
    session::Update,
};

pub struct ComputerPlayer {
    computer: Computer,
    /// Games start from this challenge's position, or with `None` on an empty board.
    challenge: Option<Challenge>,
    /// The computer's searches count against the address of its opponent.
    searches: SearchQueue,
    search: Option<SearchHandle<Option<Move>>>,
}

impl ComputerPlayer {
    pub fn new(computer: Computer, challenge: Challenge, searches: SearchQueue) -> ComputerPlayer {
        ComputerPlayer { computer, challenge: Some(challenge), searches, search: None }
    }

    /// The position from which the next game starts, unless the variant changes.
    pub fn opening(&self) -> Option<&AnyGame> {
        self.challenge.as_ref().map(|it| &it.opening)
    }

    /// The computer's move in `game`, where it is on turn.
    pub fn poll_move(&mut self, cx: &mut Context<'_>, game: &AnyGame) -> Poll<Move> {
        loop {
            let job = match &mut self.search {
                Some(step) => ready!(step.poll_unpin(cx)),
                None => self.computer.choose(game),
            };
            if let SearchJob::Done(chosen) = job {
                self.search = None;
                return Poll::Ready(chosen.expect("a running game has a move"));
            }
            self.search = Some(self.searches.start(job));
        }
    }

    /// A search is dropped when its position is gone. A `retry` sets the position of only one game.
    pub fn tell(&mut self, update: Update) {
        if let Update::Event(Event::End(..)) = update {
            self.challenge.take_if(|it| it.is_retry);
        }
        if let Update::Event(Event::End(..)) | Update::Undone(_) = update {
            self.search = None;
        }
    }
}
