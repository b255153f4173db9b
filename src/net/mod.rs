//! One client, from its socket up to a [`Player`]. Nothing here knows who plays whom.

mod allowance;
mod connection;
mod listen;
mod player;
mod socket;
mod telnet;
mod timer;
mod type_ahead;

pub use connection::Connection;
pub use listen::{ACCEPT_PAUSE, listen, prepare};
pub use player::{Pass, Player, Request};
pub use socket::{Socket, Transport};
