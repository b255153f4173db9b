//! Perfect play. The game is solved once, on first use, and looked up from then on.

use std::{cmp::Ordering, collections::HashMap, sync::LazyLock};

use super::{Board, Candidate, Cell, Game, Outcome};

/// The score of each reachable board for the side to move: positive if it wins, negative if it
/// loses, and the further from zero the sooner.
static SCORES: LazyLock<HashMap<Board, i8>> = LazyLock::new(|| {
    let mut scores = HashMap::new();
    solve(Game::new(), &mut scores);
    scores
});

fn solve(game: Game, scores: &mut HashMap<Board, i8>) -> i8 {
    if let Some(&score) = scores.get(&game.board()) {
        return score;
    }
    let score = match game.outcome() {
        Some(Outcome::Win(_)) => game.moves().len() as i8 - 10,
        _ => game.successors().map(|(_, next)| -solve(next, scores)).max().unwrap_or(0),
    };
    scores.insert(game.board(), score);
    score
}

fn score(game: Game) -> i8 {
    // A `Game` holds only legal moves, so `solve` has visited its board.
    SCORES[&game.board()]
}

/// How the game ends if both sides play perfectly from here.
pub fn forecast(game: Game) -> Outcome {
    match score(game).cmp(&0) {
        Ordering::Greater => Outcome::Win(game.next_mark()),
        Ordering::Equal => Outcome::Draw,
        Ordering::Less => Outcome::Win(game.next_mark().other()),
    }
}

/// The moves that win soonest, or else draw, or else lose latest.
pub fn best_moves(game: Game) -> Vec<Cell> {
    let best = score(game);
    game.successors().filter(|&(_, next)| -score(next) == best).map(|(cell, _)| cell).collect()
}

/// Every legal move with its result, in the order of [`best_moves`].
pub fn candidates(game: Game) -> Vec<Candidate> {
    let mut successors = Vec::from_iter(game.successors());
    successors.sort_by_key(|&(_, next)| score(next));
    let candidate = |(cell, next): (Cell, Game)| {
        let result = forecast(next);
        Candidate {
            chosen: cell.into(),
            chance: result.chance_of(game.next_mark()),
            proved: Some(result),
        }
    };
    successors.into_iter().map(candidate).collect()
}

/// The best moves, to a player who sees only how the game can end within the next `plies` moves.
pub fn best_moves_within(game: Game, plies: u8) -> Vec<Cell> {
    let horizon = (game.moves().len() as u8 + plies) as i8;
    let seen = |next| Some(-score(next)).filter(|it| 10 - it.abs() <= horizon).unwrap_or(0);
    let best = game.successors().map(|(_, next)| seen(next)).max();
    game.successors().filter(|&(_, next)| Some(seen(next)) == best).map(|(cell, _)| cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Mark;

    fn best(positions: &str) -> Vec<u8> {
        best_moves(Game::after(positions)).into_iter().map(Cell::position).collect()
    }

    #[test]
    fn every_opening_draws_and_only_the_centre_answers_a_corner() {
        assert_eq!(forecast(Game::new()), Outcome::Draw);
        assert_eq!(best("").len(), 9);
        assert_eq!(best("1"), [5]);
        assert_eq!(forecast(Game::after("12")), Outcome::Win(Mark::X));
    }

    #[test]
    fn a_win_on_the_spot_is_never_put_off() {
        for game in Game::every_unfinished() {
            let wins = |next: Game| matches!(next.outcome(), Some(Outcome::Win(_)));
            let winning: Vec<_> =
                game.successors().filter(|&(_, next)| wins(next)).map(|(cell, _)| cell).collect();
            if !winning.is_empty() {
                assert_eq!(best_moves(game), winning, "{game:?}");
            }
        }
    }
}
