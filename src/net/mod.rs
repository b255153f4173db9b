//! One client, from its socket up to a [`Player`]. Nothing here knows a command or a rule.
//!
//! A [`Socket`] carries bytes, a [`Transport`] frames them as lines, a [`Connection`] paces and
//! closes that, and a [`Player`] joins the connection to a session.

mod address;
mod bind;
mod connection;
mod inbox;
mod listen;
mod options;
mod permit;
mod player;
pub mod proxy;
mod socket;
mod telnet;
mod timer;
pub mod transport;
#[cfg(feature = "web")]
mod websocket;

pub use address::{ClientAddress, canonical_network, is_private, parse_network, reachable};
pub use bind::BoundSocket;
pub use connection::Connection;
pub use inbox::Login;
pub use listen::Listener;
pub use permit::Permit;
pub use player::Player;
pub use socket::{Socket, TcpSocket};
pub use telnet::Telnet;
pub use timer::Timer;
pub use transport::Transport;
#[cfg(feature = "web")]
pub use websocket::WebSocket;
