//! Getting in: each new connection becomes a [`Player`], and is mailed to the lobby.

mod gate;
mod incoming;
mod permit;
pub mod proxied;

use std::{net::IpAddr, sync::Arc};

use tokio::time::Instant;
use tracing::debug;

use self::{gate::Gate, proxied::Proxies};
pub use self::{
    gate::MAX_LINGERING,
    incoming::{Arrival, Incoming, Ports},
};
use super::{
    context::Context,
    mail::{LobbyMail, LobbyMailbox},
    port::Port,
};
use crate::{
    net::{Player, Telnet, Transport},
    protocol::{Goodbye, Notice, Route},
    session::{Session, SessionConfig},
};

pub struct Admission {
    /// Applies the server's limits, and says goodbye to whoever they keep out.
    pub gate: Gate,
    pub proxies: Proxies,
    /// Indexed by [`Port`].
    session_configs: [Arc<SessionConfig>; Port::ALL.len()],
    lobby: LobbyMailbox,
    context: Arc<Context>,
}

impl Admission {
    pub fn new(context: Arc<Context>, lobby: LobbyMailbox, ports: Ports) -> Admission {
        Admission {
            gate: Gate::new(context.clone()),
            proxies: Proxies::new(context.config.proxies.clone(), ports),
            session_configs: Port::ALL.map(|port| port.session_config(&context.config).into()),
            lobby,
            context,
        }
    }

    /// The task of one listener for `nc` and telnet. It ends when the server begins to stop.
    pub async fn accept(self: Arc<Self>, mut incoming: Incoming, port: Port) {
        while let Some((socket, peer, arrival)) = incoming.next().await {
            match arrival {
                Arrival::Welcome if self.proxies.contains(peer) => {
                    proxied::admit(&self, socket, peer, port).await;
                }
                Arrival::Welcome => self.admit(Telnet::new(socket), peer, port),
                Arrival::Full => self.gate.refuse_at_once(Telnet::new(socket), peer, port),
                Arrival::Late => self.gate.reject(Telnet::new(socket), port, Goodbye::Stopping),
            }
        }
    }

    /// Makes a player of a connection from `address`, whatever its transport. No task is spawned
    /// for it: from here on, the player belongs to the lobby.
    pub fn admit(&self, transport: impl Transport + 'static, address: IpAddr, port: Port) {
        let Some((id, connection, permit)) = self.gate.pass(transport, address, port) else {
            return;
        };
        debug!(guest = id, %address, "connected");
        let session = Session::new(id, &self.session_configs[port as usize], Instant::now());
        let mut player = Player::new(session, connection, permit);
        if let Some(motd) = self.context.policy.motd(&self.context.config) {
            player.tell(Notice::Motd(motd));
        }
        let may_queue = port == Port::Game && !player.session.profile.must_log_in();
        let route = may_queue.then_some(Route::Queue);
        if route.is_none() {
            player.tell(Notice::Menu);
        }
        self.lobby.send(LobbyMail::Enter(player, route));
    }
}
