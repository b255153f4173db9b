//! A tic-tac-toe server that anyone can play in a browser, or with `nc` or telnet.
//!
//! [`Server`] runs the real server in your own process, for example to test a client against, and
//! [`game`] has the rules.
//!
//! ```
//! let server = tictactoe::Server::start()?;
//! let client = std::net::TcpStream::connect(server.address())?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! # Features
//!
//! All are on by default, and `default-features = false` leaves the rules and the server.
//!
//! - `cli` is the `tictactoe` program, with its log. The library itself only emits `tracing` events.
//! - `metrics` is the HTTP port with `/metrics` and `/health`. `cli` needs it.
//! - `store` keeps rooms across restarts, in SQLite, which a C compiler builds. `cli` needs it.
//! - `web` is the port for browsers, with the page and its WebSocket.

// Code that only an optional feature uses is not gated item by item. The default build finds what
// is really unused.
#![cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod console;
mod deadline;
pub mod game;
mod launch;
mod lock;
mod net;
mod platform;
mod protocol;
mod scheduler;
mod server;
mod session;
mod unix_time;

use std::io;

/// The binary's way in, and no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use game::variant::Variant;
pub use launch::{Builder, Server};
pub use protocol::Style;
use tokio::net::TcpListener;

/// Serves games on `listener` until `stop` completes, then gives running games 30 seconds to
/// finish. Timeouts are those of `tictactoe serve`, and the number of connections is not limited.
/// [`Builder::serve`] does the same with settings of your own.
///
/// ```
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> std::io::Result<()> {
/// use tokio::{io::AsyncReadExt, net::{TcpListener, TcpStream}, sync::oneshot};
///
/// let listener = TcpListener::bind("127.0.0.1:0").await?;
/// let address = listener.local_addr()?;
/// let (stop, stopped) = oneshot::channel::<()>();
/// let server = tokio::spawn(tictactoe::serve(listener, async { _ = stopped.await }));
///
/// let mut client = TcpStream::connect(address).await?;
/// assert_eq!(client.read_u8().await?, b'*');
///
/// drop((client, stop));
/// server.await?
/// # }
/// ```
///
/// # Errors
///
/// If the listener's options cannot be set, or a bug stops the server from pairing players.
pub async fn serve(listener: TcpListener, stop: impl Future<Output = ()>) -> io::Result<()> {
    Server::builder().listener(listener.into_std()?).max_per_ip(0).serve(stop).await
}

/// Runs the Rust test on the scripting page.
#[cfg(doctest)]
#[doc = include_str!("../docs/scripting.md")]
struct ScriptingPage;
