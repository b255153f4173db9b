//! What one move gets that another does not, at once or in the line that the search expects.

use std::mem::discriminant;

use super::{
    Position, Square,
    reasons::{Reason, effects, reasons},
};
use crate::game::{Cell, Mark, Outcome};

/// What speaks for a move, or against it.
pub struct Reasons {
    /// What one move ahead shows.
    pub immediate: Vec<Reason>,
    /// What the expected line shows, where that says more.
    pub continuation: Option<Continuation>,
}

/// The start of a line, up to the move with which `side` gains something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Continuation {
    pub moves: Vec<Square>,
    pub side: Mark,
    pub gain: Gain,
}

/// From the most important to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    Win,
    Draw,
    /// This board gives a lead in boards that lasts to the end of the line.
    Board(Cell),
    /// Two boards in a row, with the third still to be had.
    Line,
    /// The other side can no longer win the board that it needed for three in a row.
    StoppedLine,
    /// A threat to win this board, which is not blocked before the end of the line.
    Threat(Cell),
    FreeChoice,
}

impl Reasons {
    /// What `side` gets out of the line `one`, and not out of the `other`. Both start at `position`.
    pub fn only_in(position: &Position, one: &[Square], other: &[Square], side: Mark) -> Reasons {
        let [mut own, others] = [one, other].map(|line| reasons(position, line[0]));
        own.retain(|it| {
            let is_shared = others.iter().any(|its| discriminant(its) == discriminant(it));
            !is_shared && it.is_drawback() == (side != position.next_mark())
        });
        let shared = Continuation::all(position, other, side);
        let continuation = Continuation::all(position, one, side).into_iter().find(|it| {
            let ends_the_game_later = it.gain <= Gain::Draw && it.moves.len() > 2;
            shared.iter().all(|its| its.gain != it.gain) && (own.is_empty() || ends_the_game_later)
        });
        Reasons { immediate: own, continuation }
    }
}

impl Continuation {
    /// All that `side` gets out of `line`, the most important first.
    pub fn all(start: &Position, line: &[Square], side: Mark) -> Vec<Continuation> {
        let boards = |position: &Position, mark| position.won(mark).members().len() as i8;
        let lead = |position: &Position| boards(position, side) - boards(position, side.other());
        let end = line.iter().copied().fold(*start, Position::then);
        let (mut position, mut ahead_since, mut gains) = (*start, None, Vec::new());
        for (index, &square) in line.iter().enumerate() {
            let is_own = position.next_mark() == side;
            let gain = |effect| match (effect, is_own) {
                (Reason::MakesLine(_), true) => Some(Gain::Line),
                (Reason::StopsLine(_), true) => Some(Gain::StoppedLine),
                (Reason::ThreatensBoard(board), true) => (end.threats(side) | end.won(side))
                    .contains(board)
                    .then_some(Gain::Threat(board)),
                (Reason::GivesFreeChoice, false) => Some(Gain::FreeChoice),
                _ => None,
            };
            let found = effects(&position, square).into_iter().filter_map(gain);
            gains.extend(found.map(|it| (it, index)));
            position.play(square);
            ahead_since = ahead_since.or(Some(index)).filter(|_| lead(&position) > lead(start));
        }
        gains.extend(match end.outcome() {
            Some(Outcome::Win(winner)) if winner != side => return Vec::new(),
            Some(Outcome::Win(_)) => Some((Gain::Win, line.len() - 1)),
            Some(Outcome::Draw) => Some((Gain::Draw, line.len() - 1)),
            None => ahead_since.map(|index| (Gain::Board(line[index].board), index)),
        });
        gains.sort();
        let up_to = |(gain, index)| Continuation { moves: line[..=index].to_vec(), side, gain };
        gains.into_iter().map(up_to).collect()
    }
}
