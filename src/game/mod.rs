//! The rules of tic-tac-toe and its notation, free of time and I/O.
//!
//! ```
//! use tictactoe::game::{Cell, Game, Mark, Outcome};
//!
//! let mut game = Game::new();
//! for position in [1, 4, 2, 5, 3] {
//!     game.play(Cell::from_position(position).unwrap()).unwrap();
//! }
//! assert_eq!(game.outcome(), Some(Outcome::Win(Mark::X)));
//! assert_eq!(game.board().to_string(), "XXXOO____");
//! ```

mod board;
mod cell;
mod coach;
mod computer;
mod level;
mod mark;
#[cfg(test)]
mod minimax;
mod moves;
mod notation;
mod play;
pub(crate) mod reasons;
pub(crate) mod review;
mod search_job;
pub(crate) mod solver;
pub(crate) mod tactics;
pub(crate) mod ultimate;
pub(crate) mod variant;

pub use board::{Board, IllegalMove, Verdict};
pub use cell::Cell;
pub(crate) use coach::{Advice, Hint, Review};
pub(crate) use computer::Computer;
pub(crate) use level::Level;
pub(crate) use mark::ByMark;
pub use mark::Mark;
pub(crate) use moves::{BoardError, Candidate, Illegal, Move};
pub use notation::ParseError;
pub use play::{Game, Outcome};
pub(crate) use search_job::{IsWanted, SearchJob, SearchKind};
pub(crate) use ultimate::SearchBudget;
pub(crate) use variant::{AnyGame, Variant};
