//! Marks, cells and boards in writing: `X`, `5` and `X___O____`.

use std::{error, fmt, str::FromStr};

use super::{Board, Cell, Mark};

/// Why a string is no [`Board`], [`Cell`] or [`Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// A board has this many characters, and not nine.
    Length(usize),
    /// A board has this character, which stands for neither a mark nor an empty cell.
    Character(char),
    /// The text is not a position from 1 to 9.
    NotACell,
    /// The text is neither `X` nor `O`.
    NotAMark,
}

impl Mark {
    pub(crate) fn letter(self) -> &'static str {
        match self {
            Mark::X => "X",
            Mark::O => "O",
        }
    }
}

/// `X` or `O`.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.letter())
    }
}

/// `X` or `O`, in either letter case.
impl FromStr for Mark {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Mark, ParseError> {
        let found = Mark::find(|mark| mark.letter().eq_ignore_ascii_case(text));
        found.ok_or(ParseError::NotAMark)
    }
}

/// The position, from 1 to 9, which is also how the server takes a move.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position().fmt(f)
    }
}

/// A position from 1 to 9.
impl FromStr for Cell {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Cell, ParseError> {
        text.parse().ok().and_then(Cell::from_position).ok_or(ParseError::NotACell)
    }
}

/// Nine of `X`, `O` and `_`, row by row, as in the server's JSON.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Cell::ALL.map(|cell| self.get(cell).map_or("_", Mark::letter)).concat())
    }
}

/// Nine of `X`, `O` and `_`, row by row, in either letter case. `.` is empty too.
impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Board, ParseError> {
        let length = text.chars().count();
        if length != Cell::ALL.len() {
            return Err(ParseError::Length(length));
        }
        text.chars().zip(Cell::ALL).try_fold(Board::default(), |board, (c, cell)| match c {
            'X' | 'x' => Ok(board.with(cell, Mark::X)),
            'O' | 'o' => Ok(board.with(cell, Mark::O)),
            '_' | '.' => Ok(board),
            _ => Err(ParseError::Character(c)),
        })
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseError::Length(length) => {
                write!(f, "A board has 9 characters, not {length}. Example: X___O____")
            }
            // `Debug` escapes whatever a terminal would act on.
            ParseError::Character(c) => write!(f, "A board is made of X, O and _, not {c:?}."),
            ParseError::NotACell => f.write_str("A cell is a position from 1 to 9."),
            ParseError::NotAMark => f.write_str("A mark is X or O."),
        }
    }
}

impl error::Error for ParseError {}
