//! Signals, the open-file limit, and the service manager.

use std::{
    env,
    ffi::OsStr,
    io::{self, IsTerminal},
    net::TcpListener,
    os::unix::ffi::{OsStrExt, OsStringExt},
};

use futures::{Stream, StreamExt, future::ready, stream};
use listenfd::ListenFd;
use nix::sys::{
    signal::{SigSet, Signal},
    socket::{getsockopt, sockopt::AcceptConn},
};
use socket2::{Domain, SockAddr, Socket, Type};
use tokio::signal::unix::{SignalKind, signal};

/// An item for each request to stop. Needs a runtime.
///
/// SIGHUP counts only if the log is on a terminal, which has then gone. It counts only as the first
/// request, since both the kernel and the shell send it, and a second request ends the grace.
pub fn stop_signals() -> io::Result<impl Stream<Item = ()>> {
    let each = |kind| {
        signal(kind).map(|mut it| stream::poll_fn(move |cx| it.poll_recv(cx)).map(move |()| kind))
    };
    let [terminate, interrupt, hangup] =
        [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()].map(each);
    let mut heeds_hangup = io::stderr().is_terminal();
    Ok(stream::select_all([terminate?, interrupt?, hangup?]).filter_map(move |kind| {
        let counts = heeds_hangup || kind != SignalKind::hangup();
        heeds_hangup = false;
        ready(counts.then_some(()))
    }))
}

/// Makes a write past the file-size limit an error, like one to a full disk. By default it kills
/// the process. This holds for the calling thread, and for those that it starts later.
pub fn survive_file_size_limit() {
    // Blocking fails only for a signal that does not exist.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Raises the open-file limit as far as it goes, and returns it.
pub fn raise_open_file_limit() -> io::Result<u64> {
    rlimit::increase_nofile_limit(u64::MAX).or_else(|_| rlimit::Resource::NOFILE.get_soft())
}

/// The sockets of socket activation. This edits the environment, so no thread may have started.
pub fn inherited_listeners() -> io::Result<Vec<TcpListener>> {
    let mut passed = ListenFd::from_env();
    let sockets = (0..passed.len()).filter_map(|index| passed.take_tcp_listener(index).transpose());
    sockets.map(|socket| must_listen(socket?)).collect()
}

fn must_listen(socket: TcpListener) -> io::Result<TcpListener> {
    if getsockopt(&socket, AcceptConn) == Ok(false) {
        return Err(io::Error::other("it is not listening; drop Accept=yes from the socket unit"));
    }
    Ok(socket)
}

/// Tells the service manager, if there is one, that the server has started.
pub fn report_ready() -> io::Result<()> {
    let Some(name) = env::var_os("NOTIFY_SOCKET") else { return Ok(()) };
    let mut name = name.into_vec();
    // An abstract name starts with a zero byte, which a variable cannot hold.
    if let Some(first @ b'@') = name.first_mut() {
        *first = 0;
    }
    let manager = SockAddr::unix(OsStr::from_bytes(&name))?;
    Socket::new(Domain::UNIX, Type::DGRAM, None)?.send_to(b"READY=1\n", &manager).map(drop)
}

/// Lets other processes have the CPU first.
pub fn lower_priority() {
    let _ = rustix::process::nice(10);
}
