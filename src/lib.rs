//! A tic-tac-toe server that anyone can play with `nc` or telnet.
//!
//! The library offers the rules, in [`game`], and [`serve`], which runs the real server on a
//! listener of your own, for example to test a client against.

mod cli;
mod console;
pub mod game;
mod net;
mod protocol;
mod server;
mod session;

use std::io;

use tokio::net::TcpListener;

/// The binary's way in, and no part of the library's interface.
#[doc(hidden)]
pub use cli::main as cli_main;

/// Serves games on `listener` until `stop` completes, then gives running games 30 seconds to
/// finish. Timeouts are those of `tictactoe serve`, and the number of connections is not limited.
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
    let listener = net::Listener::adopt(listener.into_std()?)?;
    let listeners = server::Listeners { game: vec![listener], ..Default::default() };
    let server = server::Server::start(server::Config::default());
    server.run(listeners, futures::stream::once(stop)).await
}
