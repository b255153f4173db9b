//! The computer as an opponent.

use fastrand::Rng;

use super::{
    AnyGame, Cell, Game, Level, Move, SearchBudget, SearchJob, SearchKind, solver,
    ultimate::{Position, beginners_move, search},
};

/// Levels 4 to 7 misjudge an even position by up to ten points, and `hard` by just enough for its
/// games to vary.
const LOW_LEVEL_NOISE: f32 = 0.2;
const HARD_NOISE: f32 = 0.01;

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
        match game {
            AnyGame::Standard(game) => {
                let cells = candidates(*game, self.level, || self.rng.bool());
                SearchJob::Done(self.rng.choice(cells).map(Move::from))
            }
            AnyGame::Ultimate(game) => self.choose_in_ultimate(*game.position()),
        }
    }

    fn choose_in_ultimate(&mut self, position: Position) -> SearchJob<Option<Move>> {
        // A search that is cut short must not change the later ones.
        let mut rng = self.rng.fork();
        // Each level's work is tuned with `cargo bench -- ladder`.
        let quick = |work| (SearchKind::Quick, work, LOW_LEVEL_NOISE);
        let (kind, work, noise) = match self.level.number() {
            level @ ..=3 => {
                return SearchJob::Done(beginners_move(&position, level, &mut rng).map(Move::from));
            }
            4 => quick(0),
            5 => quick(130),
            6 => quick(900),
            7 => quick(7_000),
            _ => (SearchKind::Position, self.budget.hard, HARD_NOISE),
        };
        SearchJob::pending(kind, move |is_wanted| {
            search(&position, work, noise, rng, is_wanted).map(|it| it.best().into())
        })
    }
}

/// The moves of the standard game that `level` holds to be equally good.
fn candidates(game: Game, level: Level, toss_a_coin: impl FnOnce() -> bool) -> Vec<Cell> {
    let Some(mark) = game.turn() else { return Vec::new() };
    // How many moves ahead the level sees. It takes 1 to win, 2 to block, 3 to make a fork, 4 to
    // stop one, and 6 never to lose.
    let plies = match level.number() {
        level @ ..=4 => level - 1,
        5 => 3 + u8::from(toss_a_coin()),
        level @ 6..=7 => level - 2,
        _ => return solver::best_moves(game),
    };
    // A player blocks even where a second threat makes that useless.
    let urgent = [mark, mark.other()].into_iter().take(plies.into());
    let urgent = urgent.map(|it| game.board().threats(it)).find(|cells| !cells.is_empty());
    urgent.unwrap_or_else(|| solver::best_moves_within(game, plies))
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::game::{Board, Mark, Outcome};

    type Scores = HashMap<(Board, u8), f64>;

    fn candidates(level: Level, positions: &str) -> Vec<u8> {
        let cells = super::candidates(Game::after(positions), level, || true);
        cells.into_iter().map(Cell::position).collect()
    }

    /// Collects the outcomes of every line of play against every choice that `hard` could make.
    fn walk(game: Game, computer: Mark, outcomes: &mut HashSet<Outcome>) {
        outcomes.extend(game.outcome());
        let own =
            (game.turn() == Some(computer)).then(|| super::candidates(game, Level::HARD, || true));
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
        let mut computer = Computer::new(Level::HARD, SearchBudget::DEFAULT, Some(1), 0);
        let answer = |_| computer.choose(&AnyGame::after("5")).finish().unwrap().number();
        let answers: HashSet<_> = (0..100).map(answer).collect();
        assert_eq!(answers, HashSet::from([1, 3, 7, 9]));
    }

    #[test]
    fn medium_wins_before_it_blocks_and_blocks_before_it_wanders() {
        assert_eq!(candidates(Level::MEDIUM, "14259"), [6]);
        assert_eq!(candidates(Level::MEDIUM, "142"), [3]);
        assert_eq!(candidates(Level::MEDIUM, "1").len(), 8);
    }

    #[test]
    fn easy_overlooks_threats() {
        assert_eq!(candidates(Level::EASY, "142"), [3, 5, 6, 7, 8, 9]);
    }

    /// What `first` can expect from 0 to 1, over all choices, when it is on turn against `second`.
    fn expected_score(game: Game, [first, second]: [Level; 2], known: &mut Scores) -> f64 {
        match (game.outcome(), known.get(&(game.board(), first.number()))) {
            (Some(outcome), _) => return if outcome == Outcome::Draw { 0.5 } else { 0.0 },
            (None, Some(&score)) => return score,
            (None, None) => {}
        }
        let mut score = 0.0;
        for cells in [false, true].map(|coin| super::candidates(game, first, || coin)) {
            for next in cells.iter().filter_map(|&cell| game.then(cell)) {
                let reply = expected_score(next, [second, first], known);
                score += (1.0 - reply) / (2 * cells.len()) as f64;
            }
        }
        known.insert((game.board(), first.number()), score);
        score
    }

    #[test]
    fn each_level_scores_more_than_the_one_below() {
        let score = |one, other| {
            let as_x = expected_score(Game::new(), [one, other], &mut Scores::new());
            (as_x + 1.0 - expected_score(Game::new(), [other, one], &mut Scores::new())) / 2.0
        };
        for level in (1..=7).filter_map(Level::numbered) {
            assert!(score(level.above().unwrap(), level) > 0.505, "{level:?}");
        }
    }

    #[test]
    fn easy_and_medium_know_nothing_of_forks() {
        for game in Game::every_unfinished() {
            let (board, mark) = (game.board(), game.next_mark());
            let any = Vec::from_iter(board.empty_cells());
            assert_eq!(super::candidates(game, Level::EASY, || true), any);
            let choices = [board.threats(mark), board.threats(mark.other()), any];
            let expected = choices.into_iter().find(|it| !it.is_empty()).unwrap();
            assert_eq!(super::candidates(game, Level::MEDIUM, || true), expected);
        }
    }

    #[test]
    fn nobody_moves_after_the_end() {
        for level in Level::all() {
            let mut computer = Computer::new(level, SearchBudget::DEFAULT, Some(1), 0);
            assert_eq!(computer.choose(&AnyGame::after("14253")).finish(), None);
        }
    }
}
