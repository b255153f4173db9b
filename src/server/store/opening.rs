//! Getting the store at a start: at once, or from a server that is about to stop.

use std::{io, thread, time::Duration};

use tokio::sync::oneshot;
use tracing::info;

use super::{
    database::Contents,
    error::StoreError,
    file::StoreFile,
    location::Location,
    lock::{LOCK_PATIENCE, WaiterLock, retry_while_locked},
};

/// How long a new server waits for the old one to stop.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
/// A server that is finishing its takeover still holds the [`WaiterLock`] for a moment.
const WAITER_LOCK_PATIENCE: Duration = Duration::from_millis(500);

/// A store that is this server's, with what it held.
pub type Opened = (StoreFile, Contents);

pub enum Opening {
    Done(Box<Opened>),
    /// Another server has the store, which is known to be readable.
    Waiting(Location, WaiterLock),
}

impl Opening {
    /// Reads the store. If another server has it and `may_wait`, this only checks it.
    pub fn begin(location: &Location, may_wait: bool) -> Result<Opening, StoreError> {
        let acquire = || retry_while_locked(WAITER_LOCK_PATIENCE, || WaiterLock::acquire(location));
        let waiter_lock = may_wait.then(acquire).transpose()?;
        let patience = if may_wait { Duration::ZERO } else { LOCK_PATIENCE };
        match (retry_while_locked(patience, || StoreFile::open(location)), waiter_lock) {
            (Err(StoreError::InUse), Some(waiter_lock)) => {
                StoreFile::check(location)?;
                Ok(Opening::Waiting(location.clone(), waiter_lock))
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
        let (location, waiter_lock) = match self {
            Opening::Done(opened) => return Ok(*opened),
            Opening::Waiting(location, waiter_lock) => (location, waiter_lock),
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
            drop(waiter_lock);
            let _ = report.send(result);
        })?;
        match result.await.map_err(io::Error::other)? {
            Err(StoreError::InUse) => Err(StoreError::NotHandedOver(HANDOVER_PATIENCE)),
            result => result,
        }
    }
}
