//! Whether a server has a store, and where.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::start_error::StartError;
use crate::server::{StoreError, StoreFile, Writer};

#[derive(Debug, Default)]
pub struct StorageSettings {
    pub no_store: bool,
    pub named_folder: Option<PathBuf>,
    /// The program has one, and the library does not.
    pub default_folder: Option<PathBuf>,
}

pub enum Storage {
    Off,
    On(Writer),
    /// The default folder cannot be written, so the server runs with no store.
    Unavailable(io::Error),
}

impl StorageSettings {
    /// `port` is the game's, or 0 if the system has picked it.
    pub fn open(&self, port: u16, may_wait: bool) -> Result<Storage, StartError> {
        let default_folder = self.default_folder.as_ref().filter(|_| port != 0);
        let folder = self.named_folder.as_ref().or(default_folder).filter(|_| !self.no_store);
        let Some(folder) = folder else { return Ok(Storage::Off) };
        // A host can find an absolute path, and SQLite never takes one for a URI.
        let path = StoreFile::path(folder, port);
        let path = std::path::absolute(&path).unwrap_or(path);
        match Writer::open(&path, may_wait) {
            Ok(writer) => Ok(Storage::On(writer)),
            // With a file there, running on would tell its players that their keys are wrong.
            Err(error @ StoreError::Unwritable(_))
                if self.named_folder.is_none() && !path.exists() =>
            {
                Ok(Storage::Unavailable(describe(&path, &error)))
            }
            Err(error) => Err(StartError {
                error: describe(&path, &error),
                advice: Some(error.advice()),
                setting: "data-dir",
            }),
        }
    }
}

fn describe(path: &Path, error: &StoreError) -> io::Error {
    io::Error::new(error.kind(), format!("cannot keep rooms in {}: {error}", path.display()))
}
