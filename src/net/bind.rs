//! Sockets that have their address, and are yet to be served.

use std::{
    io::{self, ErrorKind},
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
        if sockets::WILDCARD_SHARES_PORT && has_rival(address, reuse_port) {
            return Err(ErrorKind::AddrInUse.into());
        }
        BoundSocket::bind_exactly(address, reuse_port)
    }

    fn bind_exactly(address: SocketAddr, reuse_port: bool) -> io::Result<BoundSocket> {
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

/// Whether the port is taken on loopback while we ask for every interface, or the other way round.
/// Otherwise a host could run one server with `--public` and one without, and wait in the one while
/// a friend waits in the other.
fn has_rival(address: SocketAddr, reuse_port: bool) -> bool {
    let counterpart: IpAddr = match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V4(Ipv4Addr::LOCALHOST) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::LOCALHOST) => Ipv6Addr::UNSPECIFIED.into(),
        _ => return false,
    };
    BoundSocket::bind_exactly((counterpart, address.port()).into(), reuse_port)
        .is_err_and(|error| error.kind() == ErrorKind::AddrInUse)
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpStream;

    use super::*;

    #[test]
    fn loopback_and_the_wildcard_are_rivals_for_a_port_on_every_system() {
        let ips = [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED];
        for (first, second) in [(ips[0], ips[1]), (ips[1], ips[0])] {
            let holder = TcpListener::bind((first, 0)).unwrap();
            let wanted = (second, holder.local_addr().unwrap().port()).into();
            assert!(has_rival(wanted, false) && !has_rival((second, 0).into(), false));
            let error = BoundSocket::bind(wanted, false).err().unwrap();
            assert_eq!(error.kind(), ErrorKind::AddrInUse);
        }
    }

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
