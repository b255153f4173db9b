//! The game after `review`, `analyze` and `moves`: a link, or `[VARIANT] from MOVES`.

use super::{choice::one_of, link, move_list::Replay};
use crate::{
    game::{AnyGame, Variant},
    protocol::{Refusal, variant_name},
};

/// If `text` names no variant, the moves are tried in both, and the one in which they stay legal
/// for longer is taken. A tie goes to the `chosen` variant. `from` may be left out.
pub fn parse(text: &str, chosen: Variant) -> Result<AnyGame, Refusal> {
    if let Some(game) = link::game(text) {
        return game;
    }
    let as_variant = |word: &str| one_of(Variant::ALL, variant_name, word);
    let is_from = |word: &str| word.eq_ignore_ascii_case("from");
    let mut words = Vec::from_iter(Replay::words(text));
    let named = words.iter().find_map(|word| as_variant(word));
    let has_from = words.iter().any(|word| is_from(word));
    words.retain(|word| !is_from(word) && as_variant(word).is_none());
    let variants = Variant::ALL.into_iter().filter(|&it| named.is_none_or(|named| named == it));
    let replays = variants.map(|variant| (Replay::of(words.clone(), variant), variant == chosen));
    let best = replays.max_by_key(|(replay, is_chosen)| (replay.fit(), *is_chosen));
    let (furthest, _) = best.expect("there is a variant");
    match furthest.into_game() {
        Err(Refusal::BadOpening { number: 1, .. }) if !has_from => Err(Refusal::NoMoves),
        result => result,
    }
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
        game::{Cell, Move},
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
                    parse(text, chosen).map(|it| it.record()).as_deref(),
                    Ok(record),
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
            assert_eq!(parse(text, chosen).unwrap().variant(), chosen, "{text}");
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
