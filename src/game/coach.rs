//! Hints and reviews. The standard game is solved, and ultimate can only be searched.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    AnyGame, Game, Mark, Outcome, SearchBudget, SearchJob,
    review::mistakes,
    solver::forecast,
    ultimate::{self, Estimate, search},
};

#[derive(Clone, Debug)]
pub enum Advice {
    Hint(Hint),
    Review(Review),
}

#[derive(Clone, Debug)]
pub enum Hint {
    Solved(Game),
    Searched(Arc<ultimate::Game>, Estimate),
}

#[derive(Clone, Debug)]
pub enum Review {
    Solved(Game),
    Searched(Arc<ultimate::Review>),
}

impl Hint {
    /// `game` must not be over. The same position always gets the same hint.
    pub fn of(game: &AnyGame, budget: SearchBudget) -> SearchJob<Hint> {
        match game.clone() {
            AnyGame::Standard(game) => SearchJob::Done(Hint::Solved(game)),
            AnyGame::Ultimate(game) => SearchJob::step(budget.hard, move |is_wanted| {
                let estimate =
                    search(game.position(), budget.hard, &mut Rng::with_seed(0), is_wanted);
                SearchJob::Done(Hint::Searched(game, estimate.expect("the game goes on")))
            }),
        }
    }
}

impl Review {
    pub fn of(game: &AnyGame, budget: SearchBudget) -> SearchJob<Review> {
        match game.clone() {
            AnyGame::Standard(game) => SearchJob::Done(Review::Solved(game)),
            AnyGame::Ultimate(game) => {
                ultimate::Review::of(game, budget).map(|it| Review::Searched(Arc::new(it)))
            }
        }
    }

    /// The game just before the move that `side` should try again.
    pub fn turning_point(&self, side: Mark) -> Option<AnyGame> {
        match self {
            Review::Solved(game) => {
                let first = mistakes(game).into_iter().find(|it| it.mark() == side)?;
                Some(AnyGame::Standard(first.position))
            }
            Review::Searched(review) => Some(AnyGame::Ultimate(review.turning_point(side)?.game)),
        }
    }

    /// Whether the turning point of `side` is only the start of a slow decline.
    pub fn has_no_decisive_move(&self, side: Mark) -> bool {
        matches!(self, Review::Searched(review) if review.worst_setback(Some(side)).is_none())
    }

    /// Whether `side` is known to have had at least a draw when the game stopped.
    pub fn was_not_lost(&self, side: Mark) -> bool {
        matches!(self, Review::Solved(game) if forecast(*game) != Outcome::Win(side.other()))
    }
}
