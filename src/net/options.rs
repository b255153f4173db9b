//! What the kernel is told about each connection: how much it may hold, and for how long.

use std::{io, time::Duration};

use socket2::SockRef;

use crate::platform::sockets;

// By default the kernel would buffer megabytes each way. Linux doubles these sizes, for its
// bookkeeping.
const RECEIVE_BUFFER: usize = 4 * 1024;
pub const SEND_BUFFER: usize = 4 * 1024;
/// A link that is quiet for this long is probed.
const KEEPALIVE_TIME: Duration = Duration::from_secs(10);
/// How long output or probes may go unanswered. The gaps between retransmissions double, so the
/// first one after an outage of 45 s may come at 90 s.
const USER_TIMEOUT: Duration = Duration::from_secs(95);

/// Gives a listener or a connection the options that every connection starts with.
pub fn set(socket: &SockRef) -> io::Result<()> {
    // With Nagle's algorithm, the second of two writes waits some 40 ms for the first to be
    // acknowledged.
    socket.set_tcp_nodelay(true)?;
    // Without inline urgent data, a telnet Synch loses its first byte, and the second lands in the
    // line.
    socket.set_out_of_band_inline(true)?;
    socket.set_tcp_keepalive(&sockets::probe_for(USER_TIMEOUT).with_time(KEEPALIVE_TIME))?;
    sockets::set_user_timeout(socket, USER_TIMEOUT)?;
    socket.set_recv_buffer_size(RECEIVE_BUFFER)?;
    socket.set_send_buffer_size(SEND_BUFFER)
}
