//! Signals, the open-file limit, and the service manager.

use std::{
    io::{self, IsTerminal},
    net::TcpListener,
};

use futures::{Stream, StreamExt, future::ready, stream};
use listenfd::ListenFd;
use sd_notify::NotifyState;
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

/// Raises the open-file limit as far as it goes, and returns it.
pub fn raise_open_file_limit() -> io::Result<u64> {
    rlimit::increase_nofile_limit(u64::MAX).or_else(|_| rlimit::Resource::NOFILE.get_soft())
}

/// The sockets of socket activation. This edits the environment, so no thread may have started.
pub fn inherited_listeners() -> io::Result<Vec<TcpListener>> {
    let mut passed = ListenFd::from_env();
    (0..passed.len()).filter_map(|index| passed.take_tcp_listener(index).transpose()).collect()
}

/// Tells the service manager, if there is one, that the server has started.
pub fn report_ready() -> io::Result<()> {
    sd_notify::notify(&[NotifyState::Ready])
}
