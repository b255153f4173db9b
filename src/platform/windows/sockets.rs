//! Socket options, and what the errors of `accept` mean.

use std::{
    fs::File,
    io::{self, ErrorKind},
    time::Duration,
};

use socket2::{Socket, TcpKeepalive};

use crate::platform::Preferred;

pub const SEND_FLAGS: i32 = 0;

/// A socket keeps its peer's address until it is closed.
pub const PEER_ADDR_FAILS_AFTER_RESET: bool = false;

/// Windows allows rebinding by default. Here `SO_REUSEADDR` would bind a port that another server
/// listens on.
pub fn allow_rebinding(_: &Socket) -> io::Result<()> {
    Ok(())
}

pub fn allow_sharing(_: &Socket) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn prefer_listener(_: &Socket, _: Preferred) -> io::Result<()> {
    Ok(())
}

pub fn set_user_timeout(_: &Socket, _: Duration) -> io::Result<()> {
    Ok(())
}

/// Windows sends ten probes, and not every version lets that be changed.
pub fn probe_for(time: Duration) -> TcpKeepalive {
    TcpKeepalive::new().with_interval(time / 10)
}

pub fn concerns_one_client(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset)
}

/// Running out is no concern on Windows, where a process may have millions of handles.
pub fn is_out_of_descriptors(_: &io::Error) -> bool {
    false
}

/// The system's own message will do, since no sandbox hides behind it.
pub fn is_family_refused(_: &io::Error) -> bool {
    false
}

pub fn spare_descriptor() -> Option<File> {
    None
}
