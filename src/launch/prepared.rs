//! A server whose settings are checked and whose ports are bound, but which draws no client yet.

#[cfg(feature = "store")]
use super::storage::Storage;
use super::{
    bound_ports::{Addresses, BoundPorts},
    listening::Listening,
    start_error::StartError,
};
use crate::server::Config;

pub struct Prepared {
    config: Config,
    ports: BoundPorts,
    #[cfg(feature = "store")]
    storage: Storage,
}

impl Prepared {
    pub(super) fn new(mut config: Config, ports: BoundPorts) -> Prepared {
        let Addresses { game, menu, web, .. } = ports.addresses();
        let [game, menu] = [game, menu].map(|it| it.first().map(|it| it.port()));
        (config.game_port, config.menu_port, config.web_addresses) = (game.unwrap_or(0), menu, web);
        Prepared {
            config,
            ports,
            #[cfg(feature = "store")]
            storage: Storage::Off,
        }
    }

    #[cfg(feature = "store")]
    pub(super) fn with_storage(self, storage: Storage) -> Prepared {
        Prepared { storage, ..self }
    }

    #[cfg(feature = "cli")]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    pub fn addresses(&self) -> Addresses {
        self.ports.addresses()
    }

    #[cfg(feature = "cli")]
    pub fn advertised(&self) -> &crate::server::Advertised {
        &self.config.advertised
    }

    /// Opens the ports. Needs a runtime.
    pub fn listen(self) -> Result<Listening, StartError> {
        Ok(Listening {
            config: self.config,
            listeners: self.ports.listen()?,
            #[cfg(feature = "store")]
            storage: self.storage,
        })
    }
}
