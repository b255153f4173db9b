//! Ultimate tic-tac-toe: nine small boards, where each move chooses the board of the next.
//!
//! A small board is named by its place on the large one, which is a [`Cell`](super::Cell) too.

mod beginner;
mod candidates;
mod cells;
mod comparison;
mod game_search;
pub mod inputs;
mod mistake;
pub mod network;
mod play;
mod position;
mod reasons;
mod review;
mod search;
#[cfg(test)]
mod tests;
pub mod tree;

pub use beginner::beginners_move;
pub use candidates::candidates;
pub use cells::Cells;
pub use comparison::{Continuation, Gain, Reasons};
pub use mistake::Mistake;
pub use play::Game;
pub use position::{Position, Square};
pub use reasons::{Reason, reasons};
pub use review::Review;
pub use search::{Estimate, Others, SearchBudget, estimate, search};
