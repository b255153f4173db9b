//! The file of a running server, which a host may delete, move or replace at any time.

use std::{collections::BTreeMap, fs, ops::Range, path::PathBuf, sync::Arc};

use tracing::warn;

use super::{
    changes::{Changes, Records},
    database::{Contents, Database, UnreadableRow},
    draft::Draft,
    error::StoreError,
    file_id::FileId,
    location::Location,
    lock::Lock,
};
use crate::{
    protocol::{AccountId, PlayedGame},
    server::uptime::Uptime,
};

pub struct StoreFile {
    location: Location,
    state: State,
    uptime: Uptime,
    unreadable: Vec<UnreadableRow>,
    /// Declared last, so that it is released only after the file has closed.
    lock: Lock,
}

enum State {
    Open(OpenFile),
    /// The file has been found missing. This is its replacement, in memory until it can be written.
    Lost(Database),
}

impl StoreFile {
    /// Locks the file and reads it, or makes an empty one. A file that is refused is not changed.
    pub fn open(location: &Location) -> Result<(StoreFile, Contents), StoreError> {
        let lock = Lock::acquire(location)?;
        location.check_writable()?;
        if !location.path().try_exists()? {
            write_whole(location, &Database::new(&[], None)?.bytes_with(&[], Uptime::resume(0))?)?;
        }
        let database = Database::open_writable(&location.path())?;
        let contents = database.read()?;
        let (state, uptime) = (State::Open(OpenFile::new(database, location)?), contents.uptime);
        let unreadable = contents.unreadable.clone();
        Ok((StoreFile { location: location.clone(), state, uptime, unreadable, lock }, contents))
    }

    /// Whether a file that another server has could be opened after it.
    pub fn check(location: &Location) -> Result<(), StoreError> {
        location.check_writable()?;
        if location.path().try_exists()? {
            Database::open_writable(&location.path())?;
        }
        Ok(())
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Writes `changes` to the file. If the file has been deleted, moved or replaced, this writes
    /// `all` records to a new one instead.
    pub fn commit(
        &mut self,
        changes: &Changes,
        all: impl FnOnce() -> Records,
    ) -> Result<(), StoreError> {
        self.lock.renew(&self.location)?;
        let path = self.location.path();
        if let State::Open(open) = &mut self.state {
            match open.id.is_at(&path).then(|| open.commit(changes, self.uptime)) {
                // The file was deleted or replaced during the commit, so it is written anew.
                _ if !open.id.is_at(&path) => {}
                None | Some(Err(StoreError::Damaged(_))) => {}
                Some(result) => return result,
            }
            // A file that is open can still be read after it has been deleted or moved.
            self.state = State::Lost(Database::new(&self.unreadable, Some(&open.database))?);
        }
        // A small write comes first, so that no retry on a full disk builds the whole file.
        self.location.check_writable()?;
        let State::Lost(database) = &mut self.state else { return Ok(()) };
        let bytes = database.bytes_with(&[changes, &all().into()], self.uptime)?;
        let kept = write_whole(&self.location, &bytes)?;
        warn!(
            file = ?path,
            found_there_and_kept_as = kept.map(tracing::field::debug),
            "the store was deleted, moved or replaced, so every room has been written again"
        );
        self.state = State::Open(OpenFile::new(Database::open_writable(&path)?, &self.location)?);
        Ok(())
    }

    pub fn history(
        &self,
        account: AccountId,
        numbers: Range<u32>,
    ) -> Result<BTreeMap<u32, Arc<PlayedGame>>, StoreError> {
        let (State::Open(OpenFile { database, .. }) | State::Lost(database)) = &self.state;
        database.history(account, numbers)
    }

    /// Saves the time, which [`StoreFile::commit`] does only together with changes. A failure is
    /// ignored, since it only makes rooms last longer.
    pub fn save_time(&mut self) {
        if let State::Open(open) = &mut self.state {
            let _ = open.write(&Changes::default(), self.uptime);
        }
    }
}

struct OpenFile {
    database: Database,
    /// Shows whether the file has been replaced: a new one under the same name has another id.
    id: FileId,
    /// Shows whether another file has been copied over this one, which leaves the id unchanged.
    last_commit: i64,
}

impl OpenFile {
    fn new(mut database: Database, location: &Location) -> Result<OpenFile, StoreError> {
        let id = FileId::of(&fs::metadata(location.path())?);
        database.prepare_for_writing()?;
        Ok(OpenFile { last_commit: database.last_commit()?, database, id })
    }

    fn commit(&mut self, changes: &Changes, uptime: Uptime) -> Result<(), StoreError> {
        self.check_not_overwritten()?;
        if changes.count() == 0 { Ok(()) } else { self.write(changes, uptime) }
    }

    fn write(&mut self, changes: &Changes, uptime: Uptime) -> Result<(), StoreError> {
        self.database.write(changes, uptime, self.last_commit + 1)?;
        self.last_commit += 1;
        self.check_not_overwritten()
    }

    fn check_not_overwritten(&self) -> Result<(), StoreError> {
        // A commit that has failed at its last step is in the file all the same.
        match (self.last_commit..=self.last_commit + 1).contains(&self.database.last_commit()?) {
            true => Ok(()),
            false => Err(StoreError::Damaged("it has been overwritten".into())),
        }
    }
}

/// Writes a new file. Returns where the earlier one was moved to, if there was one.
fn write_whole(location: &Location, bytes: &[u8]) -> Result<Option<PathBuf>, StoreError> {
    Ok(location.replace_with(Draft::write(&location.path(), bytes)?)?)
}
