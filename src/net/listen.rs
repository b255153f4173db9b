//! Listening sockets.

use std::{io, net::IpAddr};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};

use super::options;
use crate::platform::{Preferred, sockets};

/// A listener whose connections all have our options.
pub struct Listener {
    tcp: TcpListener,
    origin: Origin,
}

/// Who has opened a listening socket.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Own {
        reuse_port: bool,
    },
    /// From a caller of the library.
    Adopted,
    /// From the service manager.
    Inherited,
}

impl Listener {
    pub(super) fn new(listener: std::net::TcpListener, origin: Origin) -> io::Result<Listener> {
        listener.set_nonblocking(true)?;
        Ok(Listener { tcp: TcpListener::from_std(listener)?, origin })
    }

    /// The service manager keeps an inherited socket open, so its backlog waits for the next
    /// server.
    pub fn is_inherited(&self) -> bool {
        self.origin == Origin::Inherited
    }

    /// Sends new connections back to the earlier server that shares the port, if there is one.
    pub fn prefer_earlier_server(&self) {
        if self.origin == (Origin::Own { reuse_port: true }) {
            // If this fails, they go there once this listener has closed.
            let _ = sockets::prefer_listener(&SockRef::from(&self.tcp), Preferred::Earlier);
        }
    }

    /// Connections inherit the options, which saves nine system calls each. That holds only on
    /// Linux, and only if the listener had them before anyone could connect.
    pub(super) fn passes_on_options(&self) -> bool {
        cfg!(target_os = "linux") && matches!(self.origin, Origin::Own { .. })
    }

    /// The next connection that is still good, and where it is from. Cancel-safe.
    pub async fn accept(&self) -> io::Result<(TcpStream, IpAddr)> {
        let (stream, peer) = loop {
            match self.tcp.accept().await {
                Err(error) if sockets::concerns_one_client(&error) => {}
                result => break result?,
            }
        };
        if !self.passes_on_options() {
            // This fails only once the connection has ended, which its first read or write shows.
            let _ = options::set(&SockRef::from(&stream));
        }
        Ok((stream, peer.ip().to_canonical()))
    }
}
