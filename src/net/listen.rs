//! Listening sockets.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use socket2::{Domain, SockRef, Type};
use tokio::net::{TcpListener, TcpStream};

use super::options;
use crate::platform::sockets;

/// How long to pause after `accept` fails in a way that trying again at once would only repeat.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// The kernel lowers the backlog to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;

/// A listener whose connections all have our options.
pub struct Listener {
    tcp: TcpListener,
    address: SocketAddr,
    /// Connections inherit the options, which saves eight system calls each. That holds only on
    /// Linux, and only if the listener had them before anyone could connect.
    passes_on_options: bool,
    /// The service manager keeps an inherited socket open, so its backlog waits for the next
    /// server.
    pub is_inherited: bool,
}

impl Listener {
    /// With `reuse_port`, a later server may bind the same address, and takes over new connections.
    pub fn bind(address: SocketAddr, reuse_port: bool) -> io::Result<Listener> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        sockets::allow_rebinding(&socket)?;
        if reuse_port {
            sockets::allow_sharing(&socket)?;
        }
        if address.is_ipv6() {
            // IPv4 gets a listener of its own, whatever the system's default.
            socket.set_only_v6(true)?;
        }
        options::set(&SockRef::from(&socket))?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        if reuse_port {
            sockets::prefer_the_later_listener(&socket)?;
        }
        Ok(Listener {
            passes_on_options: cfg!(target_os = "linux"),
            ..Listener::adopt(socket.into())?
        })
    }

    /// Takes over a listener from anywhere, with whatever it has queued.
    pub fn adopt(listener: std::net::TcpListener) -> io::Result<Listener> {
        // The handshake offers a receive window, so the buffer must be small before `accept`.
        options::set(&SockRef::from(&listener))?;
        listener.set_nonblocking(true)?;
        let (address, tcp) = (listener.local_addr()?, TcpListener::from_std(listener)?);
        Ok(Listener { tcp, address, passes_on_options: false, is_inherited: false })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The IPs that this listens on. Unlike ours, systemd's `[::]` takes IPv4 as well.
    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        let ip = self.address.ip();
        let takes_both = ip == Ipv6Addr::UNSPECIFIED
            && SockRef::from(&self.tcp).only_v6().is_ok_and(|only| !only);
        [ip].into_iter().chain(takes_both.then_some(Ipv4Addr::UNSPECIFIED.into()))
    }

    /// The next connection that is still good, and where it is from. Cancel-safe.
    pub async fn accept(&self) -> io::Result<(TcpStream, IpAddr)> {
        let (stream, peer) = loop {
            match self.tcp.accept().await {
                Err(error) if sockets::concerns_one_client(&error) => {}
                result => break result?,
            }
        };
        if !self.passes_on_options {
            // This fails only once the connection has ended, which its first read or write shows.
            let _ = options::set(&SockRef::from(&stream));
        }
        Ok((stream, peer.ip().to_canonical()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), false).unwrap();
        let _client = TcpStream::connect(listener.address()).await.unwrap();
        next_has_its_options(&listener).await;
        assert!(listener.passes_on_options || !cfg!(target_os = "linux"));
    }

    #[tokio::test]
    async fn sockets_that_were_queued_early_get_their_options_too() {
        let foreign = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = foreign.local_addr().unwrap();
        let connect = || std::net::TcpStream::connect(address).unwrap();
        let _early = [connect(), connect()];
        let listener = Listener::adopt(foreign).unwrap();
        let _late = [connect(), connect()];
        for _ in 0..4 {
            next_has_its_options(&listener).await;
        }
    }
}
