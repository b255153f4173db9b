//! The computer in its seat.

use crate::{
    game::{AnyGame, Computer, Level, Move, SearchJob},
    scheduler::{SearchHandle, SearchQueue},
};

pub struct ComputerPlayer {
    computer: Computer,
    /// The computer's searches count against the address of its opponent.
    searches: SearchQueue,
    search: Option<SearchHandle<Option<Move>>>,
}

impl ComputerPlayer {
    pub fn new(computer: Computer, searches: SearchQueue) -> ComputerPlayer {
        ComputerPlayer { computer, searches, search: None }
    }

    pub fn level(&self) -> Level {
        self.computer.level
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
        self.stop_searching();
        chosen.expect("a running game has a move")
    }

    pub fn stop_searching(&mut self) {
        self.search = None;
    }
}
