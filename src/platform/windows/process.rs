//! Console events. There is no open-file limit, and no service manager that we speak to.

use std::{io, net::TcpListener};

use futures::{Stream, StreamExt, stream};
use tokio::signal::windows::{ctrl_c, ctrl_close};

pub fn stop_signals() -> io::Result<impl Stream<Item = ()>> {
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    let interrupts = stream::poll_fn(move |cx| interrupt.poll_recv(cx));
    // Closing the window leaves five seconds, which is time for a goodbye and not for a grace.
    let closes =
        stream::poll_fn(move |cx| close.poll_recv(cx)).flat_map(|()| stream::iter([(); 2]));
    Ok(stream::select(interrupts, closes))
}

/// Windows has no such limit. The systemd unit's value gives the number of players some bound.
pub fn raise_open_file_limit() -> io::Result<u64> {
    Ok(10_000)
}

pub fn survive_file_size_limit() {}

pub fn inherited_listeners() -> io::Result<Vec<TcpListener>> {
    Ok(Vec::new())
}

pub fn report_ready() -> io::Result<()> {
    Ok(())
}

pub fn lower_priority() {}
