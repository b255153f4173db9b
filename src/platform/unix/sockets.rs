//! Socket options, and what the errors of `accept` mean.

use std::{fs::File, io, time::Duration};

use nix::errno::Errno;
use socket2::{Socket, TcpKeepalive};

use crate::platform::Preferred;

/// Linux checks the send buffer's limit only between packets, and would add up to 64 KiB to the
/// last one. This flag closes a packet after each write.
#[cfg(target_os = "linux")]
pub const SEND_FLAGS: i32 = nix::libc::MSG_EOR | nix::libc::MSG_NOSIGNAL;
#[cfg(not(target_os = "linux"))]
pub const SEND_FLAGS: i32 = 0;

/// Whether asking for the peer's address fails once a connection has been reset.
pub const PEER_ADDR_FAILS_AFTER_RESET: bool = true;

/// Whether a wildcard address can be bound on a port that has a listener on a specific one, and the
/// other way round. That is so on macOS and the BSDs, after [`allow_rebinding`].
pub const WILDCARD_SHARES_PORT: bool = cfg!(not(target_os = "linux"));

/// Lets a port be bound while the connections of an earlier server are still open.
pub fn allow_rebinding(socket: &Socket) -> io::Result<()> {
    socket.set_reuse_address(true)
}

/// Lets a port be bound while another server of this user, which has done the same, listens on it.
pub fn allow_sharing(socket: &Socket) -> io::Result<()> {
    socket.set_reuse_port(true)
}

/// Sends all new connections to one of two listeners that share a port.
///
/// Linux would deal them out to both, so two friends could wait in different lobbies. And closing
/// the earlier listener would reset those that were still shaking hands with it. Of three, the
/// second counts as the later: the program cannot learn how many there are.
#[cfg(target_os = "linux")]
pub fn prefer_listener(listener: &Socket, preferred: Preferred) -> io::Result<()> {
    use nix::{
        libc,
        sys::socket::{setsockopt, sockopt::AttachReusePortCbpf},
    };

    // The one instruction returns a listener's index. If there is no such listener, it is ignored.
    let code = (libc::BPF_RET | libc::BPF_K) as u16;
    let mut choose = libc::sock_filter { code, jt: 0, jf: 0, k: preferred as u32 };
    let program = libc::sock_fprog { len: 1, filter: &mut choose };
    Ok(setsockopt(listener, AttachReusePortCbpf, &program)?)
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_listener(_: &Socket, _: Preferred) -> io::Result<()> {
    Ok(())
}

/// How long output may go untaken before the kernel ends the connection.
#[cfg(target_os = "linux")]
pub fn set_user_timeout(socket: &Socket, time: Duration) -> io::Result<()> {
    socket.set_tcp_user_timeout(Some(time))
}

#[cfg(not(target_os = "linux"))]
pub fn set_user_timeout(_: &Socket, _: Duration) -> io::Result<()> {
    Ok(())
}

/// How long ago the peer's last acknowledgement came, if data has been sent since.
#[cfg(target_os = "linux")]
pub fn silence_with_output_in_flight(socket: &Socket) -> Option<Duration> {
    use nix::{getsockopt_impl, libc, sockopt_impl, sys::socket::getsockopt};

    // The start of `struct tcp_info`, whose full length depends on the kernel. Its last four fields
    // are the milliseconds since data and an acknowledgement were sent, and since each was
    // received.
    sockopt_impl!(TcpInfo, GetOnly, libc::IPPROTO_TCP, libc::TCP_INFO, [u32; 15]);
    let [.., data_sent, _, _, ack_received] = getsockopt(socket, TcpInfo).ok()?;
    (data_sent < ack_received).then(|| Duration::from_millis(ack_received.into()))
}

#[cfg(not(target_os = "linux"))]
pub fn silence_with_output_in_flight(_: &Socket) -> Option<Duration> {
    None
}

/// Whether the peer, which has stopped sending, is known to have acknowledged all output.
#[cfg(target_os = "linux")]
pub fn has_delivered_all(socket: &Socket) -> bool {
    use nix::{getsockopt_impl, libc, sockopt_impl, sys::socket::getsockopt};

    // The last of these is the memory that the send queue holds.
    sockopt_impl!(MemoryInfo, GetOnly, libc::SOL_SOCKET, libc::SO_MEMINFO, [u32; 6]);
    !getsockopt(socket, MemoryInfo).is_ok_and(|[.., queued]| queued > 0)
}

/// The BSDs forget the peer once both sides have stopped sending and all output is acknowledged.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn has_delivered_all(socket: &Socket) -> bool {
    socket.peer_addr().is_err()
}

/// macOS forgets the peer as soon as both sides have stopped sending, but counts the output that it
/// still holds.
#[cfg(target_os = "macos")]
pub fn has_delivered_all(socket: &Socket) -> bool {
    use nix::{getsockopt_impl, libc, sockopt_impl, sys::socket::getsockopt};

    sockopt_impl!(BytesHeld, GetOnly, libc::SOL_SOCKET, libc::SO_NWRITE, libc::c_int);
    !matches!(getsockopt(socket, BytesHeld), Ok(1..))
}

/// Keepalive that gives up when its probes have gone unanswered for `time`.
pub fn probe_for(time: Duration) -> TcpKeepalive {
    TcpKeepalive::new().with_retries(10).with_interval(time / 10)
}

/// Whether `accept` has reported the end of one waiting connection, and the next may be fine.
/// accept(2) lists these.
pub fn concerns_one_client(error: &io::Error) -> bool {
    use Errno::*;
    match errno(error) {
        ECONNABORTED | ECONNRESET | EINTR | ETIMEDOUT | EPROTO | ENOPROTOOPT | EOPNOTSUPP => true,
        ENETDOWN | ENETUNREACH | EHOSTDOWN | EHOSTUNREACH => true,
        #[cfg(target_os = "linux")]
        ENONET => true,
        _ => false,
    }
}

pub fn is_out_of_descriptors(error: &io::Error) -> bool {
    matches!(errno(error), Errno::EMFILE | Errno::ENFILE)
}

/// Whether the kernel lacks this IP version, or a sandbox forbids it.
pub fn is_family_refused(error: &io::Error) -> bool {
    errno(error) == Errno::EAFNOSUPPORT
}

/// Something that takes up one descriptor.
pub fn spare_descriptor() -> Option<File> {
    File::open("/dev/null").ok()
}

fn errno(error: &io::Error) -> Errno {
    Errno::from_raw(error.raw_os_error().unwrap_or_default())
}
