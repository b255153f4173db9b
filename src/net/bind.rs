//! Sockets that have their address, and are yet to be served.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use socket2::{Domain, SockRef, Socket, Type};

use super::{listen::Listener, options};
use crate::platform::sockets;

/// The kernel lowers the backlog to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;

/// A socket that we bind draws no client before [`listen`](BoundSocket::listen), so until then
/// dropping it costs nobody anything.
pub struct BoundSocket {
    socket: Socket,
    address: SocketAddr,
    origin: Origin,
}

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
                sockets::prefer_the_later_listener(&self.socket)?;
            }
        }
        Listener::new(self.socket.into(), self.origin)
    }
}
