//! Searching many positions within one budget.

use super::{Estimate, Position, estimate};
use crate::game::IsWanted;

/// What a search has found out about a position, which may be the end of a game.
pub struct Evaluation {
    /// As in [`Estimate::chance`].
    pub chance: u8,
    /// `None` if the game is over.
    pub estimate: Option<Estimate>,
}

/// Evaluates `positions` in their order, with `work` for all of them and `most` for any one.
/// A proof ends a search early, and so leaves more for the others.
pub fn evaluate_each(
    positions: &[Position],
    mut work: u32,
    most: u32,
    is_wanted: IsWanted,
) -> Vec<Evaluation> {
    let evaluate = |(index, position): (usize, &Position)| {
        let share = work / (positions.len() - index) as u32;
        let estimate = estimate(position, share.min(most), is_wanted);
        work = work.saturating_sub(estimate.as_ref().map_or(0, |it| it.work));
        let result = position.outcome().map(|it| it.chance_of(position.next_mark()));
        let chance = result.or(estimate.as_ref().map(|it| it.chance));
        Evaluation { chance: chance.expect("a game that goes on has an estimate"), estimate }
    };
    positions.iter().enumerate().map(evaluate).collect()
}
