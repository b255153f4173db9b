//! A search within a budget, and what it finds.

use fastrand::Rng;

use super::{Position, Square, tree::Tree};
use crate::game::{IsWanted, Outcome};

/// Work is counted in moves made, so that a seed gives the same game on a busy machine.
/// This much takes about a quarter of a second. Unit tests are too many for that.
pub const HARD: u32 = if cfg!(test) { 50_000 } else { 18_000_000 };
pub const MEDIUM: u32 = 3_000;

/// What a search has found out about a position.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub best: Square,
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
    Some(Estimate { best, chance, proved, playouts: tree.playouts })
}

pub(super) fn per_cent(score: f32) -> u8 {
    (100.0 * score).round() as u8
}
