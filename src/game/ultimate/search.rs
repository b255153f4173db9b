//! A search within a budget, and what it finds.

use fastrand::Rng;

use super::{Position, Square, tree::Tree};
use crate::game::{IsWanted, Outcome};

/// How much work a search may do. Work is counted in moves tried and not in time, so
/// that a seed gives the same game on a busy machine.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// The budget of a `hard` move, a hint and a step of a review. No level gets more.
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
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub best: Square,
    /// The answer to `best` that the search expects, unless `best` ends the game.
    pub reply: Option<Square>,
    /// What the side to move can expect, from 0 for a sure loss to 100 for a sure win.
    pub chance: u8,
    /// The result with best play, if the search has seen to the end.
    pub proved: Option<Outcome>,
    pub playouts: u32,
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
    let ((best, score), proved) = (tree.best()?, tree.proved());
    let chance = if proved.is_some() { per_cent(score) } else { per_cent(score).clamp(1, 99) };
    Some(Estimate { best, reply: tree.expected_reply(), chance, proved, playouts: tree.playouts })
}

pub(super) fn per_cent(score: f32) -> u8 {
    (100.0 * score).round() as u8
}
