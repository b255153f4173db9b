//! The arguments of `bot`: a level, a side, and the moves to start from.

use super::{choice::one_of, typed_move::TypedMove};
use crate::{
    game::{AnyGame, Illegal, Level, Mark, Variant},
    protocol::{LEVELS, OpeningError, Refusal, Style, level_name, trim::trim},
};

/// The game that a player asks the computer for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub level: Level,
    /// The player's side.
    pub side: Mark,
    /// The position to start from, which is never a finished game.
    pub opening: AnyGame,
}

impl Challenge {
    /// The words may come in any order. Moves may be a pasted JSON array.
    pub(super) fn parse(text: &str, variant: Variant) -> Result<Challenge, Refusal> {
        let (mut level, mut side, mut moves) = (None, None, None::<Vec<&str>>);
        let words = trim(text).split(|c: char| c.is_whitespace() || ",，[]".contains(c));
        for word in words.filter(|word| !word.is_empty()) {
            match (one_of(LEVELS, level_name, word), word.parse(), &mut moves) {
                (Some(named), ..) if level.is_none() => level = Some(named),
                (_, Ok(named), _) if side.is_none() => side = Some(named),
                (.., Some(moves)) => moves.push(word),
                _ if word.eq_ignore_ascii_case("from") => moves = Some(Vec::new()),
                _ => return Err(Refusal::BadChallenge),
            }
        }
        let opening = match moves.as_deref() {
            None => AnyGame::new(variant),
            Some([]) => return Err(Refusal::BadChallenge),
            Some([digits]) if variant == Variant::Standard => {
                play_through(digits.split_inclusive(|_| true), variant)?
            }
            Some(words) => play_through(words.iter().copied(), variant)?,
        };
        let (level, side) = (level.unwrap_or_default(), side.unwrap_or(opening.next_mark()));
        Ok(Challenge { level, side, opening })
    }
}

fn play_through<'a>(
    moves: impl Iterator<Item = &'a str>,
    variant: Variant,
) -> Result<AnyGame, Refusal> {
    let mut game = AnyGame::new(variant);
    for (number, word) in (1..).zip(moves) {
        let refuse = |error| Refusal::BadOpening { number, error };
        let chosen = match (TypedMove::parse(word).to_move(Style::Classic, variant), variant) {
            (Ok(chosen), Variant::Standard) => chosen,
            (Err(_), Variant::Standard) => return Err(refuse(OpeningError::NotAPosition)),
            // With cells alone allowed, `51 1 2` would pass for three moves.
            (Ok(chosen), Variant::Ultimate) if chosen.board.is_some() => chosen,
            (_, Variant::Ultimate) => return Err(refuse(OpeningError::NotABoardAndCell)),
        };
        match (game.play(chosen), game.outcome()) {
            (Ok(()), None) => {}
            (Ok(()), Some(_)) => return Err(refuse(OpeningError::EndsTheGame(chosen))),
            (Err(Illegal::Board(_)), _) => return Err(refuse(OpeningError::WrongBoard(chosen))),
            (Err(_), _) => return Err(refuse(OpeningError::Taken(chosen))),
        }
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Cell, protocol::OpeningError::*};

    fn parse(text: &str) -> Result<Challenge, Refusal> {
        Challenge::parse(text, Variant::Standard)
    }

    #[test]
    fn each_part_may_be_left_out_and_the_side_is_then_the_one_on_turn() {
        for (text, level, side, moves) in [
            ("", Level::Medium, Mark::X, ""),
            ("hard O", Level::Hard, Mark::O, ""),
            ("from 1425", Level::Medium, Mark::X, "1425"),
            ("easy from 142", Level::Easy, Mark::O, "142"),
            ("X from 5", Level::Medium, Mark::X, "5"),
        ] {
            let opening = AnyGame::after(moves);
            assert_eq!(parse(text), Ok(Challenge { level, side, opening }), "{text}");
        }
    }

    #[test]
    fn it_reads_the_same_however_it_is_typed() {
        for text in [
            " o  HARD\tFrom 1425 ",
            "from 1425 hard O",
            "hard O from 1 4 2 5",
            "hard, O, from 1,4,2,5",
            "hard O from [1, 4, 2, 5]",
            "hard　O　from　１４２５",
        ] {
            let expected =
                Challenge { level: Level::Hard, side: Mark::O, opening: AnyGame::after("1425") };
            assert_eq!(parse(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_bad_sequence_is_refused_at_its_first_bad_move() {
        let cell = |position| Cell::from_position(position).unwrap().into();
        for (moves, number, error) in [
            ("140", 3, NotAPosition),
            ("x5", 1, NotAPosition),
            ("3,12", 2, NotAPosition),
            ("1é", 2, NotAPosition),
            ("1421x", 4, Taken(cell(1))),
            ("14253", 5, EndsTheGame(cell(3))),
            ("142536", 5, EndsTheGame(cell(3))),
            ("571982643", 9, EndsTheGame(cell(3))),
        ] {
            let refusal = Refusal::BadOpening { number, error };
            assert_eq!(parse(&format!("from {moves}")), Err(refusal), "{moves}");
        }
    }

    #[test]
    fn a_stray_or_repeated_word_is_refused() {
        for text in ["1425", "easy hard", "X O", "0", "from", "hard from O"] {
            assert_eq!(parse(text), Err(Refusal::BadChallenge), "{text}");
        }
    }
}
