//! Copies of a store: making one while the server runs, and putting one back.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    database::Database,
    draft::Draft,
    error::StoreError,
    file_id::FileId,
    location::{Location, has_journal},
    lock::{LOCK_PATIENCE, Lock, retry_while_locked},
};
use crate::platform::files::copy_owner;

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// The two bytes of SQLite's header that are 1 for a rollback journal, and 2 for a WAL.
const JOURNAL_MODE: std::ops::Range<usize> = 18..20;

/// A store in memory, which has been checked.
pub struct Backup {
    database: Database,
    pub rooms: u32,
    pub accounts: u32,
}

impl Backup {
    /// Copies the store at `path`, as of one commit. A server may be writing to it.
    pub fn of_store(path: &Path) -> Result<Backup, StoreError> {
        Backup::new(Database::open(path)?.copy()?)
    }

    pub fn from_file(path: &Path) -> Result<Backup, StoreError> {
        // The file may be a store that was copied together with its journal.
        if has_journal(path) {
            return Backup::of_store(&std::path::absolute(path)?);
        }
        Backup::from_reader(File::open(path)?)
    }

    pub fn from_reader(mut reader: impl Read) -> Result<Backup, StoreError> {
        // The start is read first, so that a large file of another kind is refused at once.
        let mut bytes = Vec::new();
        reader.by_ref().take(SQLITE_MAGIC.len() as u64).read_to_end(&mut bytes)?;
        match &bytes[..] {
            SQLITE_MAGIC => reader.read_to_end(&mut bytes)?,
            [] => return Err(StoreError::NotAStore("it is empty")),
            _ => return Err(StoreError::NotAStore("it is not an SQLite database")),
        };
        // A store of version 1 asks for a WAL, which SQLite cannot have in memory.
        if let Some(mode) = bytes.get_mut(JOURNAL_MODE) {
            mode.fill(1);
        }
        Backup::new(Database::from_bytes(&bytes)?)
    }

    fn new(database: Database) -> Result<Backup, StoreError> {
        database.check_all()?;
        let (rooms, accounts) = database.count()?;
        Ok(Backup { database, rooms, accounts })
    }

    /// Reads the rooms as a server would, and counts those that it could not open.
    pub fn count_unreadable(&self) -> Result<usize, StoreError> {
        Ok(self.database.read()?.unreadable.len())
    }

    pub fn write_to_stream(self, mut stream: impl Write) -> Result<(), StoreError> {
        stream.write_all(&self.database.into_bytes()?)?;
        Ok(stream.flush()?)
    }

    /// Writes a file that only its owner can read. An earlier file at `path` is replaced only once
    /// the new one is complete.
    pub fn write_to_file(self, path: &Path, store: &Location) -> Result<(), StoreError> {
        // Renaming would replace a link or a device itself, and not what it leads to.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if let Ok(found) = fs::metadata(&path) {
            if !found.is_file() {
                return Err(io::Error::other("it is not a regular file").into());
            }
            if FileId::of(&found).is_at(&store.path()) {
                return Err(io::Error::other("it is the store itself").into());
            }
        }
        Ok(Draft::write(&path, &self.database.into_bytes()?)?.publish(|| Ok(()))?)
    }

    /// Makes this the store at `location`, unless a server is using that store. Returns the new
    /// path of the file that was there, if any.
    pub fn restore(self, location: &Location) -> Result<Option<PathBuf>, StoreError> {
        let lock = retry_while_locked(LOCK_PATIENCE, || Lock::acquire(location))?;
        // If root restores for a service, the service's user has to be able to open the files.
        let path = location.path();
        let model = fs::metadata(&path).or_else(|_| fs::metadata(location.folder()))?;
        copy_owner(&model, lock.path());
        let draft = Draft::write(&path, &self.database.into_bytes()?)?;
        copy_owner(&model, draft.path());
        Ok(location.replace_with(draft)?)
    }
}
