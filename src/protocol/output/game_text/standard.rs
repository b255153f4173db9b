//! What the styles of the standard game have in common.

use crate::{
    game::{Board, Game, Mark, Outcome},
    protocol::{MoveError, output::printer::Printer},
};

/// The standard game's text in one style.
pub trait GameText {
    fn opening(&self, _out: &mut Printer) {}
    fn board(&self, out: &mut Printer, game: &Game);
    /// The board in few lines, for a notice to quote.
    fn diagram(&self, out: &mut Printer, board: Board);
    fn turn(&self, _out: &mut Printer, _mark: Mark) {}
    fn prompt(&self) -> &'static str;
    fn error(&self, error: MoveError) -> &'static str;
    fn ending(&self, out: &mut Printer, game: &Game, outcome: Outcome);
}
