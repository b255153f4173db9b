//! What a text that gives no game looks like, so that its refusal can name the cause.

use super::{notation::Replay, record::Record};
use crate::{
    game::AnyGame,
    protocol::{Form, OpeningError, trim::trim},
};

/// A mistyped record may be legal in a foreign notation by chance. So that notation has to explain
/// this many more moves than ours.
const MIN_EXTRA_MOVES: usize = 2;

/// What `text` is, if it is no list of moves at all.
pub fn of_text(text: &str) -> Option<Form> {
    let has_extension = trim(text).rsplit_once('.').is_some_and(|(name, extension)| {
        name.ends_with(char::is_alphanumeric)
            && (2..=4).contains(&extension.len())
            && extension.chars().all(|c| c.is_ascii_alphabetic())
    });
    let has_nine_rows = text
        .split_whitespace()
        .any(|it| it.matches('/').count() == 8 && it.contains(['X', 'O', 'x', 'o']));
    // A tag may hold any text, such as a link, or a name in another encoding.
    let before_tags = text.split('[').next().unwrap_or(text);
    // A terminal's line has lost its NULs, but still has what the byte-order mark became.
    if text.contains('\0') || before_tags.contains("\u{fffd}\u{fffd}") {
        Some(Form::Utf16)
    } else if text.contains("[FEN ") || has_nine_rows {
        Some(Form::Position)
    } else if before_tags.contains("://") {
        Some(Form::OtherLink)
    } else {
        has_extension.then_some(Form::FileName)
    }
}

/// What the moves of `record` are, given that the `best` of our own notations has failed. `foreign`
/// has the games that they give in other notations.
pub fn of_moves(
    record: &Record,
    best: &Replay,
    mut foreign: impl Iterator<Item = (AnyGame, Form)>,
) -> Option<Form> {
    let has_a_zero = record.moves.iter().any(|word| word.contains('0'));
    let is_unreadable = has_a_zero
        || matches!(
            best.error,
            Some(
                OpeningError::NotAPosition
                    | OpeningError::NotARowAndColumn
                    | OpeningError::NotABoardAndCell
            )
        );
    let fits = |(game, _): &(AnyGame, Form)| {
        is_unreadable
            || game.outcome().is_some()
            || game.move_count() >= best.game.move_count() + MIN_EXTRA_MOVES
    };
    let words = &record.moves;
    let is_index = |word: &&str| word.parse().is_ok_and(|it: u8| it <= 80);
    if is_position(&words.concat()) {
        Some(Form::Position)
    } else if best.error.is_some()
        && let Some((_, form)) = foreign.find(fits)
    {
        Some(form)
    } else if !is_unreadable || best.game.move_count() > 1 {
        None
    } else if words.len() > 2 && words.iter().all(is_index) && words.iter().any(|it| it.len() > 1) {
        Some(Form::Indexes)
    } else {
        (words.len() > 1 && words.iter().all(|word| is_in_letters(word))).then_some(Form::Letters)
    }
}

/// Whether `text` has a sign for each cell.
fn is_position(text: &str) -> bool {
    let count = |signs: &str| text.matches(|c| signs.contains(c)).count();
    let is_made_of = |signs: &str| text.chars().all(|c| !c.is_alphanumeric() || signs.contains(c));
    is_made_of("XOxo") && count("XOxo_.-") >= 9
        || is_made_of("012") && [9, 81].contains(&count("012"))
}

/// Whether `word` is like `e5`, `Ec` or `NW/C`.
fn is_in_letters(word: &str) -> bool {
    let mut parts = word.split(|c: char| !c.is_alphanumeric());
    word.contains(char::is_alphabetic) && parts.all(|part| part.len() <= 2)
}
