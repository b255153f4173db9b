//! Ultimate tic-tac-toe: nine small boards, where each move chooses the board of the next.
//!
//! A small board is named by its place on the large one, which is a [`Cell`](super::Cell) too.

mod batch;
mod beginner;
mod candidates;
mod cells;
mod heuristics;
mod mistake;
mod play;
mod position;
mod reasons;
mod review;
mod search;
#[cfg(test)]
mod tests;
mod tree;

pub use beginner::beginners_move;
pub use candidates::candidates;
pub use cells::Cells;
pub use mistake::{Continuation, Gain, Mistake, Reasons};
pub use play::Game;
pub use position::{Position, Square};
pub use reasons::{Reason, reasons};
pub use review::Review;
pub use search::{Estimate, SearchBudget, search};
