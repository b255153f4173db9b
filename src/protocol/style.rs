//! The styles that a connection can be in.

use serde::{Deserialize, Serialize};

/// How a connection is shown its games, and how it types its moves. Ultimate is the same in
/// `Classic` and `Grid`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// Numbered cells, and moves from 1 to 9.
    #[default]
    Classic,
    /// Empty cells, and moves as a row and a column.
    Grid,
    /// One object a line, for programs.
    Json,
    /// Sentences in place of drawings, for screen readers.
    Words,
    /// Drawn in place, in a terminal that knows the escape sequences of a VT100.
    Screen,
}

impl Style {
    pub(crate) const ALL: [Style; 5] =
        [Style::Classic, Style::Grid, Style::Screen, Style::Words, Style::Json];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Style::Classic => "classic",
            Style::Grid => "grid",
            Style::Json => "json",
            Style::Words => "words",
            Style::Screen => "screen",
        }
    }

    /// Whether each move brings a new drawing of the board.
    pub(crate) fn repeats_the_board(self) -> bool {
        matches!(self, Style::Classic | Style::Grid)
    }
}
