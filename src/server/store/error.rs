//! Why a store cannot be read or written, and what its host can do.

use std::{
    fmt,
    io::{self, ErrorKind},
    time::Duration,
};

use rusqlite::ErrorCode;

#[derive(Debug)]
pub enum StoreError {
    /// Holds a description of the damage.
    Damaged(String),
    /// Holds a description of what the file is instead.
    NotAStore(&'static str),
    LaterVersion(i32),
    InUse,
    /// Another server waits to take the store over.
    AnotherIsWaiting,
    /// The server that has the store has not stopped in this time.
    NotHandedOver(Duration),
    Io(io::Error),
}

impl StoreError {
    /// What the host of a server that does not start can do.
    pub fn advice(&self) -> &'static str {
        match self {
            StoreError::Damaged(_) => "restore a backup, move the file away to start with no rooms",
            StoreError::NotAStore(_) => "move the file away",
            StoreError::LaterVersion(_) => "run that release again, restore an earlier backup",
            StoreError::InUse => "stop that program, give both servers --reuse-port to upgrade",
            StoreError::AnotherIsWaiting => "finish that upgrade first",
            StoreError::NotHandedOver(_) => "keep that server, stop it sooner to upgrade",
            StoreError::Io(error) => match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                    "make space on that disk, run with --no-store"
                }
                ErrorKind::FileTooLarge => "raise the limit on file sizes, run with --no-store",
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                    "let this user write there, run with --no-store"
                }
                _ => "check that path and its disk, run with --no-store",
            },
        }
    }

    pub fn kind(&self) -> ErrorKind {
        use StoreError::*;
        match self {
            Damaged(_) | NotAStore(_) | LaterVersion(_) => ErrorKind::InvalidData,
            InUse | AnotherIsWaiting | NotHandedOver(_) => ErrorKind::ResourceBusy,
            Io(error) => error.kind(),
        }
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StoreError::Damaged(finding) => write!(f, "the file is damaged ({finding})"),
            StoreError::NotAStore(what) => write!(f, "the file is not a store of rooms ({what})"),
            StoreError::LaterVersion(version) => {
                write!(f, "the file is from a later release (format version {version})")
            }
            StoreError::InUse => f.write_str("another program has the file locked"),
            StoreError::AnotherIsWaiting => {
                f.write_str("another server is waiting to take the file over")
            }
            StoreError::NotHandedOver(time) => write!(
                f,
                "another server is running, and still has the file locked after {} seconds",
                time.as_secs()
            ),
            StoreError::Io(error) => error.fmt(f),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        StoreError::Io(error)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        use ErrorCode::*;
        let kind = match error.sqlite_error_code() {
            Some(DatabaseBusy) => return StoreError::InUse,
            // `Unknown` and `None` mean that a table, a row or a value does not fit the format.
            Some(DatabaseCorrupt | NotADatabase | Unknown) | None => {
                return StoreError::Damaged(error.to_string());
            }
            Some(DiskFull) => ErrorKind::StorageFull,
            Some(PermissionDenied | ReadOnly) => ErrorKind::PermissionDenied,
            Some(_) => ErrorKind::Other,
        };
        StoreError::Io(io::Error::new(kind, error))
    }
}
