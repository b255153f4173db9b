//! What each legal move is worth.

use std::cmp::Reverse;

use super::{
    Position, SearchBudget,
    batch::{Effort, evaluate_each},
};
use crate::game::{Candidate, SearchJob};

const EFFORT: Effort = Effort { hard_moves: 2, max_divisor: usize::MAX };

/// Every legal move, best first. Each has a search of its own, since one search from `position`
/// would spend too little on the bad moves to tell them apart.
pub fn candidates(position: Position, budget: SearchBudget) -> SearchJob<Vec<Candidate>> {
    let successors = position.legal_moves().map(|it| position.then(it)).collect();
    evaluate_each(successors, EFFORT, budget).map(move |evaluations| {
        let mut all = Vec::new();
        for (square, after) in position.legal_moves().zip(evaluations) {
            let result = position.then(square).outcome();
            let proved = result.or(after.estimate.and_then(|it| it.proved));
            // Of two sure wins, the one that ends the game now is better.
            let rank = Reverse((100 - after.chance, result.is_some()));
            all.push((
                rank,
                Candidate { chosen: square.into(), chance: 100 - after.chance, proved },
            ));
        }
        all.sort_by_key(|(rank, _)| *rank);
        all.into_iter().map(|(_, candidate)| candidate).collect()
    })
}
