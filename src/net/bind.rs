//! Sockets that have their address, and are yet to be served.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use socket2::{Domain, SockRef, Socket, Type};

use super::{
    listen::{Listener, Origin},
    options,
};
use crate::platform::{Preferred, sockets};

/// The kernel lowers the backlog to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;

/// A socket that we bind draws no client before [`listen`](BoundSocket::listen), so until then
/// dropping it costs nobody anything.
pub struct BoundSocket {
    socket: Socket,
    address: SocketAddr,
    origin: Origin,
}

impl BoundSocket {
    /// With `reuse_port`, a later server may bind the same address, and takes over new connections.
    pub fn bind(address: SocketAddr, reuse_port: bool) -> io::Result<BoundSocket> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        sockets::allow_rebinding(&socket)?;
        if reuse_port {
            sockets::allow_sharing(&socket)?;
        }
        if address.is_ipv6() {
            // IPv4 gets a listener of its own, whatever the system's default.
            socket.set_only_v6(true)?;
        }
        socket.bind(&address.into())?;
        BoundSocket::new(socket.into(), Origin::Own { reuse_port })
    }

    /// Takes over a listener, with whatever it has queued.
    pub fn adopt(listener: TcpListener) -> io::Result<BoundSocket> {
        BoundSocket::new(listener, Origin::Adopted)
    }

    /// Takes over a listener that the service manager also keeps open.
    pub fn inherit(listener: TcpListener) -> io::Result<BoundSocket> {
        BoundSocket::new(listener, Origin::Inherited)
    }

    fn new(socket: TcpListener, origin: Origin) -> io::Result<BoundSocket> {
        // The handshake offers a receive window, so the buffer must be small before `accept`.
        options::set(&SockRef::from(&socket))?;
        Ok(BoundSocket { address: socket.local_addr()?, socket: socket.into(), origin })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The IPs that this is bound to. Unlike ours, systemd's `[::]` takes IPv4 as well.
    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        let ip = self.address.ip();
        let takes_both = ip == Ipv6Addr::UNSPECIFIED && self.socket.only_v6().is_ok_and(|it| !it);
        [ip].into_iter().chain(takes_both.then_some(Ipv4Addr::UNSPECIFIED.into()))
    }

    /// Whether we have bound both, and some connection would suit either. The kernel objects to
    /// that only once they listen, and not at all with `reuse_port`.
    pub fn overlaps(&self, other: &BoundSocket) -> bool {
        let [a, b] = [self.address, other.address];
        let has_wildcard = a.ip().is_unspecified() || b.ip().is_unspecified();
        [self, other].iter().all(|it| matches!(it.origin, Origin::Own { .. }))
            && (a == b || has_wildcard && (a.is_ipv4(), a.port()) == (b.is_ipv4(), b.port()))
    }

    /// Needs a runtime.
    pub fn listen(self) -> io::Result<Listener> {
        if let Origin::Own { reuse_port } = self.origin {
            self.socket.listen(BACKLOG)?;
            if reuse_port {
                sockets::prefer_listener(&self.socket, Preferred::Later)?;
            }
        }
        Listener::new(self.socket.into(), self.origin)
    }
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpStream;

    use super::*;

    async fn next_has_its_options(listener: &Listener) {
        let (stream, _) = listener.accept().await.unwrap();
        let socket = SockRef::from(&stream);
        assert!(socket.tcp_nodelay().unwrap());
        assert!(socket.out_of_band_inline().unwrap());
        assert!(socket.keepalive().unwrap());
        #[cfg(unix)]
        assert_eq!(socket.tcp_keepalive_time().unwrap(), std::time::Duration::from_secs(10));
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
        let foreign = TcpListener::bind("127.0.0.1:0").unwrap();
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
