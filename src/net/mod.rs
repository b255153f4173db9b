//! One client, from its socket up to a [`Player`]. Nothing here knows a command or a rule.

mod connection;
mod listen;
mod origin;
mod player;
mod socket;
mod telnet;
mod timer;

pub use connection::Connection;
pub use listen::{ACCEPT_PAUSE, listen, prepare};
pub use origin::Origin;
pub use player::{Permit, Player};
pub use socket::Socket;
#[cfg(test)]
pub use socket::Transport;
pub use timer::Timer;
