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
