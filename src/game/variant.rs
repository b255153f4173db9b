//! Both games behind one type, which is all that the server knows of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{BoardError, Cell, Game, Illegal, Mark, Move, Outcome, ultimate};

/// Which game is played.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Variant {
    /// One board of nine cells.
    #[default]
    Standard,
    /// Nine small boards, where each move chooses the board of the next.
    Ultimate,
}

/// A game of either variant. Every event carries one, so the large one is shared and not copied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnyGame {
    Standard(Game),
    Ultimate(Arc<ultimate::Game>),
}

impl Variant {
    pub(crate) const ALL: [Variant; 2] = [Variant::Standard, Variant::Ultimate];

    /// Whether someone who has chosen this may be given `game`. Everyone plays the standard one.
    pub(crate) fn admits(self, game: Variant) -> bool {
        game == self || game == Variant::Standard
    }
}

impl AnyGame {
    pub fn new(variant: Variant) -> AnyGame {
        match variant {
            Variant::Standard => AnyGame::Standard(Game::new()),
            Variant::Ultimate => AnyGame::Ultimate(Arc::new(ultimate::Game::new())),
        }
    }

    /// The game after the moves with these numbers, or `None` if one of them is illegal.
    pub fn replay(variant: Variant, numbers: &[u8]) -> Option<AnyGame> {
        let mut game = AnyGame::new(variant);
        for &number in numbers {
            game.play(Move::from_number(number)?).ok()?;
        }
        Some(game)
    }

    pub fn variant(&self) -> Variant {
        match self {
            AnyGame::Standard(_) => Variant::Standard,
            AnyGame::Ultimate(_) => Variant::Ultimate,
        }
    }

    /// A refused move changes nothing.
    pub fn play(&mut self, chosen: Move) -> Result<(), Illegal> {
        match (self, chosen.board) {
            (AnyGame::Standard(game), None) => Ok(game.play(chosen.cell)?),
            (AnyGame::Standard(_), Some(board)) => Err(Illegal::Board(BoardError::Wrong(board))),
            (AnyGame::Ultimate(game), _) => Arc::make_mut(game).play(chosen),
        }
    }

    pub fn move_count(&self) -> usize {
        match self {
            AnyGame::Standard(game) => game.moves().len(),
            AnyGame::Ultimate(game) => game.moves().len(),
        }
    }

    pub fn last_move(&self) -> Option<Move> {
        self.moves().next_back()
    }

    /// This game as it stood after its first `count` moves.
    pub fn rewound(&self, count: usize) -> AnyGame {
        match self {
            AnyGame::Standard(game) => AnyGame::Standard(game.rewound(count)),
            AnyGame::Ultimate(game) => AnyGame::Ultimate(Arc::new(game.rewound(count))),
        }
    }

    /// This game without the move that ended it, if one did.
    pub fn unfinished(&self) -> AnyGame {
        self.outcome().map_or_else(|| self.clone(), |_| self.rewound(self.move_count() - 1))
    }

    /// The moves so far, X's first.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> {
        (0..self.move_count()).map(move |index| match self {
            AnyGame::Standard(game) => game.moves()[index].into(),
            AnyGame::Ultimate(game) => game.moves()[index].into(),
        })
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            AnyGame::Standard(game) => game.successors().map(|(cell, _)| cell.into()).collect(),
            AnyGame::Ultimate(game) => game.position().legal_moves().map(Move::from).collect(),
        }
    }

    /// The cells that have won the game, or in ultimate the small boards.
    pub fn winning_line(&self) -> impl Iterator<Item = Cell> {
        Cell::ALL.into_iter().filter(move |&cell| match self {
            AnyGame::Standard(game) => game.board().is_in_line(cell),
            AnyGame::Ultimate(game) => game.position().is_in_line(cell),
        })
    }

    /// The moves as `bot from` takes them: `1425`, or `55,53,37`.
    pub fn record(&self) -> String {
        match self {
            AnyGame::Standard(game) => {
                game.moves().iter().map(|it| char::from(b'0' + it.position())).collect()
            }
            AnyGame::Ultimate(_) => Vec::from_iter(self.moves().map(|it| it.to_string())).join(","),
        }
    }

    /// The side that did not make the last move, whether or not the game is over.
    pub fn next_mark(&self) -> Mark {
        Mark::of_move(self.move_count() + 1)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            AnyGame::Standard(game) => game.outcome(),
            AnyGame::Ultimate(game) => game.position().outcome(),
        }
    }
}

#[cfg(test)]
impl AnyGame {
    /// The standard game after `positions`, one digit a move.
    pub fn after(positions: &str) -> AnyGame {
        AnyGame::Standard(Game::after(positions))
    }
}
