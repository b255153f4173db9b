//! The levels that make no search. They play the best of what they notice, and at random otherwise.

use fastrand::Rng;

use super::{
    Position, Square,
    reasons::{Reason, effects},
};

/// The move of level 1, 2 or 3, or `None` if the game is over.
pub fn beginners_move(position: &Position, level: u8, rng: &mut Rng) -> Option<Square> {
    let worth = |square| effects(position, square).into_iter().map(|it| weight(it, level)).sum();
    let moves: Vec<(Square, i32)> = position.legal_moves().map(|it| (it, worth(it))).collect();
    let most = moves.iter().map(|&(_, worth)| worth).max()?;
    rng.choice(Vec::from_iter(moves.iter().filter(|it| it.1 == most))).map(|it| it.0)
}

fn weight(effect: Reason, level: u8) -> i32 {
    match (effect, level) {
        (Reason::WinsGame, _) => 100,
        (Reason::WinsBoard(_), 2..) => 3,
        (Reason::BlocksBoard(_) | Reason::StopsLine(_), 3..) => 1,
        (Reason::GivesFreeChoice, 3..) => -1,
        (Reason::GivesBoard(_), 3..) => -2,
        (Reason::GivesGame(_), 3..) => -10,
        _ => 0,
    }
}
