//! The moves after `from`, as people type them and as other programs print them.

use super::typed_move::TypedMove;
use crate::{
    game::{AnyGame, BoardError, Illegal, Variant},
    protocol::{OpeningError, Refusal, Style, trim::trim},
};

/// The ways to write a result: the points of X, and those of O.
const RESULTS: [(&str, &str); 5] =
    [("1", "0"), ("0", "1"), ("½", "½"), ("1/2", "1/2"), ("0.5", "0.5")];

/// A list of moves, played up to the first that is wrong.
pub struct Replay {
    game: AnyGame,
    error: Option<OpeningError>,
}

impl Replay {
    /// Splits `text` at white space, and at the marks that are put between moves.
    pub fn words(text: &str) -> impl Iterator<Item = &str> {
        let words = trim(text).split(|c: char| c.is_whitespace() || ",，;[]".contains(c));
        words.filter(|word| !word.is_empty())
    }

    pub fn of(words: Vec<&str>, variant: Variant) -> Replay {
        let mut game = AnyGame::new(variant);
        let error = moves(words, variant).into_iter().try_for_each(|it| play(&mut game, it)).err();
        Replay { game, error }
    }

    /// How well the list fits the variant, for comparing with the other.
    pub fn fit(&self) -> impl Ord + use<> {
        self.error.map_or(usize::MAX, |_| self.game.move_count())
    }

    /// The game, which may be over.
    pub fn into_game(self) -> Result<AnyGame, Refusal> {
        match self.error {
            Some(error) => Err(self.refusal(self.game.move_count() + 1, error)),
            None => Ok(self.game),
        }
    }

    /// The game, which has to go on.
    pub fn into_opening(self) -> Result<AnyGame, Refusal> {
        match self.game.outcome().and(self.game.last_move()) {
            Some(last) => {
                Err(self.refusal(self.game.move_count(), OpeningError::EndsTheGame(last)))
            }
            None => self.into_game(),
        }
    }

    fn refusal(&self, number: usize, error: OpeningError) -> Refusal {
        Refusal::BadOpening { variant: self.game.variant(), number: number as u8, error }
    }
}

fn play(game: &mut AnyGame, typed: TypedMove) -> Result<(), OpeningError> {
    let chosen = match (typed.to_move(Style::Classic, game.variant()), game.variant()) {
        (Ok(chosen), Variant::Standard) => chosen,
        (Err(_), Variant::Standard) => return Err(OpeningError::NotAPosition),
        // With cells alone allowed, `51 1 2` would pass for three moves.
        (Ok(chosen), Variant::Ultimate) if chosen.board.is_some() => chosen,
        (_, Variant::Ultimate) => return Err(OpeningError::NotABoardAndCell),
    };
    let sent_to = game.last_move().unwrap_or(chosen).cell;
    game.play(chosen).map_err(|illegal| match illegal {
        Illegal::Taken => OpeningError::Taken(chosen),
        Illegal::Board(BoardError::Closed(board)) => OpeningError::ClosedBoard(board),
        Illegal::Board(_) => OpeningError::WrongBoard(chosen, sent_to),
        Illegal::GameOver => OpeningError::AfterTheEnd,
    })
}

fn moves(mut words: Vec<&str>, variant: Variant) -> Vec<TypedMove> {
    // A closing result is dropped, since a review depends only on the moves.
    words.pop_if(|word| is_result(word));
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
        (Variant::Ultimate, [digits]) if digits.bytes().all(|it| it.is_ascii_digit()) => {
            let pairs = digits.as_bytes().chunks(2).flat_map(str::from_utf8);
            pairs.map(TypedMove::parse).collect()
        }
        // The commas and spaces that parted these words were also within the moves: `5,5 5,1`.
        (Variant::Ultimate, _) if words.iter().all(|it| it.chars().count() == 1) => {
            words.chunks(2).map(|pair| TypedMove::parse(&pair.join(" "))).collect()
        }
        _ => words.into_iter().map(TypedMove::parse).collect(),
    }
}

/// `*` is the result of a game that is not finished.
fn is_result(word: &str) -> bool {
    let points = word.trim_matches(['(', ')', '.']).split_once(['-', '–', '—', ':']);
    word == "*" || points.is_some_and(|it| RESULTS.contains(&it))
}

/// What follows a number such as `2.`, `2...` or `2)` in `word`. `2.5` has none: it is a move.
fn after_its_number(word: &str) -> Option<&str> {
    let (number, rest) = word.split_once(['.', ')'])?;
    let rest = rest.trim_start_matches('.');
    (number.parse::<u8>().is_ok() && rest.chars().count() != 1).then_some(rest)
}
