//! The computer in its seat.

use crate::{
    game::{AnyGame, Computer, Level, Move, SearchJob},
    net::{ClientAddress, Thinking},
    server::thinker::Thinker,
};

pub struct Opponent {
    computer: Computer,
    /// Its searches count against the address of its player.
    origin: ClientAddress,
    thinker: Thinker,
    thinking: Option<Thinking<Option<Move>>>,
}

impl Opponent {
    pub fn new(computer: Computer, origin: ClientAddress, thinker: Thinker) -> Box<Opponent> {
        Box::new(Opponent { computer, origin, thinker, thinking: None })
    }

    pub fn level(&self) -> Level {
        self.computer.level
    }

    /// Its move in `game`, where it is on turn. Cancel-safe: a search goes on between calls.
    pub async fn choose(&mut self, game: &AnyGame) -> Move {
        let chosen = match &mut self.thinking {
            Some(thinking) => thinking.await,
            None => match self.computer.choose(game) {
                SearchJob::Done(chosen) => chosen,
                thought => self.thinking.insert(self.thinker.start(self.origin, thought)).await,
            },
        };
        self.stop_thinking();
        chosen.expect("a running game has a move")
    }

    pub fn stop_thinking(&mut self) {
        self.thinking = None;
    }
}
