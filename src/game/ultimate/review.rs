//! The players' chances through a game, and the moves after which they fell.

use std::{cmp::Reverse, mem::discriminant, sync::Arc};

use fastrand::Rng;

use super::{
    Estimate, Game, Reason, SearchBudget, Square,
    heuristics::score,
    reasons,
    search::{per_cent, search},
};
use crate::game::{Mark, SearchJob};

/// This many positions share the work of one hard move.
const POSITIONS_PER_STEP: usize = 8;

#[derive(Debug)]
pub struct Review {
    pub game: Arc<Game>,
    /// X's chances in each position, from the empty board to the last.
    pub chances: Vec<u8>,
    /// The search's move in each position that has one.
    best: Vec<Square>,
}

/// A move that lowered its player's chances.
#[derive(Debug)]
pub struct Setback {
    /// The game just before the move.
    pub game: Arc<Game>,
    pub played: Square,
    /// The answer to `played` that the search expects, unless `played` ended the game.
    pub reply: Option<Square>,
    pub instead: Square,
    /// The player's chances, as in [`Estimate::chance`].
    pub before: u8,
    pub after: u8,
}

impl Review {
    /// A fall of fewer points than this may be no more than the search's own noise.
    pub const DECISIVE: u8 = 10;

    pub fn of(game: Arc<Game>, budget: SearchBudget) -> SearchJob<Review> {
        Review::estimate_from(game, 0, budget, Vec::new())
    }

    /// The worst setback of `side`, or of either side if that is `None`, if any was decisive.
    pub fn worst_setback(&self, side: Option<Mark>) -> Option<Setback> {
        let worst = self.setbacks(side).min_by_key(|it| Reverse(it.fall()));
        worst.filter(|it| it.fall() >= Review::DECISIVE)
    }

    /// The move for `side` to try again: the worst, or if none was decisive, the one with which
    /// their chances began to fall from their height.
    pub fn turning_point(&self, side: Mark) -> Option<Setback> {
        let from_the_height = || self.setbacks(Some(side)).min_by_key(|it| Reverse(it.before));
        self.worst_setback(Some(side)).or_else(from_the_height)
    }

    fn setbacks(&self, side: Option<Mark>) -> impl Iterator<Item = Setback> {
        (0..self.game.moves().len()).filter_map(move |count| {
            let mark = Mark::BOTH[count % 2];
            let [before, after] = [count, count + 1].map(|it| seen_by(mark, self.chances[it]));
            (after < before && side.is_none_or(|side| side == mark)).then(|| Setback {
                game: Arc::new(self.game.rewound(count)),
                played: self.game.moves()[count],
                reply: self.best.get(count + 1).copied(),
                instead: self.best[count],
                before,
                after,
            })
        })
    }

    /// Searches the positions from move `next` on. `estimates` has those before it.
    fn estimate_from(
        game: Arc<Game>,
        next: usize,
        budget: SearchBudget,
        mut estimates: Vec<Estimate>,
    ) -> SearchJob<Review> {
        if next > game.moves().len() {
            return SearchJob::Done(Review::conclude(game, &estimates));
        }
        SearchJob::step(budget.hard, move |is_wanted| {
            let (work, mut rng) = (budget.hard / POSITIONS_PER_STEP as u32, Rng::with_seed(0));
            for count in (next..=game.moves().len()).take(POSITIONS_PER_STEP) {
                estimates.extend(search(game.rewound(count).position(), work, &mut rng, is_wanted));
            }
            Review::estimate_from(game, next + POSITIONS_PER_STEP, budget, estimates)
        })
    }

    /// Works out the chances from the last move back, since what became of a move says more about
    /// it than the search before it.
    fn conclude(game: Arc<Game>, estimates: &[Estimate]) -> Review {
        let (last, played) = (game.position(), game.moves());
        // `chance` is always that of the side to move. Only a finished game has no estimate.
        let mut chance = match last.outcome() {
            Some(outcome) => per_cent(score(outcome, last.next_mark())),
            None => estimates[played.len()].chance,
        };
        let mut chances = vec![seen_by(last.next_mark(), chance); played.len() + 1];
        for (count, (&played, estimate)) in played.iter().zip(estimates).enumerate().rev() {
            let after = 100 - chance;
            chance = if played == estimate.best { after } else { after.max(estimate.chance) };
            chances[count] = seen_by(Mark::BOTH[count % 2], chance);
        }
        Review { chances, best: estimates.iter().map(|it| it.best).collect(), game }
    }
}

/// Turns X's chances into those of `mark`, or the other way round.
fn seen_by(mark: Mark, chance: u8) -> u8 {
    if mark == Mark::X { chance } else { 100 - chance }
}

impl Setback {
    /// The move's number, counting both sides' moves from 1.
    pub fn number(&self) -> usize {
        self.game.moves().len() + 1
    }

    pub fn mark(&self) -> Mark {
        self.game.position().next_mark()
    }

    /// What speaks against the move that was played, and not against the search's.
    pub fn drawbacks(&self) -> Vec<Reason> {
        self.only_for(self.played, self.instead).filter(Reason::is_drawback).collect()
    }

    /// What speaks for the search's move, and not for the one that was played.
    pub fn missed(&self) -> Vec<Reason> {
        self.only_for(self.instead, self.played).filter(|it| !it.is_drawback()).collect()
    }

    /// The reasons of one move that are of a kind that the other has none of.
    fn only_for(&self, one: Square, other: Square) -> impl Iterator<Item = Reason> {
        let [one, other] = [one, other].map(|it| reasons(self.game.position(), it));
        one.into_iter()
            .filter(move |it| other.iter().all(|its| discriminant(its) != discriminant(it)))
    }

    fn fall(&self) -> u8 {
        self.before - self.after
    }
}
