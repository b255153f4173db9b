//! The game's own text: boards, prompts, errors and endings. Scripts depend on every byte of it.

mod classic;
pub mod grid;

use self::{classic::Classic, grid::Grid};
use super::page::Page;
use crate::{
    game::{Board, Game, Mark, Outcome},
    protocol::{MoveError, Style},
};

/// That text in one style.
pub trait GameText {
    fn opening(&self, _page: &mut Page) {}
    fn board(&self, page: &mut Page, game: &Game);
    /// The board in few lines, for a notice to quote.
    fn diagram(&self, page: &mut Page, board: Board);
    /// Comes between the board and the prompt, for the player on turn.
    fn turn(&self, _page: &mut Page, _mark: Mark) {}
    fn prompt(&self) -> &'static str;
    fn error(&self, error: MoveError) -> &'static str;
    fn ending(&self, page: &mut Page, game: &Game, outcome: Outcome);
}

impl Style {
    /// `json` takes its moves as `classic` does, and so borrows the text of its errors.
    pub(crate) fn text(self) -> &'static dyn GameText {
        match self {
            Style::Classic | Style::Json => &Classic,
            Style::Grid => &Grid,
        }
    }
}
