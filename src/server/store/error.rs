//! Why a store cannot be opened, and what its host can do.

use std::{fmt, io};

use rusqlite::ErrorCode;

#[derive(Debug)]
pub enum StoreError {
    /// With what was found wrong.
    Damaged(String),
    LaterVersion(i32),
    InUse,
    Unwritable(io::Error),
}

impl StoreError {
    pub fn advice(&self) -> &'static str {
        match self {
            StoreError::Damaged(_) => "restore a backup, move the file away to start with no rooms",
            StoreError::LaterVersion(_) => "run that release again, restore an earlier backup",
            StoreError::InUse => "stop that program, give both servers --reuse-port to upgrade",
            StoreError::Unwritable(_) => "let this user write there, run with --no-store",
        }
    }

    pub fn kind(&self) -> io::ErrorKind {
        match self {
            StoreError::Damaged(_) | StoreError::LaterVersion(_) => io::ErrorKind::InvalidData,
            StoreError::InUse => io::ErrorKind::ResourceBusy,
            StoreError::Unwritable(error) => error.kind(),
        }
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StoreError::Damaged(finding) => write!(f, "the file is damaged ({finding})"),
            StoreError::LaterVersion(version) => {
                write!(f, "the file is from a later release (format version {version})")
            }
            StoreError::InUse => f.write_str("another program has the file locked"),
            StoreError::Unwritable(error) => write!(f, "it cannot be written: {error}"),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        StoreError::Unwritable(error)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy) => StoreError::InUse,
            Some(CannotOpen | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure) => {
                StoreError::Unwritable(io::Error::other(error))
            }
            _ => StoreError::Damaged(error.to_string()),
        }
    }
}
