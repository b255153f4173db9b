//! What the two styles of the standard game have in common.

use crate::{
    game::{Board, Game, Mark, Outcome},
    protocol::{MoveError, output::page::Page},
};

/// The standard game's text in one style.
pub trait GameText {
    fn opening(&self, _page: &mut Page) {}
    fn board(&self, page: &mut Page, game: &Game);
    /// The board in few lines, for a notice to quote.
    fn diagram(&self, page: &mut Page, board: Board);
    fn turn(&self, _page: &mut Page, _mark: Mark) {}
    fn prompt(&self) -> &'static str;
    fn error(&self, error: MoveError) -> &'static str;
    fn ending(&self, page: &mut Page, game: &Game, outcome: Outcome);
}
