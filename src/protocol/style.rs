//! The styles that a connection can be in.

use super::{MoveError, Page, classic::Classic, grid::Grid};
use crate::game::{Game, Mark, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Classic,
    Grid,
    Json,
}

/// The game's own text in one style. Scripts depend on every byte of it.
pub trait GameText {
    fn opening(&self, _page: &mut Page) {}
    fn board(&self, page: &mut Page, game: &Game);
    /// Comes between the board and the prompt, for the player on turn.
    fn turn(&self, _page: &mut Page, _mark: Mark) {}
    fn prompt(&self) -> &'static str;
    fn error(&self, error: MoveError) -> &'static str;
    fn ending(&self, page: &mut Page, game: &Game, outcome: Outcome);
}

impl Style {
    pub const ALL: [Style; 3] = [Style::Classic, Style::Grid, Style::Json];

    pub fn name(self) -> &'static str {
        match self {
            Style::Classic => "classic",
            Style::Grid => "grid",
            Style::Json => "json",
        }
    }

    /// `json` takes its moves as `classic` does, and so borrows the text of its errors.
    pub fn text(self) -> &'static dyn GameText {
        match self {
            Style::Classic | Style::Json => &Classic,
            Style::Grid => &Grid,
        }
    }
}
