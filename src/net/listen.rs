//! Listening sockets, and the options that accepted sockets inherit from them.

use std::{io, net::SocketAddr, time::Duration};

use socket2::{Domain, SockRef, TcpKeepalive, Type};
use tokio::net::TcpListener;

/// How long to rest after `accept` fails in a way that trying again at once would only repeat.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// The kernel lowers this to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;
/// Left alone, the kernel would hold megabytes for a client that does not read.
const SEND_BUFFER: usize = 128 * 1024;
/// Gives up on a quiet link 20 seconds after it was last heard from.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(10))
    .with_interval(Duration::from_secs(2))
    .with_retries(5);
/// Keepalive rests while output is unacknowledged, and this takes over. It counts from the write, so
/// the two can add up, which is why neither is longer.
#[cfg(target_os = "linux")]
const UNACKNOWLEDGED: Duration = Duration::from_secs(20);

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

/// Sets options on a listener. Accepted sockets inherit them, which saves calls on each one.
pub fn prepare(listener: SockRef) -> io::Result<()> {
    listener.set_tcp_nodelay(true)?;
    // Otherwise a telnet Synch loses its first byte, and the second lands in the line.
    listener.set_out_of_band_inline(true)?;
    listener.set_tcp_keepalive(&KEEPALIVE)?;
    #[cfg(target_os = "linux")]
    listener.set_tcp_user_timeout(Some(UNACKNOWLEDGED))?;
    listener.set_send_buffer_size(SEND_BUFFER)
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
