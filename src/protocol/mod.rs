//! What players type and what they read. No sockets, no tokio.
//!
//! [`input`] turns lines into commands and moves, and [`output`] turns events into each style's
//! bytes. The files beside them hold what both speak of.

mod account;
pub mod board_text;
mod clock;
mod ending;
mod endpoints;
mod fold;
mod ids;
mod info;
mod input;
mod key;
mod limits;
mod motd;
mod names;
mod next_move;
mod output;
mod paging;
mod passphrase;
mod refusal;
pub mod rules;
mod rules_text;
mod score;
mod snapshot;
mod speaker;
mod style;
mod trim;
mod window;

pub use account::*;
pub use clock::Clock;
pub use ending::{Cause, Ending, outcome_name};
pub use endpoints::{Endpoints, TelnetAddress, page_at};
pub use ids::{AccountId, GameNumber, PlayerId};
pub use info::{Info, VERSION};
pub use input::*;
pub use key::Key;
pub use limits::*;
pub use motd::Motd;
pub use names::{ChatText, Name, RoomName, level_name, variant_name, variant_named};
pub use next_move::NextMove;
pub use output::*;
pub use paging::{PageRequest, Paged};
pub use passphrase::Passphrase;
pub use refusal::{AccountRefusal, Form, MoveError, OpeningError, RecordError, Refusal};
pub use rules::{Rules, Tenure};
pub use rules_text::ULTIMATE_RULES;
pub use score::Score;
pub use snapshot::{Change, Offer, OwnSeat, Phase, Presence, Snapshot};
pub use speaker::{ChatLine, Seated, Speaker};
pub use style::Style;
pub use trim::BYTE_ORDER_MARK;
pub use window::WindowSize;
