//! Any arrangement of marks, whether or not a game could reach it.

use std::{error, fmt, iter};

use super::{ByMark, Cell, Mark};

/// Rows, columns and diagonals. Each octal digit is one row of the board.
pub(super) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Nine cells, each empty or marked. The default is the empty board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    cells: ByMark<u16>,
}

/// What a board shows, when either side may have started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Both sides have a line, or one is two or more marks ahead.
    Impossible,
    /// This side has a line.
    Win(Mark),
    /// Full, with no line.
    Draw,
    /// No line yet, and room to move.
    Unfinished,
}

/// Why [`Game::play`](super::Game::play) refused a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell holds a mark.
    Taken,
    /// The game has an outcome.
    GameOver,
}

impl Board {
    /// The mark in `cell`, if any.
    pub fn get(self, cell: Cell) -> Option<Mark> {
        Mark::find(|mark| self.cells[mark] & cell.bit() != 0)
    }

    /// This board with `mark` in `cell`, in place of whatever was there.
    #[must_use]
    pub fn with(mut self, cell: Cell, mark: Mark) -> Board {
        self.cells[mark] |= cell.bit();
        self.cells[mark.other()] &= !cell.bit();
        self
    }

    /// The unmarked cells, row by row.
    pub fn empty_cells(self) -> impl Iterator<Item = Cell> {
        Cell::ALL.into_iter().filter(move |&cell| self.get(cell).is_none())
    }

    /// Judges the board without knowing how it came about.
    pub fn verdict(self) -> Verdict {
        let lead = self.cells.x.count_ones().abs_diff(self.cells.o.count_ones());
        match (self.has_line(Mark::X), self.has_line(Mark::O)) {
            _ if lead > 1 => Verdict::Impossible,
            (true, true) => Verdict::Impossible,
            (true, false) => Verdict::Win(Mark::X),
            (false, true) => Verdict::Win(Mark::O),
            (false, false) if self.is_full() => Verdict::Draw,
            (false, false) => Verdict::Unfinished,
        }
    }

    /// Like [`Board::with`], but only in an empty cell.
    pub(crate) fn place(self, cell: Cell, mark: Mark) -> Result<Board, IllegalMove> {
        match self.get(cell) {
            None => Ok(self.with(cell, mark)),
            Some(_) => Err(IllegalMove::Taken),
        }
    }

    /// The marked cells, from the last to the first.
    pub(crate) fn marks_backwards(self) -> impl Iterator<Item = (Cell, Mark)> {
        let mut marked = self.cells.x | self.cells.o;
        iter::from_fn(move || {
            let cell = Cell::ALL[marked.checked_ilog2()? as usize];
            marked ^= cell.bit();
            Some((cell, if self.cells.x & cell.bit() != 0 { Mark::X } else { Mark::O }))
        })
    }

    pub(crate) fn is_full(self) -> bool {
        self.cells.x | self.cells.o == 0o777
    }

    pub(crate) fn has_line(self, mark: Mark) -> bool {
        self.lines(mark).next().is_some()
    }

    /// The empty cells in which `mark` would make three in a row.
    pub(crate) fn threats(self, mark: Mark) -> Vec<Cell> {
        self.empty_cells().filter(|&cell| self.with(cell, mark).has_line(mark)).collect()
    }

    /// Whether `cell` is one of three in a row.
    pub(crate) fn is_in_line(self, cell: Cell) -> bool {
        self.get(cell).is_some_and(|mark| self.lines(mark).any(|line| line & cell.bit() != 0))
    }

    fn lines(self, mark: Mark) -> impl Iterator<Item = u16> {
        LINES.into_iter().filter(move |line| line & !self.cells[mark] == 0)
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            IllegalMove::Taken => "the cell is taken",
            IllegalMove::GameOver => "the game is over",
        })
    }
}

impl error::Error for IllegalMove {}
