//! The computer in its seat.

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

    /// The computer's move in `game`, where it is on turn. Cancel-safe: a search goes on between
    /// calls.
    pub async fn choose(&mut self, game: &AnyGame) -> Move {
        let chosen = match &mut self.search {
            Some(search) => search.await,
            None => match self.computer.choose(game) {
                SearchJob::Done(chosen) => chosen,
                job => self.search.insert(self.searches.start(job)).await,
            },
        };
        self.search = None;
        chosen.expect("a running game has a move")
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
