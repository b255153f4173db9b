//! The coach: the answers to `hint`, `review` and `analyze`, for each variant.

mod shared;
mod standard;
mod standard_reasons;
#[cfg(test)]
mod tests;
mod ultimate;
mod ultimate_reasons;

pub use self::{
    shared::Explanation,
    standard::analysis,
    standard_reasons::{flaws, merits},
    ultimate::candidates,
    ultimate_reasons::{why_best, why_worse},
};
use super::{
    phrases::{counted, did, unit},
    printer::Viewer,
};
use crate::{
    game::{Hint, Level, Outcome, Review, Variant},
    protocol::{Ending, GameNumber},
};

/// A review, and what its reader has asked of it.
#[derive(Clone, Debug)]
pub struct ReviewAnswer {
    pub review: Review,
    /// `None` for a game that was given by its moves.
    pub number: Option<GameNumber>,
    pub conclusion: Conclusion,
    /// The one turn to show, which the game has.
    pub turn: Option<usize>,
    /// The turn that `retry` would start at, and against which level.
    pub retry: Option<usize>,
    pub level: Level,
}

/// What is known of a game's end, besides its moves.
#[derive(Clone, Copy, Debug)]
pub enum Conclusion {
    /// The game was played here.
    Ended(Ending),
    /// The game's record names this result, or none.
    Recorded(Option<Outcome>),
}

impl ReviewAnswer {
    pub(super) fn text(&self, viewer: Viewer) -> String {
        let ReviewAnswer { review, conclusion, turn, retry, level, .. } = self;
        let (variant, level) = (review.variant(), level.number());
        let (unit, mut lines) = (unit(variant), vec![review_text(review, *turn, viewer)]);
        if let Some(turn) = turn {
            lines.push(format!(
                "Type retry {turn} to play on from there, against the computer at level {level}."
            ));
            return lines.join("\n");
        }
        lines.insert(0, review_heading(review, *conclusion, viewer));
        let mistakes = review.mistakes_by_size();
        // The summary of the standard game has the board of a single mistake already.
        if variant == Variant::Ultimate || mistakes.len() > 1 {
            lines.extend(mistakes.first().map(|it| {
                format!("To see any {unit} with its board, type its number, as in: review {it}")
            }));
        }
        lines.extend(retry.map(|it| {
            format!("Type retry to try {unit} {it} again, against the computer at level {level}.")
        }));
        lines.join("\n")
    }
}

/// Says which game is reviewed, so that a record that was read wrongly shows at once.
pub fn review_heading(review: &Review, conclusion: Conclusion, viewer: Viewer) -> String {
    let game = review.game();
    let moves = game.move_count();
    let variant = match game.variant() {
        Variant::Standard => "Standard",
        Variant::Ultimate => "Ultimate",
    };
    let result = |outcome| match outcome {
        Outcome::Win(mark) => format!("{} won", viewer.calls(mark)),
        Outcome::Draw => "it was a draw".to_owned(),
    };
    let end = match (game.outcome(), conclusion) {
        (Some(outcome), _) => result(outcome),
        (_, Conclusion::Ended(Ending::Forfeited(mark, cause))) => {
            format!("{} {}", viewer.calls(mark), did(cause))
        }
        (_, Conclusion::Recorded(Some(outcome))) => {
            format!("unfinished, but the record says that {}", result(outcome))
        }
        _ => "unfinished".to_owned(),
    };
    format!("{variant} game, {}: {end}.", counted(moves, "move"))
}

/// The summary of `review`, or its one `turn`, with no word of what to type.
pub fn review_text(review: &Review, turn: Option<usize>, viewer: Viewer) -> String {
    match (review, turn) {
        (Review::Solved(game), None) => standard::summary(game, &review.mistakes_by_size(), viewer),
        (Review::Solved(game), Some(number)) => standard::one_move(game, number, viewer),
        (Review::Searched(it), None) => ultimate::summary(it, &review.mistakes_by_size(), viewer),
        (Review::Searched(it), Some(number)) => ultimate::one_turn(it, number, viewer),
    }
}

pub fn hint(hint: &Hint, viewer: Viewer) -> String {
    match hint {
        Hint::Solved(game) => standard::hint(*game, viewer),
        Hint::Searched(game, estimate) => ultimate::hint(game, estimate, viewer),
    }
}
