//! The game after `review`, `analyze` and `moves`: a link, or `[VARIANT] from MOVES`.
//!
//! The moves are replayed in each notation that we read, and the one in which they stay legal for
//! longest is taken. If that is not clearly what was meant, the record is refused with the cause.

use super::{
    link, lookalike,
    notation::{Notation, Replay},
    record::{self, Record},
};
use crate::{
    game::{AnyGame, Outcome, Variant},
    protocol::{Form, RecordError, Refusal, variant_named},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GivenGame {
    pub game: AnyGame,
    /// The result that the record names. After an unfinished game, that is usually a resignation.
    pub result: Option<Outcome>,
}

/// A single move that fits both variants, such as `53`, is read in the `chosen` one.
pub fn parse(text: &str, chosen: Variant) -> Result<GivenGame, Refusal> {
    let looks_like = |form| Refusal::BadRecord(RecordError::LooksLike(form));
    let link = link::game(text);
    let text = link.as_ref().map_or(text, |(_, moves)| moves);
    if let Some(form) = lookalike::of_text(text) {
        return Err(looks_like(form));
    }
    let is_from = |word: &str| word.eq_ignore_ascii_case("from");
    let mut words = record::words_with_tags(text);
    let named = link.as_ref().map(|it| it.0).or(words.iter().find_map(|word| variant_named(word)));
    let has_from = link.is_some() || words.iter().any(|word| is_from(word));
    words.retain(|word| !is_from(word) && variant_named(word).is_none());

    let record = Record::of(words);
    let replay = |it: Notation| it.may_fit(&record, named).then(|| it.replay(&record));
    let own = Vec::from_iter(Notation::ACCEPTED.into_iter().filter_map(replay));
    let foreign = Notation::FOREIGN
        .into_iter()
        .filter_map(|(notation, form)| Some((replay(notation)?.legal_game()?.clone(), form)));
    let is_chosen = |it: &Replay| it.notation == Notation::own(chosen);
    let rank = |it: &&Replay| (it.fit(), is_chosen(it), it.notation != Notation::ROWS_AND_COLUMNS);
    let best = own.iter().max_by_key(rank).expect("each variant has a notation");
    match best.clone().into_game() {
        Ok(_) if fits_both_variants(&record, &own) => {
            Err(Refusal::BadRecord(RecordError::FitsBothVariants))
        }
        Ok(game) => with_result(game, record.result, foreign),
        Err(refusal) => Err(match (lookalike::of_moves(&record, best, foreign), refusal) {
            (Some(form), _) => looks_like(form),
            (_, Refusal::BadOpening { number: 1, .. }) if !has_from => Refusal::NoMoves,
            (_, refusal) => refusal,
        }),
    }
}

/// Whether the moves may be rows and columns as well as boards and cells. We write ultimate as
/// `11,13`, so such numbers are ambiguous only if, as rows and columns, they finish a game.
fn fits_both_variants(record: &Record, replays: &[Replay]) -> bool {
    let game_in = |notation| replays.iter().find(|it| it.notation == notation)?.legal_game();
    let is_like_ultimate =
        record.moves.iter().all(|it| it.chars().all(char::is_numeric) && it.len() > 1);
    game_in(Notation::own(Variant::Standard)).is_none()
        && game_in(Notation::own(Variant::Ultimate)).is_some()
        && game_in(Notation::ROWS_AND_COLUMNS)
            .is_some_and(|it| !is_like_ultimate || it.outcome().is_some())
}

/// Refuses a `result` if `game` ends otherwise, or is unfinished while a `foreign` game ends in it.
fn with_result(
    game: AnyGame,
    result: Option<Outcome>,
    mut foreign: impl Iterator<Item = (AnyGame, Form)>,
) -> Result<GivenGame, Refusal> {
    if result.is_some() && result != game.outcome() {
        let form = foreign.find(|(it, _)| it.outcome() == result).map(|(_, form)| form);
        if game.outcome().is_some() || form.is_some() {
            return Err(Refusal::BadRecord(RecordError::WrongResult(form)));
        }
    }
    Ok(GivenGame { game, result })
}

/// Refuses a `game` with no moves, and a `turn` that the game does not have.
pub fn checked_turn(game: &AnyGame, turn: Option<u8>) -> Result<Option<usize>, Refusal> {
    let last = game.move_count() as u8;
    match turn {
        _ if last == 0 => Err(Refusal::NoMoves),
        Some(turn) if turn == 0 || turn > last => Err(Refusal::NoSuchTurn(game.variant(), last)),
        _ => Ok(turn.map(usize::from)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Cell, Mark, Move},
        protocol::OpeningError::*,
    };

    #[test]
    fn a_game_reads_the_same_with_any_result_behind_it_and_whatever_variant_is_chosen() {
        for (record, texts) in [
            ("14253", &["from 14253", "14253 1-0", "Standard FROM 1. 1 4 2. 2 5 3. 3 1–0"][..]),
            ("14253", &["http://a/#standard=14253.", "(a/%23STANDARD%3D14253?utm_source=b)"]),
            (
                "55,51,15",
                &["from 55,51,15", "ultimate from 555115 0-1", "http://a/#ultimate=555115"],
            ),
            ("55,51,15", &["from 1. 5-5 5-1 2. 1-5 ½-½", "from 5,5 5,1 1,5 1/2-1/2 ultimate"]),
            (
                "55,51,15",
                &["\u{feff}1. 5-5 5-1\r\n2. 1-5 *\r\n", "55 51 15 (0.5-0.5)", "55 51 15 1:0."],
            ),
        ] {
            for (text, chosen) in
                texts.iter().flat_map(|it| Variant::ALL.map(|chosen| (it, chosen)))
            {
                assert_eq!(
                    parse(text, chosen).map(|it| it.game.record()).as_deref(),
                    Ok(record),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn a_record_is_read_whatever_stands_between_and_around_its_moves() {
        let tags = "[Event \"Round 3\"]\n[Date \"2027.01.02\"] [Result \"1-0\"]\n";
        for (record, text) in [
            ("14253", "\"14253\""),
            ("14253", "1-4-2-5-3"),
            ("14253", "1 -> 4 -> 2 -> 5 -> 3"),
            ("14253", "14253 X wins"),
            ("14253", "14253 1-0 (X won!)"),
            ("14253", "Moves: 1, 4, 2, 5, 3. Winner: X"),
            ("14253", "{\"moves\": [1, 4, 2, 5, 3]}"),
            ("14253", "1: X 1, 2: O 4, 3: X 2, 4: O 5, 5: X 3"),
            ("14253", &format!("{tags}1. 1 4 2. 2 5 3. 3")),
            ("14253", "a/#standard=1,4,2,5,3."),
            ("1425", "1425 O resigned"),
            ("12437", "standard 1,1 1,2 2,1 1,3 3,1"),
            ("15", "1 1\n2 2\n"),
            ("11,12,21,13,31", "ultimate 1,1 1,2 2,1 1,3 3,1"),
            ("11,12,21,13,31", "[Variant \"Ultimate\"] 1-1 1-2 2-1 1-3 3-1"),
            ("11,13", "X11 O13"),
            ("11,13", "x:11 o:13"),
            ("11,13", "[\"11\",\"13\"]"),
            ("55,51,15", "55-51-15"),
            ("55,51,15", "#ultimate=55,51,15"),
            ("55,51,15", "see http://a/#ultimate=55%2C51%2C15, which is mine"),
        ] {
            for chosen in Variant::ALL {
                let read = parse(text, chosen).map(|it| it.game.record());
                assert_eq!(read.as_deref(), Ok(record), "{text}");
            }
        }
    }

    #[test]
    fn a_result_after_an_unfinished_game_is_kept() {
        for (text, result) in [
            ("1425", None),
            ("1425 *", None),
            ("1425 0-1", Some(Outcome::Win(Mark::O))),
            ("1425 X resigns", Some(Outcome::Win(Mark::O))),
            ("1425, drawn", Some(Outcome::Draw)),
        ] {
            assert_eq!(parse(text, Variant::Standard).map(|it| it.result), Ok(result), "{text}");
        }
    }

    #[test]
    fn a_record_that_could_be_read_as_another_game_is_refused_with_the_cause() {
        use {Form::*, RecordError::*};
        for (error, texts) in [
            (WrongResult(Some(CountedFromZero)), &["[4, 1, 3, 2, 5] 1-0", "41325 X wins"][..]),
            (WrongResult(None), &["14253 0-1", "14253 draw", "[Result \"0-1\"] 14253"]),
            (FitsBothVariants, &["1,1 1,2 2,1 1,3 3,1", "1-1 1-2", "11 12 21 13 31"]),
            (WrongMarks, &["O5 X1", "X: 1 2 3 O: 4 5", "X1 X2 O4"]),
            (LooksLike(CountedFromZero), &["[0, 3, 1, 4, 2]", "0,0 1,1 0,2", "44 40 04"]),
            (LooksLike(WholeGrid), &["5,5 4,4 2,2 4,6 2,8 4,5", "4,4 3,3 1,1"]),
            (LooksLike(Indexes), &["[40, 36, 4, 37, 13]", "40 30 10 32", "40 7 80"]),
            (LooksLike(Letters), &["b2 a1 c3", "1. e5 d4", "C/NW NW/C", "Ee Ea"]),
            (LooksLike(Position), &["XO_X__O__", "X|O|X - . . O . . X", "[1,0,2,0,1,0,0,0,2]"]),
            (LooksLike(Position), &[&"_".repeat(81), "9/9/9/9/4x4/9/9/9/9", "[FEN \"x\"] 5"]),
            (LooksLike(FileName), &["game.txt", "games/14253.pgn", "My game 2.json"]),
            (LooksLike(OtherLink), &["https://example.org/game/14253"]),
            (LooksLike(Utf16), &["1\u{0}4\u{0}2\0", "\u{fffd}\u{fffd}14253"]),
        ] {
            for text in texts {
                assert_eq!(
                    parse(text, Variant::Standard),
                    Err(Refusal::BadRecord(error)),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn moves_that_fit_both_variants_are_of_the_chosen_one() {
        for (text, chosen) in
            ["from 53", ""].iter().flat_map(|it| Variant::ALL.map(|chosen| (it, chosen)))
        {
            assert_eq!(parse(text, chosen).unwrap().game.variant(), chosen, "{text}");
        }
    }

    #[test]
    fn a_bad_move_is_refused_with_its_number_and_its_cause() {
        let number = |number| Move::from_number(number).unwrap();
        for (text, variant, at, error) in [
            ("from 1421", Variant::Standard, 4, Taken(number(1))),
            ("from 142536", Variant::Standard, 6, AfterTheEnd),
            ("from 1 1-0 2", Variant::Standard, 2, NotAPosition),
            ("from 55,53,37,11", Variant::Ultimate, 4, WrongBoard(number(11), Cell::ALL[6])),
            ("from 51,15,52,25,53,35,54", Variant::Ultimate, 7, ClosedBoard(Cell::ALL[4])),
            ("a/#ultimate=55533", Variant::Ultimate, 3, NotABoardAndCell),
            (&"55,".repeat(300), Variant::Ultimate, 2, Taken(number(55))),
        ] {
            let refusal = Refusal::BadOpening { variant, number: at, error };
            assert_eq!(parse(text, Variant::Standard), Err(refusal), "{text}");
        }
        assert_eq!(parse("my game", Variant::Standard), Err(Refusal::NoMoves));
    }
}
