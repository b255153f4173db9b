//! The computer as an opponent.

use fastrand::Rng;

use super::{
    AnyGame, Cell, Game, Move, SearchBudget, SearchJob, solver,
    ultimate::{search, winning_or_random_move},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Level {
    Easy,
    #[default]
    Medium,
    Hard,
}

/// One opponent, through its rematches.
pub(crate) struct Computer {
    pub level: Level,
    budget: SearchBudget,
    rng: Rng,
}

impl Computer {
    /// With a seed, the choices depend only on that seed, on the moves played, and on how many
    /// `earlier` opponents its player has had.
    pub fn new(level: Level, budget: SearchBudget, seed: Option<u64>, earlier: u32) -> Computer {
        // The seed is scrambled first, or one seed's second opponent would be the next seed's
        // first.
        let scrambled = seed.map_or_else(Rng::new, Rng::with_seed).u64(..);
        Computer { level, budget, rng: Rng::with_seed(scrambled.wrapping_add(earlier.into())) }
    }

    /// A move for the side on turn, or `None` if the game is over.
    pub fn choose(&mut self, game: &AnyGame) -> SearchJob<Option<Move>> {
        let position = match game {
            AnyGame::Ultimate(game) => *game.position(),
            AnyGame::Standard(game) => {
                return SearchJob::Done(
                    self.rng.choice(self.level.candidates(*game)).map(Move::from),
                );
            }
        };
        // A search that is cut short must not change the later ones.
        let mut rng = self.rng.fork();
        let work = match self.level {
            Level::Easy => {
                return SearchJob::Done(
                    winning_or_random_move(&position, &mut rng).map(Move::from),
                );
            }
            Level::Medium => self.budget.medium,
            Level::Hard => self.budget.hard,
        };
        SearchJob::step(work, move |is_wanted| {
            SearchJob::Done(search(&position, work, &mut rng, is_wanted).map(|it| it.best.into()))
        })
    }
}

impl Level {
    /// The moves of the standard game that this level holds to be equally good.
    fn candidates(self, game: Game) -> Vec<Cell> {
        let Some(mark) = game.turn() else { return Vec::new() };
        let board = game.board();
        match self {
            Level::Easy => board.empty_cells().collect(),
            // Wins or blocks when it can.
            Level::Medium => [board.threats(mark), board.threats(mark.other())]
                .into_iter()
                .find(|cells| !cells.is_empty())
                .unwrap_or_else(|| board.empty_cells().collect()),
            Level::Hard => solver::best_moves(game),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Mark, Outcome};

    fn candidates(level: Level, positions: &str) -> Vec<u8> {
        level.candidates(Game::after(positions)).into_iter().map(Cell::position).collect()
    }

    /// Collects the outcomes of every line of play against every choice that `Hard` could make.
    fn walk(game: Game, computer: Mark, outcomes: &mut HashSet<Outcome>) {
        outcomes.extend(game.outcome());
        let own = (game.turn() == Some(computer)).then(|| Level::Hard.candidates(game));
        assert_ne!(own, Some(vec![]), "no move for {game:?}");
        for (cell, next) in game.successors() {
            if own.as_ref().is_none_or(|cells| cells.contains(&cell)) {
                walk(next, computer, outcomes);
            }
        }
    }

    #[test]
    fn hard_never_loses_as_either_side() {
        for computer in Mark::BOTH {
            let mut outcomes = HashSet::new();
            walk(Game::new(), computer, &mut outcomes);
            assert_eq!(outcomes, HashSet::from([Outcome::Win(computer), Outcome::Draw]));
        }
    }

    #[test]
    fn hard_varies_among_equal_moves() {
        let mut computer = Computer::new(Level::Hard, SearchBudget::DEFAULT, Some(1), 0);
        let answer = |_| computer.choose(&AnyGame::after("5")).finish().unwrap().number();
        let answers: HashSet<_> = (0..100).map(answer).collect();
        assert_eq!(answers, HashSet::from([1, 3, 7, 9]));
    }

    #[test]
    fn medium_wins_before_it_blocks_and_blocks_before_it_wanders() {
        assert_eq!(candidates(Level::Medium, "14259"), [6]);
        assert_eq!(candidates(Level::Medium, "142"), [3]);
        assert_eq!(candidates(Level::Medium, "1").len(), 8);
    }

    #[test]
    fn easy_overlooks_threats() {
        assert_eq!(candidates(Level::Easy, "142"), [3, 5, 6, 7, 8, 9]);
    }

    #[test]
    fn nobody_moves_after_the_end() {
        for level in [Level::Easy, Level::Medium, Level::Hard] {
            let mut computer = Computer::new(level, SearchBudget::DEFAULT, Some(1), 0);
            assert_eq!(computer.choose(&AnyGame::after("14253")).finish(), None);
        }
    }
}
