//! A move in either variant, what it is worth, and what can be wrong with one.

use std::fmt;

use super::{Cell, IllegalMove, Outcome};

/// A cell, and its board where there are several. A board that is forced may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub board: Option<Cell>,
    pub cell: Cell,
}

/// A legal move, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub chosen: Move,
    /// What its player can expect, from 0 for a sure loss to 100 for a sure win.
    pub chance: u8,
    /// The result with best play, if that is known.
    pub proved: Option<Outcome>,
}

/// Why a game refused a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Taken,
    Board(BoardError),
    GameOver,
}

/// What can be wrong with the board of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardError {
    /// The move names none, though there is a choice.
    Missing,
    Wrong(Cell),
    Closed(Cell),
}

impl Move {
    /// `5`, or `53` for cell 3 of board 5.
    pub fn number(self) -> u8 {
        10 * self.board.map_or(0, Cell::position) + self.cell.position()
    }

    /// The move that has this [number](Move::number).
    pub fn from_number(number: u8) -> Option<Move> {
        let board = if number < 10 { None } else { Some(Cell::from_position(number / 10)?) };
        Some(Move { board, cell: Cell::from_position(number % 10)? })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl From<Cell> for Move {
    fn from(cell: Cell) -> Move {
        Move { board: None, cell }
    }
}

impl From<IllegalMove> for Illegal {
    fn from(illegal: IllegalMove) -> Illegal {
        match illegal {
            IllegalMove::Taken => Illegal::Taken,
            IllegalMove::GameOver => Illegal::GameOver,
        }
    }
}
