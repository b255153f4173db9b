//! Moves, as people type them.

use crate::{
    game::{Cell, Move, Variant},
    protocol::{MoveError, Style, trim::trim},
};

/// A line offered as a move. What it means depends on the style and game at the moment it is
/// played, so a queued one keeps its numbers until then. The text is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedMove {
    One(u8),
    Two(u8, u8),
    /// Two digits with another mark than a comma between them, which only ultimate takes: `5-3`.
    Marked(u8, u8),
    Junk,
}

impl TypedMove {
    pub fn parse(line: &str) -> TypedMove {
        let line = trim(line);
        let pair = line.split_once([',', '，']).or_else(|| line.split_once(char::is_whitespace));
        let typed = match pair {
            Some((row, column)) => {
                integer(row).zip(integer(column)).map(|(row, column)| TypedMove::Two(row, column))
            }
            None => integer(line).map(TypedMove::One),
        };
        typed.or_else(|| marked(line)).unwrap_or(TypedMove::Junk)
    }

    /// The move that this line names. Whether it may be played is for the game to say.
    pub fn to_move(self, style: Style, variant: Variant) -> Result<Move, MoveError> {
        let place = |position| Cell::from_position(position).ok_or(MoveError::OutOfRange);
        let (board, cell) = match (variant, self) {
            (Variant::Standard, _) => return self.cell(style).map(Move::from),
            (Variant::Ultimate, TypedMove::One(cell @ ..10)) => (None, cell),
            (Variant::Ultimate, TypedMove::One(both)) => (Some(both / 10), both % 10),
            (Variant::Ultimate, TypedMove::Two(board, cell) | TypedMove::Marked(board, cell)) => {
                (Some(board), cell)
            }
            (Variant::Ultimate, TypedMove::Junk) => return Err(MoveError::NotAMove),
        };
        Ok(Move { board: board.map(place).transpose()?, cell: place(cell)? })
    }

    /// The error of `grid` asks for numbers, which is no help to someone who has typed one. Those
    /// of ultimate do not say how it is numbered, and other programs use letters or count from 0.
    pub fn gets_an_unhelpful_error(self, style: Style, variant: Variant) -> bool {
        match variant {
            Variant::Standard => {
                style == Style::Grid && self.cell(style) == Err(MoveError::NotAMove)
            }
            Variant::Ultimate => self.to_move(style, variant).is_err(),
        }
    }

    /// The cell that this line names on a single board.
    pub fn cell(self, style: Style) -> Result<Cell, MoveError> {
        let cell = match (style, self) {
            (Style::Grid, TypedMove::Two(row, column)) => Cell::from_row_column(row, column),
            (_, TypedMove::One(position)) if style != Style::Grid => Cell::from_position(position),
            _ => return Err(MoveError::NotAMove),
        };
        cell.ok_or(MoveError::OutOfRange)
    }
}

fn marked(line: &str) -> Option<TypedMove> {
    let mut chars = line.chars().filter(|c| !c.is_whitespace());
    let (board, mark, cell) = (digit(chars.next()?)?, chars.next()?, digit(chars.next()?)?);
    (!mark.is_alphanumeric() && chars.next().is_none()).then_some(TypedMove::Marked(board, cell))
}

/// An integer of any size, clamped to a `u8`: what is out of range stays out of range.
fn integer(text: &str) -> Option<u8> {
    let text = trim(text);
    let negative = text.starts_with(['-', '－']);
    let digits = text.strip_prefix(['-', '－', '+', '＋']).unwrap_or(text);
    let value = digits
        .chars()
        .try_fold(0u8, |value, c| Some(value.saturating_mul(10).saturating_add(digit(c)?)))?;
    (!digits.is_empty()).then_some(if negative { 0 } else { value })
}

fn digit(c: char) -> Option<u8> {
    match c {
        '0'..='9' => Some(c as u8 - b'0'),
        '０'..='９' => Some((c as u32 - '０' as u32) as u8),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::AnyGame,
        protocol::{MoveError::*, Refusal},
    };

    fn check(style: Style, expected: Result<u8, MoveError>, lines: &[&str]) {
        let play = |line| -> Result<u8, Refusal> {
            let chosen =
                TypedMove::parse(line).to_move(style, Variant::Standard).map_err(Refusal::Move)?;
            AnyGame::after("1").play(chosen)?;
            Ok(chosen.number())
        };
        for line in lines {
            assert_eq!(play(line), expected.map_err(Refusal::Move), "{line:?}");
        }
    }

    #[test]
    fn classic_takes_one_position() {
        check(Style::Classic, Ok(5), &["5", " 5\t", "\u{feff}5", "５", "\u{3000}５", "05", "+5"]);
        check(Style::Classic, Err(Taken), &["1"]);
        check(Style::Classic, Err(OutOfRange), &["0", "12", "-4", "261", "99999999999999999999"]);
        check(Style::Classic, Err(NotAMove), &["", "a45", "@#", "2 2", "5.", "5,", "-", "--5"]);
    }

    #[test]
    fn ultimate_takes_a_board_and_a_cell_or_a_cell_in_every_style() {
        for (expected, lines) in [
            (Ok(53), &["53", "5 3", "5,3", " 5 , 3 ", "５３", "５　３"][..]),
            (Ok(53), &["5-3", "5.3", "5/3", "5:3", "5 - 3", "5–3", "５．３"]),
            (Ok(3), &["3", "３"]),
            (
                Err(OutOfRange),
                &["0", "50", "0 3", "5 10", "100", "553", "-53", "309", "53 1", "0-3"],
            ),
            (Err(NotAMove), &["", "5--3", "5e3", "5-33", "5 3 1", "e5"]),
        ] {
            for (line, style) in lines.iter().flat_map(|line| Style::ALL.map(|it| (line, it))) {
                let chosen = TypedMove::parse(line).to_move(style, Variant::Ultimate);
                assert_eq!(chosen.map(Move::number), expected, "{line:?}");
            }
        }
    }

    #[test]
    fn grid_takes_exactly_two_integers() {
        check(Style::Grid, Ok(6), &["2 3", "2,3", "2, 3", " 2 , 3 ", "2\t 3", "２，３", "２　３"]);
        check(Style::Grid, Err(Taken), &["1 1"]);
        check(Style::Grid, Err(NotAMove), &["2-3", "2.3"]);
        check(Style::Grid, Err(OutOfRange), &["1 4", "0 1", "-1 2", "258 2", "2 99999999999999"]);
        check(Style::Grid, Err(NotAMove), &["", "5", "22", "two two", "1 2 3", "2,,2", "1 2,3"]);
    }
}
