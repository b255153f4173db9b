//! A search within a budget, and what it finds.

use fastrand::Rng;

use super::{Position, Square, tree::Tree};
use crate::game::{IsWanted, Outcome};

/// How much work a search may do. Work is counted in moves tried and not in time, so
/// that a seed gives the same game on a busy machine.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// The budget of a `hard` move and of a hint. No level gets more.
    pub hard: u32,
}

impl SearchBudget {
    /// A `hard` move takes about a quarter of a second.
    pub const DEFAULT: SearchBudget = SearchBudget { hard: 18_000_000 };

    /// For tests that make hundreds of `hard` searches.
    #[cfg(test)]
    pub const SMALL: SearchBudget = SearchBudget { hard: 50_000 };
}

/// What a search has found out about a position.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The best move, and a few that the search expects after it. It has the reply at least, unless
    /// the best move ends the game.
    pub line: Vec<Square>,
    /// What the side to move can expect, from 0 for a sure loss to 100 for a sure win.
    pub chance: u8,
    /// The result with best play, if the search has seen to the end.
    pub proved: Option<Outcome>,
    pub playouts: u32,
    /// How much of its budget the search has used.
    pub work: u32,
}

impl Estimate {
    pub fn best(&self) -> Square {
        self.line[0]
    }

    pub fn reply(&self) -> Option<Square> {
        self.line.get(1).copied()
    }
}

/// `None` if the game is over. A search that is no longer wanted ends with what it has.
pub fn search(
    position: &Position,
    work: u32,
    rng: &mut Rng,
    is_wanted: IsWanted,
) -> Option<Estimate> {
    let mut tree = Tree::new(position, rng)?;
    for visits in 0u32.. {
        if tree.work >= work || tree.proved().is_some() || visits % 256 == 0 && !is_wanted() {
            break;
        }
        tree.grow();
    }
    let (score, proved) = (tree.best_score()?, tree.proved());
    let chance = if proved.is_some() { per_cent(score) } else { per_cent(score).clamp(1, 99) };
    Some(Estimate {
        line: tree.expected_line(),
        chance,
        proved,
        playouts: tree.playouts,
        work: tree.work,
    })
}

fn per_cent(score: f32) -> u8 {
    (100.0 * score).round() as u8
}
