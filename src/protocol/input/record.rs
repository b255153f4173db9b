//! The text of a game's record, taken apart into its moves and what is written around them.

use crate::{
    game::{Mark, Outcome},
    protocol::{trim::trim, variant_named},
};

/// The ways to write a result in points: those of X, and those of O.
const POINTS: [(&str, &str, Outcome); 5] = [
    ("1", "0", Outcome::Win(Mark::X)),
    ("0", "1", Outcome::Win(Mark::O)),
    ("½", "½", Outcome::Draw),
    ("1/2", "1/2", Outcome::Draw),
    ("0.5", "0.5", Outcome::Draw),
];

pub struct Record<'a> {
    /// A word for each move, or for each of its digits.
    pub moves: Vec<&'a str>,
    /// The moves were written with no space or comma between them, as in `14253` or `1-4-2`.
    pub is_one_word: bool,
    /// Each X and O that stood in front of a move.
    pub marks: Vec<Mark>,
    pub result: Option<Outcome>,
}

/// Splits `text` at white space, commas, semicolons, brackets and quotes.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = trim(text).split(|c: char| c.is_whitespace() || ",，;[]{}\"'“”‘’".contains(c));
    words.filter(|word| !word.is_empty())
}

/// Like [`words`], for a text that may have tags such as `[Event "x"]`. The values of the tags for
/// the variant and the result come last, and other tags are dropped.
pub fn words_with_tags(text: &str) -> Vec<&str> {
    let (mut body, mut values) = (Vec::new(), Vec::new());
    for part in text.split('[') {
        let tag = part.split_once(" \"").filter(|(name, _)| name.chars().all(char::is_alphabetic));
        match tag.and_then(|(name, rest)| Some((name, rest.split_once("\"]")?))) {
            Some((name, (value, rest))) => {
                let is_kept = |word: &&str| {
                    name == "Result" || name == "Variant" && variant_named(word).is_some()
                };
                values.extend(words(value).filter(is_kept));
                body.extend(words(rest));
            }
            None => body.extend(words(part)),
        }
    }
    [body, values].concat()
}

impl<'a> Record<'a> {
    pub fn of(mut words: Vec<&'a str>) -> Record<'a> {
        let result = take_result(&mut words);
        if words.first().is_some_and(|word| bare(word).eq_ignore_ascii_case("moves")) {
            words.remove(0);
        }
        // In a list with no numbers, `37.` is a move at the end of a sentence.
        let is_numbered = matches!(words[..], [first, _, ..] if after_its_number(first).is_some());
        let has_digits = words.iter().any(|word| has_a_digit(word));
        let (mut moves, mut marks) = (Vec::new(), Vec::new());
        for word in words {
            let mut word = after_its_number(word).filter(|_| is_numbered).unwrap_or(word);
            if has_digits {
                let (mark, rest) = split_mark(bare(word));
                marks.extend(mark);
                word = rest;
            }
            moves.extend(Some(word).filter(|it| !it.is_empty()));
        }
        let is_one_word = moves.len() == 1;
        if is_one_word && has_digits {
            moves = moves[0].matches(char::is_alphanumeric).collect();
        }
        Record { moves, is_one_word, marks, result }
    }
}

/// Takes the result off the end of `words`. It may be there in points, in words, or both.
fn take_result(words: &mut Vec<&str>) -> Option<Outcome> {
    let mut result = None;
    loop {
        let start = words.iter().rposition(|word| has_a_digit(word)).map_or(0, |last| last + 1);
        let (start, said) = match result_in_words(&words[start..]) {
            Some(said) => (start, said),
            None if words[start..].iter().any(|word| !bare(word).is_empty()) => return result,
            None => match start.checked_sub(1).and_then(|last| result_in_points(words[last])) {
                // Points that contradict the result after them are a move, such as `0-1`.
                Some(said) if result.is_none_or(|it| it == said) => (start - 1, said),
                _ => return result,
            },
        };
        words.truncate(start);
        result = result.or(Some(said));
    }
}

fn result_in_points(word: &str) -> Option<Outcome> {
    let points = bare(word).split_once(['-', '–', '—', ':'])?;
    POINTS.into_iter().find(|&(x, o, _)| (x, o) == points).map(|(.., outcome)| outcome)
}

/// Reads `X wins`, `Winner: O`, `O resigned`, `a draw` and their like.
fn result_in_words(words: &[&str]) -> Option<Outcome> {
    let words = Vec::from_iter(words.iter().map(|word| bare(word).to_lowercase()));
    let says =
        |stems: &[&str]| words.iter().any(|word| stems.iter().any(|it| word.starts_with(it)));
    let mark = words.iter().find_map(|word| word.parse::<Mark>().ok());
    match mark {
        _ if says(&["draw", "tie"]) => Some(Outcome::Draw),
        Some(mark) if says(&["win", "won"]) => Some(Outcome::Win(mark)),
        Some(mark) if says(&["resign", "los"]) => Some(Outcome::Win(mark.other())),
        _ => None,
    }
}

/// Splits `X5` or `O:1` into the mark and the move. A mark may also be a word of its own.
fn split_mark(word: &str) -> (Option<Mark>, &str) {
    match word.split_at_checked(1).map(|(first, rest)| (first.parse(), bare(rest))) {
        Some((Ok(mark), rest)) if !rest.starts_with(char::is_alphabetic) => (Some(mark), rest),
        _ => (None, word),
    }
}

/// What follows a number such as `2.`, `2...`, `2:` or `2)` in `word`. `2.5` has none: it is a move.
fn after_its_number(word: &str) -> Option<&str> {
    let (number, rest) = word.split_once(['.', ')', ':'])?;
    let rest = rest.trim_start_matches('.');
    (number.parse::<u8>().is_ok() && rest.chars().count() != 1).then_some(rest)
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

fn has_a_digit(word: &str) -> bool {
    word.contains(char::is_numeric)
}
