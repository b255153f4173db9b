//! One client, from its socket up to a [`Player`]. Nothing here knows a command or a rule.

mod address;
mod connection;
mod listen;
mod options;
mod player;
pub mod proxy;
mod socket;
mod telnet;
mod thinking;
mod timer;
mod turn;

pub use address::ClientAddress;
pub use connection::Connection;
pub use listen::{ACCEPT_PAUSE, Listener};
pub use player::{Permit, Player};
pub use socket::{Socket, Transport};
pub use thinking::Thinking;
pub use timer::Timer;
pub use turn::Share;
