//! A server whose settings are checked and whose ports are bound, but which draws no client yet.

use super::{
    bound_ports::{Addresses, BoundPorts},
    start_error::StartError,
};
use crate::server::{Config, Listeners, Service};

pub struct Prepared {
    config: Config,
    ports: BoundPorts,
}

impl Prepared {
    pub(super) fn new(mut config: Config, ports: BoundPorts) -> Prepared {
        let Addresses { game, menu, web, .. } = ports.addresses();
        let [game, menu, web] = [game, menu, web].map(|it| it.first().map(|it| it.port()));
        (config.game_port, config.menu_port, config.web_port) = (game.unwrap_or(0), menu, web);
        Prepared { config, ports }
    }

    pub fn addresses(&self) -> Addresses {
        self.ports.addresses()
    }

    #[cfg(feature = "cli")]
    pub fn advertised(&self) -> &crate::server::Advertised {
        &self.config.advertised
    }

    /// Opens the ports and starts the lobby. Needs a runtime.
    pub fn listen(self) -> Result<(Service, Listeners), StartError> {
        let listeners = self.ports.listen()?;
        Ok((Service::start(self.config), listeners))
    }
}
