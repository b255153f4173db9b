//! Wording and layout that the coach's answers share in both variants.

use crate::{
    game::{Move, Outcome, Variant},
    protocol::{
        Style,
        output::{
            phrases::unit,
            printer::{Printer, Viewer},
        },
    },
};

/// The rows that a review may take. A terminal needs one more for its heading, two for what to type,
/// and one to type it.
pub const ROWS: usize = 20;
pub const NO_ADVICE: &str = "The best moves are not shown while you are playing a person.";

/// One reason for or against a move.
pub struct Explanation {
    /// For programs.
    pub code: &'static str,
    pub text: String,
    /// The moves that the text lists, if it looks further than one move ahead.
    pub line: Vec<Move>,
}

impl Explanation {
    pub fn new(code: &'static str, text: String) -> Explanation {
        Explanation { code, text, line: Vec::new() }
    }
}

pub fn outlook(forecast: Outcome, viewer: Viewer) -> String {
    match (forecast, viewer.you) {
        (Outcome::Draw, _) => "With best play it is a draw.".to_owned(),
        (Outcome::Win(winner), None) => format!("With best play {winner} wins."),
        (Outcome::Win(winner), Some(you)) if winner == you => "With best play you win.".to_owned(),
        (Outcome::Win(_), Some(_)) => "With best play you lose.".to_owned(),
    }
}

/// The word for a certain result, which is worth a `chance` of 100, 50 or 0.
pub fn result_name(chance: u8) -> &'static str {
    match chance {
        100 => "win",
        0 => "loss",
        _ => "draw",
    }
}

pub fn board_before(
    variant: Variant,
    number: usize,
    viewer: Viewer,
    draw: impl FnOnce(&mut Printer),
) -> String {
    // A screen already shows that board.
    if viewer.style == Style::Screen {
        return String::new();
    }
    format!("The board before {} {number}:\n{}", unit(variant), indent(&viewer.print(draw)))
}

pub fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
