//! What each legal move is worth.

use std::cmp::Reverse;

use super::{Position, SearchBudget, batch::evaluate_each};
use crate::game::{Candidate, IsWanted, SearchJob, SearchKind};

/// Every legal move, best first. Each has a search of its own, since one search from `position`
/// would spend too little on the bad moves to tell them apart.
pub fn candidates(position: Position, budget: SearchBudget) -> SearchJob<Vec<Candidate>> {
    SearchJob::pending(SearchKind::Position, move |is_wanted| ranked(position, budget, is_wanted))
}

fn ranked(position: Position, budget: SearchBudget, is_wanted: IsWanted) -> Vec<Candidate> {
    let successors = Vec::from_iter(position.legal_moves().map(|it| position.then(it)));
    let evaluations = evaluate_each(&successors, budget.hard / 3, budget.hard / 18, is_wanted);
    let mut all = Vec::new();
    for (square, after) in position.legal_moves().zip(evaluations) {
        let result = position.then(square).outcome();
        let proved = result.or(after.estimate.and_then(|it| it.proved));
        // Of two sure wins, the one that ends the game now is better.
        let rank = Reverse((100 - after.chance, result.is_some()));
        all.push((rank, Candidate { chosen: square.into(), chance: 100 - after.chance, proved }));
    }
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, candidate)| candidate).collect()
}
