//! An [`Event`] in, and out come the bytes of the viewer's style. All wording is here.

mod account_text;
mod advice;
mod event;
pub mod game_text;
mod goodbye;
mod help;
mod json;
mod line_view;
mod narration;
mod news;
mod notice;
mod phrases;
mod printer;
mod refusal_text;
mod screen;

pub use account_text::{AccountNotice, NewKey};
pub use advice::{Conclusion, ReviewAnswer, review_heading, review_text};
pub use event::{Event, WholeRoom};
pub use game_text::grid;
pub use goodbye::Goodbye;
pub use help::NUMBERING;
pub use line_view::LineView;
pub use narration::computer_moved;
pub use news::{News, Told};
pub use notice::{Keeping, Notice, PeekAnswer};
pub use phrases::{counted, duration};
pub use printer::{Printer, Viewer};
pub use screen::{Log, MainPane, Page, Scene, Terminal, TextPane, menu};
