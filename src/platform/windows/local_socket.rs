//! Tokio has no Unix sockets on Windows. The TCP types only let the callers compile.

use std::{io, net::TcpStream, path::Path};

pub use tokio::net::{TcpListener as Listener, TcpStream as Stream};

pub fn listen(_: &Path) -> io::Result<Listener> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn connect(_: &Path) -> io::Result<TcpStream> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "admin does not work on Windows"))
}
