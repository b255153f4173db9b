//! The moves after `bot from`, as people type them and as other programs print them.

use super::typed_move::TypedMove;
use crate::{
    game::{AnyGame, Illegal, Variant},
    protocol::{OpeningError, Refusal, Style},
};

/// The game that the moves in `words` lead to, which has to go on.
pub fn play(words: Vec<&str>, variant: Variant) -> Result<AnyGame, Refusal> {
    let mut game = AnyGame::new(variant);
    for (number, typed) in (1..).zip(moves(words, variant)) {
        let refuse = |error| Refusal::BadOpening { variant, number, error };
        let chosen = match (typed.to_move(Style::Classic, variant), variant) {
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
    if game.move_count() == 0 { Err(Refusal::BadChallenge) } else { Ok(game) }
}

fn moves(mut words: Vec<&str>, variant: Variant) -> Vec<TypedMove> {
    // In a list with no numbers, `37.` is a move at the end of a sentence.
    let is_numbered = matches!(words[..], [first, _, ..] if after_its_number(first).is_some());
    for word in &mut words {
        let unnumbered = after_its_number(word).filter(|_| is_numbered).unwrap_or(word);
        *word = unnumbered.trim_matches(['(', ')', '.']);
    }
    words.retain(|word| !word.is_empty());
    match (variant, &words[..]) {
        (Variant::Standard, [digits]) => {
            digits.split_inclusive(|_| true).map(TypedMove::parse).collect()
        }
        // The commas and spaces that parted these words were also within the moves: `5,5 5,1`.
        (Variant::Ultimate, _) if words.iter().all(|it| it.chars().count() == 1) => {
            words.chunks(2).map(|pair| TypedMove::parse(&pair.join(" "))).collect()
        }
        _ => words.into_iter().map(TypedMove::parse).collect(),
    }
}

/// What follows a number such as `2.`, `2...` or `2)` in `word`. `2.5` has none: it is a move.
fn after_its_number(word: &str) -> Option<&str> {
    let (number, rest) = word.split_once(['.', ')'])?;
    let rest = rest.trim_start_matches('.');
    (number.parse::<u8>().is_ok() && rest.chars().count() != 1).then_some(rest)
}
