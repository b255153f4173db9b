//! A move that cost its player many points, and how it differs from the better one.

use super::{Game, Reasons, Square};
use crate::game::Mark;

#[derive(Debug)]
pub struct Mistake {
    /// The game just before the move.
    pub game: Game,
    /// The move, and those that the search expects after it.
    pub line: Vec<Square>,
    /// The same for the search's own move.
    pub better_line: Vec<Square>,
    /// The player's chances, as in [`Estimate::chance`](super::Estimate::chance).
    pub before: u8,
    pub after: u8,
}

impl Mistake {
    /// The move's number, counting both sides' moves from 1.
    pub fn number(&self) -> usize {
        self.game.moves().len() + 1
    }

    pub fn mark(&self) -> Mark {
        self.game.position().next_mark()
    }

    pub fn played(&self) -> Square {
        self.line[0]
    }

    /// The answer that the search expects, unless the move ended the game.
    pub fn reply(&self) -> Option<Square> {
        self.line.get(1).copied()
    }

    pub fn instead(&self) -> Square {
        self.better_line[0]
    }

    /// What speaks against the move that was played, and not against the search's.
    pub fn against(&self) -> Reasons {
        Reasons::only_in(self.game.position(), &self.line, &self.better_line, self.mark().other())
    }

    /// What speaks for the search's move, and not for the one that was played.
    pub fn missed(&self) -> Reasons {
        Reasons::only_in(self.game.position(), &self.better_line, &self.line, self.mark())
    }
}
