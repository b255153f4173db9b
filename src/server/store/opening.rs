//! Getting the store at a start: at once, or from a server that is about to stop.

use std::{io, thread, time::Duration};

use tokio::sync::oneshot;
use tracing::info;

use super::{
    database::Contents,
    error::StoreError,
    file::StoreFile,
    location::Location,
    lock::{LOCK_PATIENCE, NextInLine, retry_while_locked},
};

/// How long a server that listens already waits for the one before it.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
/// The server that is next in line may be taking over just now, from one that has stopped.
const LINE_PATIENCE: Duration = Duration::from_millis(500);

/// A store that is this server's, with what it held.
pub type Opened = (StoreFile, Contents);

pub enum Opening {
    Done(Box<Opened>),
    /// Another server has the store, which is known to be readable.
    Waiting(Location, NextInLine),
}

impl Opening {
    /// Reads the store. If another server has it and `may_wait`, this only checks it.
    pub fn begin(location: &Location, may_wait: bool) -> Result<Opening, StoreError> {
        let get_in_line = || retry_while_locked(LINE_PATIENCE, || NextInLine::acquire(location));
        let next = may_wait.then(get_in_line).transpose()?;
        let patience = if may_wait { Duration::ZERO } else { LOCK_PATIENCE };
        match (retry_while_locked(patience, || StoreFile::open(location)), next) {
            (Err(StoreError::InUse), Some(next)) => {
                StoreFile::check(location)?;
                Ok(Opening::Waiting(location.clone(), next))
            }
            (result, _) => Ok(Opening::Done(result?.into())),
        }
    }

    pub fn location(&self) -> &Location {
        match self {
            Opening::Done(opened) => opened.0.location(),
            Opening::Waiting(location, _) => location,
        }
    }

    /// Waits for the store, if that is still needed. Dropping the future ends the wait.
    pub async fn finish(self) -> Result<Opened, StoreError> {
        let (location, next) = match self {
            Opening::Done(opened) => return Ok(*opened),
            Opening::Waiting(location, next) => (location, next),
        };
        info!(
            file = ?location.path(),
            at_most = ?HANDOVER_PATIENCE,
            "waiting for the running server to stop and hand over its rooms"
        );
        let (report, result) = oneshot::channel();
        // This is not one of the runtime's blocking tasks, for which an exit would have to wait.
        thread::Builder::new().name("store".into()).spawn(move || {
            let result = retry_while_locked(HANDOVER_PATIENCE, || match report.is_closed() {
                true => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
                false => StoreFile::open(&location),
            });
            drop(next);
            let _ = report.send(result);
        })?;
        match result.await.map_err(io::Error::other)? {
            Err(StoreError::InUse) => Err(StoreError::NotHandedOver(HANDOVER_PATIENCE)),
            result => result,
        }
    }
}
