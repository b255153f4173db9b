//! The computer in its seat.

use crate::{
    game::{AnyGame, Computer, Move, SearchJob},
    protocol::Event,
    scheduler::{SearchHandle, SearchQueue},
    session::Update,
};

pub struct ComputerPlayer {
    computer: Computer,
    /// The position from which its games start, unless the variant changes.
    pub opening: AnyGame,
    /// The computer's searches count against the address of its opponent.
    searches: SearchQueue,
    search: Option<SearchHandle<Option<Move>>>,
}

impl ComputerPlayer {
    pub fn new(computer: Computer, opening: AnyGame, searches: SearchQueue) -> ComputerPlayer {
        ComputerPlayer { computer, opening, searches, search: None }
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

    /// A search is dropped when its position is gone.
    pub fn tell(&mut self, update: Update) {
        if let Update::Event(Event::End(..)) | Update::Undone(_) = update {
            self.search = None;
        }
    }
}
