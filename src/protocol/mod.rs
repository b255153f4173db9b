//! What players type and what they read: a [`Line`] in, an [`Event`] out. No sockets, no tokio.

mod advice;
pub mod board_text;
mod classic;
mod command;
mod entry;
mod event;
mod goodbye;
pub mod grid;
mod json;
mod names;
mod narration;
mod notice;
mod page;
mod refusal;
mod screen;
mod style;

pub use command::{Command, Destination, LEVELS, Line, level_name};
pub use entry::{Entry, MoveError};
pub use event::{Cause, Ending, Event, GameNumber, PlayerId, Score, Venue, View};
pub use goodbye::{Goodbye, Limit};
pub use names::{ChatText, Name, RoomName};
pub use narration::computer_moved;
pub use notice::Notice;
pub use page::{Page, Viewer};
pub use refusal::Refusal;
pub use screen::Screen;
pub use style::Style;

/// The longest line that is read, in bytes.
pub const MAX_LINE: usize = 1024;
/// How many lines a player may type ahead.
pub const MAX_QUEUED: usize = 32;
/// How many lines of chat a player may send in any [`CHAT_WINDOW`].
pub const CHAT_LINES: usize = 5;
pub const CHAT_WINDOW: std::time::Duration = std::time::Duration::from_secs(10);

/// The width of the terminal that the text is laid out for.
const COLUMNS: usize = 80;

/// Windows editors put this at the start of a file.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Removes what a typist cannot see from both ends of `text`.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK)
}
