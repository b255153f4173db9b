//! Listening sockets.

use std::{io, net::IpAddr, time::Duration};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};

use super::{bind::Origin, options};
use crate::platform::sockets;

/// How long to pause after `accept` fails in a way that trying again at once would only repeat.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// A listener whose connections all have our options.
pub struct Listener {
    tcp: TcpListener,
    origin: Origin,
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

    /// Connections inherit the options, which saves eight system calls each. That holds only on
    /// Linux, and only if the listener had them before anyone could connect.
    fn passes_on_options(&self) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::BoundSocket;

    async fn next_has_its_options(listener: &Listener) {
        let (stream, _) = listener.accept().await.unwrap();
        let socket = SockRef::from(&stream);
        assert!(socket.tcp_nodelay().unwrap());
        assert!(socket.out_of_band_inline().unwrap());
        assert!(socket.keepalive().unwrap());
        #[cfg(unix)]
        assert_eq!(socket.tcp_keepalive_time().unwrap(), Duration::from_secs(10));
        // Other systems round the sizes up to whole packets, and loopback has large ones.
        #[cfg(target_os = "linux")]
        assert!(socket.send_buffer_size().unwrap().max(socket.recv_buffer_size().unwrap()) < 32768);
    }

    #[tokio::test]
    async fn accepted_sockets_inherit_their_options() {
        let socket = BoundSocket::bind("127.0.0.1:0".parse().unwrap(), false).unwrap();
        let (address, listener) = (socket.address(), socket.listen().unwrap());
        let _client = TcpStream::connect(address).await.unwrap();
        next_has_its_options(&listener).await;
        assert!(listener.passes_on_options() || !cfg!(target_os = "linux"));
    }

    #[tokio::test]
    async fn sockets_that_were_queued_early_get_their_options_too() {
        let foreign = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = foreign.local_addr().unwrap();
        let connect = || std::net::TcpStream::connect(address).unwrap();
        let _early = [connect(), connect()];
        let listener = BoundSocket::adopt(foreign).unwrap().listen().unwrap();
        let _late = [connect(), connect()];
        for _ in 0..4 {
            next_has_its_options(&listener).await;
        }
    }
}
