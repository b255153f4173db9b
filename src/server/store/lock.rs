//! The locks that give a store one owner. The system releases them when their process dies.
//!
//! None is on the store's file, so that a host can still read it and back it up.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    thread::sleep,
    time::{Duration, Instant},
};

use super::{error::StoreError, file_id::FileId, location::Location};
use crate::platform::files::{create_private_folder, lock_byte, open_folder, open_private};

/// A server that has just closed its ports may still be making its last commit.
pub const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The owner's lock has two parts. A lock file works on every system, but a host may delete it. A
/// lock on the folder outlasts that, but only Linux has one.
pub struct Lock {
    folder: LockedFile,
    file: LockedFile,
}

impl Lock {
    /// Makes the folder, if it is missing.
    pub fn acquire(location: &Location) -> Result<Lock, StoreError> {
        let folder = lock_folder(location, location.port().into())?;
        Ok(Lock { folder, file: lock_file(location)? })
    }

    /// Locks again whichever part has been deleted or moved.
    pub fn renew(&mut self, location: &Location) -> Result<(), StoreError> {
        if !self.folder.is_in_place() {
            self.folder = lock_folder(location, location.port().into())?;
        }
        if !self.file.is_in_place() {
            self.file = lock_file(location)?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }
}

/// A server holds this while it listens and waits for the [`Lock`]. Only one can wait, so the
/// server that gets the new connections is the one that gets the store.
pub struct WaiterLock {
    _folder: LockedFile,
}

impl WaiterLock {
    pub fn acquire(location: &Location) -> Result<WaiterLock, StoreError> {
        // An owner locks the byte at its port's number, so a waiter's byte lies past all of those.
        match lock_folder(location, (1 << 16) + i32::from(location.port())) {
            Err(StoreError::InUse) => Err(StoreError::AnotherIsWaiting),
            result => Ok(WaiterLock { _folder: result? }),
        }
    }
}

/// Repeats `attempt` while it finds a lock taken, for at most `patience`.
pub fn retry_while_locked<T>(
    patience: Duration,
    mut attempt: impl FnMut() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(StoreError::InUse | StoreError::AnotherIsWaiting) if began.elapsed() < patience => {
            }
            result => return result,
        }
        // The pause is random, since two servers that lock the folder at once can both fail.
        sleep(Duration::from_millis(fastrand::u64(10..30)));
    }
}

/// A locked file or folder, and where it was.
struct LockedFile {
    file: File,
    path: PathBuf,
}

impl LockedFile {
    fn is_in_place(&self) -> bool {
        self.file.metadata().is_ok_and(|it| FileId::of(&it).is_at(&self.path))
    }
}

fn lock_folder(location: &Location, byte: i32) -> Result<LockedFile, StoreError> {
    let path = location.folder().to_owned();
    create_private_folder(&path)?;
    let file = open_folder(&path)?;
    if lock_byte(&file, byte) { Ok(LockedFile { file, path }) } else { Err(StoreError::InUse) }
}

fn lock_file(location: &Location) -> Result<LockedFile, StoreError> {
    let path = location.path().with_extension("lock");
    let file = open_private(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(LockedFile { file, path }),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
