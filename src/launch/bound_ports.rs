//! The sockets of a server that is starting.
//!
//! All are bound before any listens. With `--reuse-port`, a listener draws players from the running
//! server at once, and a start that failed after that would reset them.

use std::{
    io::ErrorKind,
    net::{IpAddr, SocketAddr},
};

use super::start_error::StartError;
use crate::{net::BoundSocket, server::Listeners};

#[derive(Default)]
pub struct BoundPorts(Vec<Entry>);

struct Entry {
    kind: PortKind,
    socket: BoundSocket,
    /// The setting to blame if the socket cannot listen.
    setting: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PortKind {
    Game,
    Menu,
    Web,
    Metrics,
}

/// Where a server listens. There is at least one address for the game.
#[derive(Debug)]
pub struct Addresses {
    pub game: Vec<SocketAddr>,
    pub menu: Vec<SocketAddr>,
    pub web: Vec<SocketAddr>,
    pub metrics: Option<SocketAddr>,
}

impl BoundPorts {
    pub fn add(
        &mut self,
        kind: PortKind,
        socket: BoundSocket,
        setting: &'static str,
    ) -> Result<(), StartError> {
        if self.0.iter().any(|it| it.socket.overlaps(&socket)) {
            let cause = "the port is already in use by this server";
            return Err(StartError::because(
                cause,
                ErrorKind::AddrInUse,
                socket.address(),
                setting,
            ));
        }
        self.0.push(Entry { kind, socket, setting });
        Ok(())
    }

    pub fn has(&self, kind: PortKind) -> bool {
        self.sockets(kind).next().is_some()
    }

    /// The IPs of the game, each once.
    pub fn game_ips(&self) -> Vec<IpAddr> {
        let mut ips = Vec::from_iter(self.sockets(PortKind::Game).flat_map(BoundSocket::ips));
        ips.sort();
        ips.dedup();
        ips
    }

    pub fn addresses(&self) -> Addresses {
        let of = |kind| Vec::from_iter(self.sockets(kind).map(BoundSocket::address));
        let metrics = of(PortKind::Metrics).pop();
        Addresses {
            game: of(PortKind::Game),
            menu: of(PortKind::Menu),
            web: of(PortKind::Web),
            metrics,
        }
    }

    /// Needs a runtime.
    pub fn listen(self) -> Result<Listeners, StartError> {
        let mut listeners = Listeners::default();
        for Entry { kind, socket, setting } in self.0 {
            let address = socket.address();
            let listener = socket.listen().map_err(|it| StartError::at(address, &it, setting))?;
            match kind {
                PortKind::Game => listeners.game.push(listener),
                PortKind::Menu => listeners.menu.push(listener),
                PortKind::Web => listeners.web.push(listener),
                PortKind::Metrics => listeners.metrics = Some(listener),
            }
        }
        Ok(listeners)
    }

    fn sockets(&self, kind: PortKind) -> impl Iterator<Item = &BoundSocket> {
        self.0.iter().filter(move |it| it.kind == kind).map(|it| &it.socket)
    }
}
