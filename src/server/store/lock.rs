//! The lock that gives a store one owner. The system releases it when its process dies.
//!
//! It is on a file of its own, so that a host can still read and back up the store.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::platform::files::open_private;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if another server still has the store at `path` after `patience`.
    pub fn acquire(path: &Path, patience: Duration) -> io::Result<Option<Lock>> {
        let (file, began) = (open_private(&path.with_extension("lock"))?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lock { _file: file })),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if began.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => sleep(POLL_INTERVAL),
            }
        }
    }
}
