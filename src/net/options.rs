//! What the kernel is told about each connection: how much it may hold, and for how long.

use std::{io, time::Duration};

use socket2::SockRef;

use crate::platform::sockets;

// By default the kernel would buffer megabytes each way. Linux doubles these sizes, for its
// bookkeeping.
const RECEIVE_BUFFER: usize = 4 * 1024;
const SEND_BUFFER: usize = 4 * 1024;
const LARGE_SEND_BUFFER: usize = 128 * 1024;
/// A link that is quiet for this long is probed.
const KEEPALIVE_TIME: Duration = Duration::from_secs(10);
/// How long probes may go unanswered. The last one comes after an outage of 45 s has ended.
const PROBE_TIME: Duration = Duration::from_secs(60);

/// Gives a listener or a connection the options that every connection starts with.
pub fn set(socket: &SockRef) -> io::Result<()> {
    // With Nagle's algorithm, the second of two writes waits some 40 ms for the first to be
    // acknowledged.
    socket.set_tcp_nodelay(true)?;
    // Without inline urgent data, a telnet Synch loses its first byte, and the second lands in the
    // line.
    socket.set_out_of_band_inline(true)?;
    socket.set_tcp_keepalive(&sockets::probe_for(PROBE_TIME).with_time(KEEPALIVE_TIME))?;
    socket.set_recv_buffer_size(RECEIVE_BUFFER)?;
    socket.set_send_buffer_size(SEND_BUFFER)
}

/// A change for one connection.
#[derive(Clone, Copy)]
pub enum SocketOption {
    LargeSendBuffer,
    /// How long output may go untaken before the kernel ends the connection, even a closed one.
    UserTimeout(Duration),
    /// Closing discards all output that is left.
    ResetOnClose,
}

impl SocketOption {
    pub(super) fn apply(self, socket: &SockRef) -> io::Result<()> {
        match self {
            SocketOption::LargeSendBuffer => socket.set_send_buffer_size(LARGE_SEND_BUFFER),
            SocketOption::UserTimeout(time) => sockets::set_user_timeout(socket, time),
            SocketOption::ResetOnClose => socket.set_linger(Some(Duration::ZERO)),
        }
    }
}
