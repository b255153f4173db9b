//! Unix sockets that only their owner can open.

use std::{
    fs::{self, Permissions},
    io,
    os::{
        fd::OwnedFd,
        unix::{fs::PermissionsExt, net},
    },
    path::Path,
};

use socket2::{Domain, SockAddr, Socket, Type};
pub use tokio::net::{UnixListener as Listener, UnixStream as Stream};

/// Replaces any file at `path`, such as the socket of a server that was killed. Needs a runtime.
pub fn listen(path: &Path) -> io::Result<Listener> {
    let (address, socket) = (address(path)?, Socket::new(Domain::UNIX, Type::STREAM, None)?);
    let _ = fs::remove_file(path);
    socket.bind(&address)?;
    // Nobody can connect before `listen`, so nobody gets in under the umask's permissions.
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    socket.listen(128)?;
    socket.set_nonblocking(true)?;
    Listener::from_std(OwnedFd::from(socket).into())
}

pub fn connect(path: &Path) -> io::Result<net::UnixStream> {
    address(path).and_then(|_| net::UnixStream::connect(path))
}

fn address(path: &Path) -> io::Result<SockAddr> {
    let too_long = "the path is too long for a socket; give the server a shorter --data-dir";
    SockAddr::unix(path).map_err(|error| io::Error::new(error.kind(), too_long))
}
