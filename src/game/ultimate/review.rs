//! Finding the move after which each side's chances fell most.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    Estimate, Game, SearchBudget, Square,
    heuristics::score,
    search::{per_cent, search},
};
use crate::game::{ByMark, Mark, SearchJob};

/// This many positions share the work of one hard move.
const POSITIONS_PER_STEP: usize = 8;

#[derive(Debug)]
pub struct Review {
    pub game: Arc<Game>,
    setbacks: ByMark<Option<Setback>>,
}

/// A move that lowered its player's chances.
#[derive(Debug)]
pub struct Setback {
    /// The game just before the move.
    pub game: Arc<Game>,
    pub played: Square,
    pub instead: Square,
    /// The player's chances, as in [`Estimate::chance`].
    pub before: u8,
    pub after: u8,
}

impl Review {
    /// Reviews `game`, after the `given` moves that it started with.
    pub fn of(game: Arc<Game>, given: usize, budget: SearchBudget) -> SearchJob<Review> {
        Review::estimate_from(game, given, given, budget, Vec::new())
    }

    /// The worst setback of `side`, or of either side if that is `None`.
    pub fn worst_setback(&self, side: Option<Mark>) -> Option<&Setback> {
        let sides = Mark::BOTH.into_iter().filter(|&mark| side.is_none_or(|side| side == mark));
        sides.filter_map(|mark| self.setbacks[mark].as_ref()).max_by_key(|it| it.fall())
    }

    /// Searches the positions from move `next` on. `estimates` has those from `given` to `next`.
    fn estimate_from(
        game: Arc<Game>,
        given: usize,
        next: usize,
        budget: SearchBudget,
        mut estimates: Vec<Estimate>,
    ) -> SearchJob<Review> {
        if next > game.moves().len() {
            return SearchJob::Done(Review::conclude(game, given, estimates));
        }
        SearchJob::step(budget.hard, move |is_wanted| {
            let (work, mut rng) = (budget.hard / POSITIONS_PER_STEP as u32, Rng::with_seed(0));
            for count in (next..=game.moves().len()).take(POSITIONS_PER_STEP) {
                estimates.extend(search(game.rewound(count).position(), work, &mut rng, is_wanted));
            }
            Review::estimate_from(game, given, next + POSITIONS_PER_STEP, budget, estimates)
        })
    }

    /// Finds the setbacks, from the last move back, since what became of a move says more about it
    /// than the search before it.
    fn conclude(game: Arc<Game>, given: usize, mut estimates: Vec<Estimate>) -> Review {
        let mut setbacks = ByMark::<Option<Setback>>::default();
        let last = game.position();
        // `chance` is always that of the side to move. Only a finished game has no estimate.
        let mut chance = match last.outcome() {
            Some(outcome) => per_cent(score(outcome, last.next_mark())),
            None => estimates.pop().map_or(50, |it| it.chance),
        };
        for (count, estimate) in (given..game.moves().len()).zip(estimates).rev() {
            let (played, after) = (game.moves()[count], 100 - chance);
            chance = if played == estimate.best { after } else { after.max(estimate.chance) };
            let worst = &mut setbacks[Mark::BOTH[count % 2]];
            if chance - after >= worst.as_ref().map_or(1, Setback::fall) {
                let (game, instead) = (Arc::new(game.rewound(count)), estimate.best);
                *worst = Some(Setback { game, played, instead, before: chance, after });
            }
        }
        Review { game, setbacks }
    }
}

impl Setback {
    /// The move's number, counting both sides' moves from 1.
    pub fn number(&self) -> usize {
        self.game.moves().len() + 1
    }

    pub fn mark(&self) -> Mark {
        self.game.position().next_mark()
    }

    fn fall(&self) -> u8 {
        self.before - self.after
    }
}
