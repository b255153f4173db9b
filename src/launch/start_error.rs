//! Why a server did not start: the cause, and the setting to change.

use std::{
    io::{self, ErrorKind},
    net::SocketAddr,
};

use crate::platform::sockets::is_family_refused;

pub struct StartError {
    pub error: io::Error,
    /// What the host can do, other than changing the setting.
    pub advice: Option<&'static str>,
    /// The setting to change, as the command line spells it.
    pub setting: &'static str,
}

impl StartError {
    pub(super) fn new(error: io::Error, setting: &'static str) -> StartError {
        StartError { error, advice: None, setting }
    }

    /// Puts the system's `error` about `address` into a host's words.
    pub(super) fn at(address: SocketAddr, error: &io::Error, setting: &'static str) -> StartError {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "the port is already in use",
            ErrorKind::AddrNotAvailable => "this machine has no such address",
            ErrorKind::PermissionDenied => "no permission (ports below 1024 need it)",
            _ if is_family_refused(error) => {
                "the system allows no such socket (under systemd, list the port in the socket unit \
                and restart that)"
            }
            _ => &error.to_string(),
        };
        StartError::because(cause, error.kind(), address, setting)
    }

    pub(super) fn because(
        cause: &str,
        kind: ErrorKind,
        address: SocketAddr,
        setting: &'static str,
    ) -> StartError {
        let error = io::Error::new(kind, format!("cannot listen on {address}: {cause}"));
        StartError::new(error, setting)
    }
}

impl From<StartError> for io::Error {
    fn from(failure: StartError) -> io::Error {
        failure.error
    }
}
