//! The `screen` style, which draws in place.
//!
//! A [`Scene`] is all that a player sees at one moment, and a [`Frame`](frame::Frame) is a pure
//! function of it. The [`Terminal`] sends the cells that have changed since the last frame.
//!
//! Nothing here sets a terminal mode, since a lost connection would leave it set.

mod board;
mod captions;
mod frame;
mod log;
mod menu;
mod scene;
mod terminal;
mod wrap;

pub use log::{Log, Page};
pub use menu::menu;
pub use scene::{MainPane, Scene, TextPane};
pub use terminal::Terminal;
