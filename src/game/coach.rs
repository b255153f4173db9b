//! Hints, reviews and analyses. The standard game is solved, and ultimate can only be searched.

use std::sync::Arc;

use super::{
    AnyGame, Candidate, Game, Mark, Move, Outcome, SearchBudget, SearchJob, SearchKind, Variant,
    review::{chances, mistakes},
    solver::{best_moves, forecast},
    ultimate::{self, Estimate},
};

#[derive(Clone, Debug)]
pub enum Advice {
    Hint(Hint),
    Review(Review),
    /// A position of ultimate, and its legal moves, best first.
    Candidates(Arc<ultimate::Game>, Vec<Candidate>),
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
            AnyGame::Ultimate(game) => SearchJob::pending(SearchKind::Position, move |is_wanted| {
                let estimate = ultimate::estimate(game.position(), budget.hard / 5, is_wanted);
                Hint::Searched(game, estimate.expect("the game goes on"))
            }),
        }
    }

    pub fn moves(&self) -> Vec<Move> {
        match self {
            Hint::Solved(game) => best_moves(*game).into_iter().map(Move::from).collect(),
            Hint::Searched(_, estimate) => vec![estimate.best().into()],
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

    pub fn variant(&self) -> Variant {
        match self {
            Review::Solved(_) => Variant::Standard,
            Review::Searched(_) => Variant::Ultimate,
        }
    }

    pub fn game(&self) -> AnyGame {
        match self {
            Review::Solved(game) => AnyGame::Standard(*game),
            Review::Searched(review) => AnyGame::Ultimate(review.game.clone()),
        }
    }

    /// What should have been played in place of the move with this number, if that was a mistake.
    pub fn better_moves(&self, number: usize) -> Vec<Move> {
        match self {
            Review::Solved(game) => {
                let mistake = mistakes(game).into_iter().find(|it| it.number() == number);
                mistake.into_iter().flat_map(|it| it.instead).map(Move::from).collect()
            }
            Review::Searched(review) => {
                Vec::from_iter(review.mistake_at(number).map(|it| it.instead().into()))
            }
        }
    }

    /// X's chances in each position, from the empty board to the last.
    pub fn chances(&self) -> Vec<u8> {
        match self {
            Review::Solved(game) => chances(game),
            Review::Searched(review) => review.chances.clone(),
        }
    }

    /// The numbers of both sides' mistakes, in the order of the game.
    pub fn mistakes(&self) -> Vec<usize> {
        let chances = self.chances();
        let is_mistake = |&number: &usize| fall(&chances, number) >= ultimate::Review::LEAST_FALL;
        (1..chances.len()).filter(is_mistake).collect()
    }

    /// The same numbers, from the largest fall down. Of equal ones, the later decided more.
    pub fn mistakes_by_size(&self) -> Vec<usize> {
        let (mut numbers, chances) = (self.mistakes(), self.chances());
        numbers.sort_by_key(|&number| fall(&chances, number));
        numbers.reverse();
        numbers
    }

    /// The number of the first mistake of `side`, or of either side if that is `None`.
    pub fn first_mistake(&self, side: Option<Mark>) -> Option<usize> {
        self.mistakes().into_iter().find(|&it| side.is_none_or(|side| side == Mark::of_move(it)))
    }

    /// The number of the move to try again: the first mistake, or else the start of a slow decline.
    pub fn move_to_retry(&self, side: Option<Mark>) -> Option<usize> {
        let decline = || match self {
            Review::Solved(_) => None,
            Review::Searched(review) => review.start_of_decline(side?),
        };
        self.first_mistake(side).or_else(decline)
    }

    /// Whether `side` is known to have had at least a draw when the game stopped.
    pub fn was_not_lost(&self, side: Mark) -> bool {
        matches!(self, Review::Solved(game) if forecast(*game) != Outcome::Win(side.other()))
    }
}

/// How many points the move with this number cost its player. No move gains its player any.
fn fall(chances: &[u8], number: usize) -> u8 {
    chances[number - 1].abs_diff(chances[number])
}
