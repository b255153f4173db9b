//! The file of a running server, which a host may delete, move or replace at any time.

use std::{fs, path::PathBuf};

use tracing::warn;

use super::{
    database::{Contents, Database, UnreadableRow},
    draft::Draft,
    error::StoreError,
    file_id::FileId,
    location::Location,
    lock::Lock,
    queue::{Changes, Records},
};
use crate::server::uptime::Uptime;

pub struct StoreFile {
    location: Location,
    /// `None` from when the file is found missing until it has been written again.
    open: Option<OpenFile>,
    uptime: Uptime,
    unreadable: Vec<UnreadableRow>,
    /// Declared last, so that it is released only after the file has closed.
    lock: Lock,
}

impl StoreFile {
    /// Locks the file and reads it, or makes an empty one. A file that is refused is not changed.
    pub fn open(location: &Location) -> Result<(StoreFile, Contents), StoreError> {
        let lock = Lock::acquire(location)?;
        location.check_writable()?;
        if !location.path().try_exists()? {
            write_whole(location, Records::new(), &[], Uptime::resume(0))?;
        }
        let database = Database::open_writable(&location.path())?;
        let contents = database.read()?;
        let (open, uptime) = (Some(OpenFile::new(database, location)?), contents.uptime);
        let unreadable = contents.unreadable.clone();
        Ok((StoreFile { location: location.clone(), open, uptime, unreadable, lock }, contents))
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
    /// `all` rooms to a new one instead.
    pub fn commit(
        &mut self,
        changes: &Changes,
        all: impl FnOnce() -> Records,
    ) -> Result<(), StoreError> {
        self.lock.renew(&self.location)?;
        let path = self.location.path();
        if let Some(open) = self.open.as_mut().filter(|it| it.id.is_at(&path)) {
            match open.commit(changes, self.uptime) {
                // The file was deleted or replaced during the commit, so it is written anew.
                _ if !open.id.is_at(&path) => {}
                Err(StoreError::Damaged(_)) => {}
                result => return result,
            }
        }
        self.open = None;
        // A small write comes first, so that no retry on a full disk builds the whole file.
        self.location.check_writable()?;
        let kept = write_whole(&self.location, all(), &self.unreadable, self.uptime)?;
        warn!(
            file = ?path,
            found_there_and_kept_as = kept.map(tracing::field::debug),
            "the store was deleted, moved or replaced, so every room has been written again"
        );
        self.open = Some(OpenFile::new(Database::open_writable(&path)?, &self.location)?);
        Ok(())
    }

    /// Saves the time, which [`StoreFile::commit`] does only together with changes. A failure is
    /// ignored, since it only makes rooms last longer.
    pub fn save_time(&mut self) {
        if let Some(open) = &mut self.open {
            let _ = open.write(&Changes::new(), self.uptime);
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
        if changes.is_empty() { Ok(()) } else { self.write(changes, uptime) }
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

/// Writes all rooms to a new file. Returns where the earlier file was moved to, if there was one.
fn write_whole(
    location: &Location,
    records: Records,
    unreadable: &[UnreadableRow],
    uptime: Uptime,
) -> Result<Option<PathBuf>, StoreError> {
    let bytes = Database::bytes_with(records, unreadable, uptime)?;
    Ok(location.replace_with(Draft::write(&location.path(), &bytes)?)?)
}
