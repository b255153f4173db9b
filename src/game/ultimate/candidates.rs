//! What each legal move is worth.

use std::cmp::Reverse;

use super::{Position, SearchBudget, estimate};
use crate::game::{Candidate, IsWanted, SearchJob, SearchKind};

/// Every legal move, best first. Each has a search of its own, since one search from `position`
/// would spend too little on the bad moves to tell them apart.
pub fn candidates(position: Position, budget: SearchBudget) -> SearchJob<Vec<Candidate>> {
    SearchJob::pending(SearchKind::Position, move |is_wanted| ranked(position, budget, is_wanted))
}

fn ranked(position: Position, budget: SearchBudget, is_wanted: IsWanted) -> Vec<Candidate> {
    // The moves share a third of the budget, and none gets more than a sixth of that.
    let work = budget.hard / 3 / position.legal_moves().count().max(6) as u32;
    let mut all = Vec::new();
    for square in position.legal_moves() {
        let after = position.then(square);
        let (chance, proved) = match after.outcome() {
            Some(result) => (result.chance_of(position.next_mark()), Some(result)),
            None => {
                let estimate = estimate(&after, work, is_wanted).expect("the game goes on");
                (100 - estimate.chance, estimate.proved)
            }
        };
        // Of two sure wins, the one that ends the game now is better.
        let rank = Reverse((chance, after.outcome().is_some()));
        all.push((rank, Candidate { chosen: square.into(), chance, proved }));
    }
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, candidate)| candidate).collect()
}
