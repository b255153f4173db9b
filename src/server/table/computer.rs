//! The computer in its seat.

use crate::{
    game::{AnyGame, Computer, Move, SearchJob},
    protocol::{Change, ComputerGame},
    scheduler::{Search, SearchQueue},
};

pub struct ComputerPlayer {
    computer: Computer,
    /// Games start from this setup's position, or with `None` on an empty board.
    setup: Option<ComputerGame>,
    /// The computer's searches count against the address of its opponent.
    searches: SearchQueue,
    search: Search<Option<Move>>,
}

impl ComputerPlayer {
    pub fn new(computer: Computer, setup: ComputerGame, searches: SearchQueue) -> ComputerPlayer {
        ComputerPlayer { computer, setup: Some(setup), searches, search: Search::default() }
    }

    /// The position from which the next game starts, unless the variant changes.
    pub fn opening(&self) -> Option<&AnyGame> {
        self.setup.as_ref().map(|it| &it.opening)
    }

    /// The computer's move in `game`, where it is on turn. Cancel-safe.
    pub async fn choose(&mut self, game: &AnyGame) -> Move {
        if !self.search.is_running() {
            match self.computer.choose(game) {
                SearchJob::Done(chosen) => return chosen.expect("a running game has a move"),
                job => self.search.start(job, self.searches.clone()),
            }
        }
        self.search.result().await.expect("a running game has a move")
    }

    pub fn follow(&mut self, change: Change) {
        // A `retry` sets the opening position of only one game.
        if let Change::Ended(_) = change {
            self.setup.take_if(|it| it.is_retry);
        }
        // The position that was being searched is no longer on the board.
        if let Change::Ended(_) | Change::Undone(_) = change {
            self.search.stop();
        }
    }
}
