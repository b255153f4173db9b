//! The options of `bot`, `invite` and `challenge`: a side, a variant, the moves to start from, and
//! either the computer's level or a clock.

use std::{ops::RangeInclusive, time::Duration};

use super::{
    choice::one_of,
    notation::Notation,
    record::{self, Record},
    typed_move::TypedMove,
};
use crate::{
    game::{AnyGame, Level, Mark, Variant},
    protocol::{Refusal, fold::fold, level_name, variant_named},
};

/// The times for a move that a player may ask for.
pub const CLOCKS: RangeInclusive<Duration> =
    Duration::from_millis(10)..=Duration::from_secs(24 * 60 * 60);

/// The game that a player asks the computer for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComputerGame {
    pub level: Level,
    /// The player's side.
    pub side: Mark,
    /// The position to start from, which is never a finished game.
    pub opening: AnyGame,
    /// A rematch then starts on an empty board, and not from `opening` again.
    pub is_retry: bool,
}

/// The game that a player asks a person for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The player's side.
    pub side: Mark,
    /// The position to start from, which is never a finished game.
    pub opening: AnyGame,
    /// The time for each move.
    pub clock: Option<Duration>,
}

impl ComputerGame {
    pub(super) fn parse(text: &str, chosen: Variant) -> Result<ComputerGame, Refusal> {
        let words = record::words(text).filter(|word| !word.eq_ignore_ascii_case("level"));
        let as_level = |word: &str, is_after_from: bool| match TypedMove::parse(word) {
            TypedMove::One(number) => Level::numbered(number).filter(|_| !is_after_from),
            _ => one_of(Level::all(), level_name, word),
        };
        let (level, side, opening) = parse(words, chosen, as_level, Refusal::BadComputerGame)?;
        Ok(ComputerGame { level: level.unwrap_or(Level::MEDIUM), side, opening, is_retry: false })
    }
}

impl Options {
    pub(super) fn parse(text: &str, chosen: Variant) -> Result<Options, Refusal> {
        // The library reads a bare 0 as a time, and `M` as months.
        let as_time = |word: &str, _| {
            humantime::parse_duration(&fold(word).to_lowercase()).ok().filter(|_| word != "0")
        };
        let (clock, side, opening) =
            parse(record::words(text), chosen, as_time, Refusal::BadOptions)?;
        match clock {
            Some(time) if !CLOCKS.contains(&time) => Err(Refusal::BadClock),
            _ => Ok(Options { side, opening, clock }),
        }
    }
}

/// Reads a side, a variant, the moves after `from`, and one extra option, in any order.
///
/// `parse_extra` gets each word, and whether it comes after `from`. `chosen` is the default variant.
fn parse<'a, T>(
    words: impl Iterator<Item = &'a str>,
    chosen: Variant,
    parse_extra: impl Fn(&str, bool) -> Option<T>,
    refusal: Refusal,
) -> Result<(Option<T>, Mark, AnyGame), Refusal> {
    let (mut extra, mut side, mut variant, mut moves) = (None, None, None, None::<Vec<&str>>);
    for word in words {
        match (parse_extra(word, moves.is_some()), word.parse(), variant_named(word), &mut moves) {
            (Some(named), ..) if extra.is_none() => extra = Some(named),
            (_, Ok(named), ..) if side.is_none() => side = Some(named),
            (_, _, Some(named), _) if variant.is_none() => variant = Some(named),
            (.., Some(moves)) => moves.push(word),
            _ if word.eq_ignore_ascii_case("from") => moves = Some(Vec::new()),
            _ => return Err(refusal),
        }
    }
    let variant = variant.unwrap_or(chosen);
    let replay = |words| Notation::own(variant).replay(&Record::of(words)).into_opening();
    let opening = moves.map(replay).transpose()?;
    if opening.as_ref().is_some_and(|it| it.move_count() == 0) {
        return Err(refusal);
    }
    let opening = opening.unwrap_or_else(|| AnyGame::new(variant));
    Ok((extra, side.unwrap_or(opening.next_mark()), opening))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Cell, protocol::OpeningError::*};

    fn parse(text: &str) -> Result<ComputerGame, Refusal> {
        ComputerGame::parse(text, Variant::Standard)
    }

    #[test]
    fn each_part_may_be_left_out_and_the_side_is_then_the_one_on_turn() {
        for (text, level, side, moves) in [
            ("", Level::MEDIUM, Mark::X, ""),
            ("hard O", Level::HARD, Mark::O, ""),
            ("from 1425", Level::MEDIUM, Mark::X, "1425"),
            ("easy from 142", Level::EASY, Mark::O, "142"),
            ("X from 5", Level::MEDIUM, Mark::X, "5"),
        ] {
            let opening = AnyGame::after(moves);
            assert_eq!(
                parse(text),
                Ok(ComputerGame { level, side, opening, is_retry: false }),
                "{text}"
            );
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
            let expected = ComputerGame {
                level: Level::HARD,
                side: Mark::O,
                opening: AnyGame::after("1425"),
                is_retry: false,
            };
            assert_eq!(parse(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_number_is_a_level_only_before_from() {
        let three = Level::numbered(3).unwrap();
        for (text, level, moves) in [
            ("3", three, ""),
            ("level ３", three, ""),
            ("3 from 1 4", three, "14"),
            ("from 3", Level::MEDIUM, "3"),
            ("from 1 3 easy", Level::EASY, "13"),
        ] {
            let parsed = parse(text).map(|it| (it.level, it.opening));
            assert_eq!(parsed, Ok((level, AnyGame::after(moves))), "{text}");
        }
    }

    #[test]
    fn a_list_of_moves_may_be_written_as_other_programs_print_it() {
        for list in [
            "55,51,15",
            "55,51,15.",
            "1. 5-5 5-1 2. 1-5",
            "1.5-5 5-1 2.1-5",
            "1. 55 1... 51 2. 15 3.",
            "1) 5/5 2) 5/1 3) 1/5",
            "1. 5.5 5.1 2. 1.5",
            "5.5; 5.1; 1.5",
            "5,5 5,1 1,5",
            "1. 5 5, 5 1 2. 1 5",
            "[(5, 5), (5, 1), (1, 5)]",
        ] {
            let parsed = parse(&format!("from {list} ultimate")).map(|it| it.opening.record());
            assert_eq!(parsed.as_deref(), Ok("55,51,15"), "{list}");
        }
        assert_eq!(parse("ultimate from 1.5 5.1").unwrap().opening.record(), "15,51");
        assert_eq!(parse("from 1. 5 1 2. 9").unwrap().opening, AnyGame::after("519"));
    }

    #[test]
    fn a_bad_sequence_is_refused_at_its_first_bad_move() {
        let cell = |position| Cell::from_position(position).unwrap().into();
        for (moves, number, error) in [
            ("140", 3, NotAPosition),
            ("e5", 1, NotAPosition),
            ("3,12", 2, NotAPosition),
            ("1é", 2, NotAPosition),
            ("1421x", 4, Taken(cell(1))),
            ("14253", 5, EndsTheGame(cell(3))),
            ("142536", 5, EndsTheGame(cell(3))),
            ("571982643", 9, EndsTheGame(cell(3))),
        ] {
            let refusal = Refusal::BadOpening { variant: Variant::Standard, number, error };
            assert_eq!(parse(&format!("from {moves}")), Err(refusal), "{moves}");
        }
    }

    #[test]
    fn a_game_with_a_person_has_a_clock_in_place_of_a_level() {
        let parse = |text| Options::parse(text, Variant::Standard);
        for text in [
            "ultimate O 30s from 55,51",
            "from 55 51 30S o Ultimate",
            "O ３０s ultimate from 55,51",
        ] {
            let Options { side, opening, clock } = parse(text).unwrap();
            assert_eq!((side, opening.record()), (Mark::O, "55,51".to_owned()), "{text}");
            assert_eq!(clock, Some(Duration::from_secs(30)), "{text}");
        }
        assert_eq!(parse("2M").unwrap().clock, Some(Duration::from_secs(120)));
        for text in ["hard", "30", "0", "30s 40s", "X O"] {
            assert_eq!(parse(text), Err(Refusal::BadOptions), "{text}");
        }
        for text in ["0s", "9ms", "25h", "3years"] {
            assert_eq!(parse(text), Err(Refusal::BadClock), "{text}");
        }
    }

    #[test]
    fn a_stray_or_repeated_word_is_refused() {
        for text in [
            "1425",
            "easy hard",
            "X O",
            "0",
            "9",
            "2 3",
            "ultimate standard",
            "from",
            "from 1. 2.",
            "hard from O",
        ] {
            assert_eq!(parse(text), Err(Refusal::BadComputerGame), "{text}");
        }
    }
}
