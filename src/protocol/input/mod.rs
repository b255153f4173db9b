//! A [`Line`] in, and out comes a command or a move.

mod command;
mod entry;
mod line;

pub use command::{COMMANDS, Command, Destination};
pub use entry::Entry;
pub use line::Line;
