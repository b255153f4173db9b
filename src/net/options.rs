//! What the kernel is told about each connection: how much it may hold, and for how long.

use std::{io, time::Duration};

use socket2::SockRef;

use crate::platform::sockets;

// Left alone, the kernel would hold megabytes each way. Linux doubles these, for its bookkeeping.
const RECEIVE_BUFFER: usize = 4 * 1024;
const SEND_BUFFER: usize = 4 * 1024;
const LARGE_SEND_BUFFER: usize = 128 * 1024;
/// A link that is quiet for this long is probed, and given up on after as long again.
const QUIET: Duration = Duration::from_secs(10);
/// Keepalive rests while output is unacknowledged, and this takes over. It counts from the write, so
/// the two can add up, which is why neither is longer.
pub const UNACKNOWLEDGED: Duration = Duration::from_secs(20);

/// Gives a listener or a connection the options that every connection starts with.
pub fn set(socket: &SockRef) -> io::Result<()> {
    // Otherwise the second of two writes waits some 40 ms for the first to be acknowledged.
    socket.set_tcp_nodelay(true)?;
    // Otherwise a telnet Synch loses its first byte, and the second lands in the line.
    socket.set_out_of_band_inline(true)?;
    socket.set_tcp_keepalive(&sockets::probe_for(QUIET).with_time(QUIET))?;
    Setting::GiveUpAfter(Some(UNACKNOWLEDGED)).apply(socket)?;
    socket.set_recv_buffer_size(RECEIVE_BUFFER)?;
    socket.set_send_buffer_size(SEND_BUFFER)
}

/// Whether two sockets agree on those options.
pub fn are_alike(one: &SockRef, other: &SockRef) -> bool {
    let read = |socket: &SockRef| -> io::Result<_> {
        let switches = (socket.tcp_nodelay()?, socket.out_of_band_inline()?, socket.keepalive()?);
        let buffers = (socket.recv_buffer_size()?, socket.send_buffer_size()?);
        Ok((switches, buffers, sockets::keepalive_time(socket)?))
    };
    matches!((read(one), read(other)), (Ok(one), Ok(other)) if one == other)
}

/// A change for one connection.
#[derive(Clone, Copy)]
pub enum Setting {
    LargeSendBuffer,
    /// How long output may go untaken before the kernel ends the connection, even a closed one.
    GiveUpAfter(Option<Duration>),
    /// Closing discards all output that is left.
    ResetOnClose,
}

impl Setting {
    pub(super) fn apply(self, socket: &SockRef) -> io::Result<()> {
        match self {
            Setting::LargeSendBuffer => socket.set_send_buffer_size(LARGE_SEND_BUFFER),
            Setting::GiveUpAfter(time) => sockets::give_up_after(socket, time),
            Setting::ResetOnClose => socket.set_linger(Some(Duration::ZERO)),
        }
    }
}
