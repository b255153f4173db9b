//! Listening sockets.

use std::{io, net::SocketAddr, time::Duration};

use socket2::{Domain, SockRef, Type};
use tokio::net::TcpListener;

use super::options::prepare;

/// How long to rest after `accept` fails in a way that trying again at once would only repeat.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// The kernel lowers this to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = socket2::Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // Lets a new server take the port while the old one finishes its games.
    socket.set_reuse_address(true)?;
    if address.is_ipv6() {
        // IPv4 gets a listener of its own, whatever the system's default.
        socket.set_only_v6(true)?;
    }
    prepare(SockRef::from(&socket))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpStream;

    use super::*;

    #[tokio::test]
    async fn accepted_sockets_inherit_their_options() {
        let listener = listen("127.0.0.1:0".parse().unwrap()).unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (stream, _) = listener.accept().await.unwrap();
        let socket = SockRef::from(&stream);
        assert!(socket.tcp_nodelay().unwrap());
        assert!(socket.out_of_band_inline().unwrap());
        assert!(socket.keepalive().unwrap());
        assert_eq!(socket.tcp_keepalive_time().unwrap(), Duration::from_secs(10));
    }
}
