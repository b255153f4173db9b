//! Ultimate tic-tac-toe: nine small boards, where each move chooses the board of the next.
//!
//! A small board is named by its place on the large one, which is a [`Cell`](super::Cell) too.

mod cells;
mod heuristics;
mod play;
mod position;
mod review;
mod search;
#[cfg(test)]
mod tests;
mod tree;

pub use cells::Cells;
pub use heuristics::winning_or_random_move;
pub use play::Game;
pub use position::{Position, Square};
pub use review::{Review, Setback};
pub use search::{Estimate, SearchBudget, search};
