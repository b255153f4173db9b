//! A board as people type or save it: with spaces for empty cells, or with padding around it.

use super::trim::{BYTE_ORDER_MARK, trim};
use crate::game::{Board, ParseError};

pub fn parse(text: &str) -> Result<Board, ParseError> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    // Only in a line of exactly nine characters is it certain that a space stands for a cell.
    if text.chars().count() == 9 { text.replace(' ', "_").parse() } else { trim(text).parse() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_reads_the_same_however_it_is_spelled() {
        for text in ["_XO__X___", ".xo..x...", " XO  X   ", "\u{feff} XO  X   ", "  _XO__X___\t"] {
            assert_eq!(
                parse(text).map(|it| it.to_string()).as_deref(),
                Ok("_XO__X___"),
                "{text:?}"
            );
        }
    }

    #[test]
    fn a_bad_board_is_told_its_length_or_its_character() {
        assert_eq!(parse("XO"), Err(ParseError::Length(2)));
        assert_eq!(parse("XOXOXOXOXO"), Err(ParseError::Length(10)));
        assert_eq!(parse("X0_______"), Err(ParseError::Character('0')));
        assert_eq!(parse("Xé_______"), Err(ParseError::Character('é')));
        assert_eq!(parse("XO XO XOX "), Err(ParseError::Character(' ')));
        for c in ['\x1b', '\u{202e}'] {
            assert!(!ParseError::Character(c).to_string().contains(c));
        }
    }
}
