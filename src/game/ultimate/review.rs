//! The players' chances through a game, and the moves after which they fell.

use std::{cmp::Reverse, sync::Arc};

use super::{Game, Mistake, SearchBudget, Square, game_search::GameSearch};
use crate::game::{Mark, SearchJob, SearchKind};

#[derive(Debug)]
pub struct Review {
    pub game: Arc<Game>,
    /// X's chances in each position, from the empty board to the last.
    pub chances: Vec<u8>,
    /// The moves that the search expects in each position, the best first.
    lines: Vec<Vec<Square>>,
}

impl Review {
    /// A fall of fewer points than this may be no more than the search's own noise.
    pub const LEAST_FALL: u8 = 10;

    pub fn of(game: Arc<Game>, budget: SearchBudget) -> SearchJob<Review> {
        SearchJob::pending(SearchKind::Review, move |is_wanted| {
            let search = GameSearch::run(&game, budget.hard / 4 * 5, is_wanted);
            let of_x = |(count, chance)| seen_by(Mark::of_move(count + 1), chance);
            let chances = search.chances().into_iter().enumerate().map(of_x).collect();
            Review { chances, lines: search.lines(), game }
        })
    }

    /// Both sides' mistakes, in the order of the game.
    pub fn mistakes(&self) -> Vec<Mistake> {
        (1..=self.game.moves().len()).filter_map(|number| self.mistake_at(number)).collect()
    }

    /// The move with this number, if it was a mistake.
    pub fn mistake_at(&self, number: usize) -> Option<Mistake> {
        let [before, after] = self.chances_around(number);
        (before >= after + Review::LEAST_FALL).then(|| Mistake {
            game: self.game.rewound(number - 1),
            line: [&[self.game.moves()[number - 1]], &self.lines[number][..]].concat(),
            better_line: self.lines[number - 1].clone(),
            before,
            after,
        })
    }

    /// The chances of whoever made the move with this number, before it and after it.
    pub fn chances_around(&self, number: usize) -> [u8; 2] {
        [number - 1, number].map(|count| seen_by(Mark::of_move(number), self.chances[count]))
    }

    /// The number of the move with which the chances of `side` began to fall from their highest.
    pub fn start_of_decline(&self, side: Mark) -> Option<usize> {
        let own = (1..=self.game.moves().len()).filter(|&number| Mark::of_move(number) == side);
        let falls = own.map(|number| (number, self.chances_around(number)));
        let falls = falls.filter(|(_, [before, after])| after < before);
        falls.min_by_key(|(_, [before, _])| Reverse(*before)).map(|(number, _)| number)
    }
}

/// Turns X's chances into those of `mark`, or the other way round.
fn seen_by(mark: Mark, chance: u8) -> u8 {
    if mark == Mark::X { chance } else { 100 - chance }
}
