//! A move that cost its player many points, and how it differs from the better one.

use std::mem::discriminant;

use super::{Game, Position, Reason, Square, reasons};
use crate::game::{Cell, Mark, Outcome};

#[derive(Debug)]
pub struct Mistake {
    /// The game just before the move.
    pub game: Game,
    /// The move, and those that the search expects after it.
    pub line: Vec<Square>,
    /// The same for the search's own move.
    pub better_line: Vec<Square>,
    /// The player's chances, as in [`Estimate::chance`](super::Estimate::chance).
    pub before: u8,
    pub after: u8,
}

/// What speaks against a mistake, or for the better move.
pub struct Reasons {
    /// What one move ahead shows.
    pub immediate: Vec<Reason>,
    /// What the expected line shows, where that says more.
    pub continuation: Option<Continuation>,
}

/// The start of a line, up to the move that wins something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Continuation {
    pub moves: Vec<Square>,
    pub gain: Gain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gain {
    Game(Outcome),
    Board(Mark, Cell),
}

impl Mistake {
    /// The move's number, counting both sides' moves from 1.
    pub fn number(&self) -> usize {
        self.game.moves().len() + 1
    }

    pub fn mark(&self) -> Mark {
        self.game.position().next_mark()
    }

    pub fn played(&self) -> Square {
        self.line[0]
    }

    /// The answer that the search expects, unless the move ended the game.
    pub fn reply(&self) -> Option<Square> {
        self.line.get(1).copied()
    }

    pub fn instead(&self) -> Square {
        self.better_line[0]
    }

    /// What speaks against the move that was played, and not against the search's.
    pub fn against(&self) -> Reasons {
        self.only_in(&self.line, &self.better_line, self.mark().other())
    }

    /// What speaks for the search's move, and not for the one that was played.
    pub fn missed(&self) -> Reasons {
        self.only_in(&self.better_line, &self.line, self.mark())
    }

    /// What `side` gets out of the line `one`, and not out of the `other`.
    fn only_in(&self, one: &[Square], other: &[Square], side: Mark) -> Reasons {
        let position = self.game.position();
        let [mut own, others] = [one, other].map(|line| reasons(position, line[0]));
        own.retain(|it| {
            let is_shared = others.iter().any(|its| discriminant(its) == discriminant(it));
            !is_shared && it.is_drawback() == (side != self.mark())
        });
        let others_gain = Continuation::of(position, other, side).map(|it| it.gain);
        let continuation = Continuation::of(position, one, side).filter(|it| {
            let ends_the_game_later = matches!(it.gain, Gain::Game(_)) && it.moves.len() > 2;
            Some(it.gain) != others_gain && (own.is_empty() || ends_the_game_later)
        });
        Reasons { immediate: own, continuation }
    }
}

impl Continuation {
    /// What `side` gets out of `line`: a win or a draw, or else a lead in boards that lasts.
    fn of(start: &Position, line: &[Square], side: Mark) -> Option<Continuation> {
        let boards = |position: &Position, mark| position.won(mark).members().len() as i8;
        let lead = |position: &Position| boards(position, side) - boards(position, side.other());
        let (mut position, mut ahead_since) = (*start, None);
        for (index, &square) in line.iter().enumerate() {
            position.play(square);
            ahead_since = ahead_since.or(Some(index)).filter(|_| lead(&position) > lead(start));
        }
        match position.outcome() {
            Some(Outcome::Win(winner)) if winner != side => None,
            Some(outcome) => Some(Continuation { moves: line.to_vec(), gain: Gain::Game(outcome) }),
            None => ahead_since.map(|index| Continuation {
                moves: line[..=index].to_vec(),
                gain: Gain::Board(side, line[index].board),
            }),
        }
    }
}
