//! A server whose ports are open, but which accepts nobody until it has its store.

use super::start_error::StartError;
#[cfg(feature = "store")]
use super::storage::Storage;
use crate::server::{Config, Listeners, Service};

pub struct Listening {
    pub(super) config: Config,
    pub(super) listeners: Listeners,
    #[cfg(feature = "store")]
    pub(super) storage: Storage,
}

impl Listening {
    /// Starts the lobby. If another server has the store, this first waits for it to stop, and
    /// newcomers stay in the backlog. Returns `None` if `stop` completes first.
    #[cfg(feature = "store")]
    pub async fn start(self, stop: impl Future) -> Result<Option<Service>, StartError> {
        let mut service = Service::start(self.config, self.listeners);
        let open_store = async {
            let Some(opened) = self.storage.take_over().await? else { return Ok(()) };
            service.start_store(opened).map_err(|error| StartError::new(error, "data-dir"))
        };
        let not_started = tokio::select! {
            biased;
            result = open_store => match result {
                Ok(()) => return Ok(Some(service)),
                Err(error) => Err(error),
            },
            _ = stop => Ok(None),
        };
        service.stop_without_serving().await;
        not_started
    }

    #[cfg(not(feature = "store"))]
    pub async fn start(self, _stop: impl Future) -> Result<Option<Service>, StartError> {
        Ok(Some(Service::start(self.config, self.listeners)))
    }
}
