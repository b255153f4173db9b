//! A board as nine characters, such as `X___O____`.

use std::fmt;

use super::trim::{BYTE_ORDER_MARK, trim};
use crate::game::{Board, Cell, Mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardError {
    Length(usize),
    Character(char),
}

pub fn parse(text: &str) -> Result<Board, BoardError> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    // Only in a line of exactly nine characters is it certain that a space stands for a cell.
    let spaces_are_cells = text.chars().count() == 9;
    let text = if spaces_are_cells { text } else { trim(text) };
    let length = text.chars().count();
    if length != 9 {
        return Err(BoardError::Length(length));
    }
    text.chars().zip(Cell::ALL).try_fold(Board::default(), |board, (c, cell)| match c {
        'X' | 'x' => Ok(board.with(cell, Mark::X)),
        'O' | 'o' => Ok(board.with(cell, Mark::O)),
        '_' | '.' => Ok(board),
        ' ' if spaces_are_cells => Ok(board),
        _ => Err(BoardError::Character(c)),
    })
}

pub fn format(board: Board) -> String {
    Cell::ALL.into_iter().map(|cell| board.get(cell).map_or("_", letter)).collect()
}

pub fn letter(mark: Mark) -> &'static str {
    match mark {
        Mark::X => "X",
        Mark::O => "O",
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BoardError::Length(length) => {
                write!(f, "A board has 9 characters, not {length}. Example: X___O____")
            }
            // `Debug` escapes whatever a terminal would act on.
            BoardError::Character(c) => write!(f, "A board is made of X, O and _, not {c:?}."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_reads_the_same_however_it_is_spelled() {
        for text in ["_XO__X___", ".xo..x...", " XO  X   ", "\u{feff} XO  X   ", "  _XO__X___\t"] {
            assert_eq!(parse(text).map(format).as_deref(), Ok("_XO__X___"), "{text:?}");
        }
    }

    #[test]
    fn a_bad_board_is_told_its_length_or_its_character() {
        assert_eq!(parse("XO"), Err(BoardError::Length(2)));
        assert_eq!(parse("XOXOXOXOXO"), Err(BoardError::Length(10)));
        assert_eq!(parse("X0_______"), Err(BoardError::Character('0')));
        assert_eq!(parse("Xé_______"), Err(BoardError::Character('é')));
        assert_eq!(parse("XO XO XOX "), Err(BoardError::Character(' ')));
        for c in ['\x1b', '\u{202e}'] {
            assert!(!BoardError::Character(c).to_string().contains(c));
        }
    }
}
