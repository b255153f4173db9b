//! Whether a server has a store, and where.

use std::{io, path::PathBuf};

use super::start_error::StartError;
use crate::server::{Location, Opened, Opening, StoreError};

#[derive(Debug, Default)]
pub struct StorageSettings {
    pub no_store: bool,
    pub named_folder: Option<PathBuf>,
    /// The program has one, and the library does not.
    pub default_folder: Option<PathBuf>,
}

pub enum Storage {
    Off,
    On(Opening),
    /// The default folder cannot be written, so the server runs with no store.
    Unavailable(io::Error),
}

impl StorageSettings {
    /// `port` is the game's, or 0 if the system has picked it.
    pub fn location(&self, port: u16) -> Option<Location> {
        let default_folder = self.default_folder.as_ref().filter(|_| port != 0);
        let folder = self.named_folder.as_ref().or(default_folder).filter(|_| !self.no_store)?;
        Some(Location::new(folder, port))
    }

    pub fn open(&self, port: u16, may_wait: bool) -> Result<Storage, StartError> {
        let Some(location) = self.location(port) else { return Ok(Storage::Off) };
        match Opening::begin(&location, may_wait) {
            Ok(opening) => Ok(Storage::On(opening)),
            // With a file there, running on would tell its players that their keys are wrong.
            Err(error @ StoreError::Io(_))
                if self.named_folder.is_none() && !location.path().exists() =>
            {
                Ok(Storage::Unavailable(describe(&location, &error).error))
            }
            Err(error) => Err(describe(&location, &error)),
        }
    }
}

impl Storage {
    /// The store, once no other server has it.
    pub(super) async fn take_over(self) -> Result<Option<Opened>, StartError> {
        let Storage::On(opening) = self else { return Ok(None) };
        let location = opening.location().clone();
        opening.finish().await.map(Some).map_err(|error| describe(&location, &error))
    }
}

fn describe(location: &Location, error: &StoreError) -> StartError {
    let cause = if let StoreError::Io(_) = error { "it cannot be written: " } else { "" };
    let message = format!("cannot keep rooms in {}: {cause}{error}", location.path().display());
    let advice = Some(error.advice());
    StartError { error: io::Error::new(error.kind(), message), advice, setting: "data-dir" }
}
