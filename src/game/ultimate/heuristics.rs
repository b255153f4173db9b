//! Heuristics for the search, which look no further than one move, or one random game.

use fastrand::Rng;

use super::{Position, Square};
use crate::game::{Mark, Outcome};

/// What `outcome` is worth to `mark`.
pub fn score(outcome: Outcome, mark: Mark) -> f32 {
    match outcome {
        Outcome::Win(winner) => f32::from(winner == mark),
        Outcome::Draw => 0.5,
    }
}

/// A guess at a move's score from what it does at once. The weights were tuned by self-play.
pub fn prior_score(before: &Position, square: Square, after: &Position) -> f32 {
    let (mover, opponent) = (before.next_mark(), after.next_mark());
    let wins_a_board = after.won(mover) != before.won(mover);
    let gives_a_choice = after.outcome_of(square.cell).is_some();
    let threatens = after.threats(mover).meets(!before.threats(mover));
    let blocks = before.threats(opponent).meets(!after.threats(opponent));
    0.5 + 0.15 * (f32::from(wins_a_board) - f32::from(gives_a_choice))
        + 0.05 * (f32::from(threatens) + f32::from(blocks))
}

/// Finishes the game that `last` has brought to `position`, and says how many moves that took. They
/// are random, except that nobody misses a win in one. Cleverer ones made the search no stronger.
pub fn play_out(mut last: Square, mut position: Position, rng: &mut Rng) -> (Outcome, u32) {
    let mut moves = 0;
    loop {
        if position.has_win_in_one() {
            return (Outcome::Win(position.next_mark()), moves);
        } else if let Some(outcome) = position.outcome() {
            return (outcome, moves);
        }
        let random = rng.u64(..);
        // The processor predicts the forced board, and starts on the next move before the last is
        // done.
        let board = match position.allowed() {
            allowed if allowed.contains(last.cell) => last.cell,
            allowed => allowed.pick(random as u32),
        };
        last = Square { board, cell: position.empty_cells(board).pick((random >> 32) as u32) };
        position.play(last);
        moves += 1;
    }
}
