//! Which addresses the settings ask for, and binding them.

use std::{
    io::ErrorKind,
    mem::take,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket},
};

use super::{
    bound_ports::{BoundPorts, PortKind},
    start_error::StartError,
};
use crate::net::BoundSocket;

/// A port that the system picked for one address may be taken on the next.
const TRIES_FOR_A_FREE_PORT: usize = 10;

/// Where a server is to listen.
#[derive(Debug, Default)]
pub struct Ports {
    pub port: u16,
    pub public: bool,
    pub listen: Vec<SocketAddr>,
    pub listeners: Vec<TcpListener>,
    pub menu_port: Option<u16>,
    pub menu_listeners: Vec<TcpListener>,
    pub web_port: Option<u16>,
    pub metrics: Option<SocketAddr>,
    pub reuse_port: bool,
    pub inherited: Vec<TcpListener>,
}

impl Ports {
    /// The ports that the settings give by number, where 0 leaves one to the system.
    pub fn given(&self) -> Vec<u16> {
        let sockets = self.listeners.iter().chain(&self.inherited).flat_map(|it| it.local_addr());
        let addresses = sockets.chain(self.listen.iter().copied());
        addresses.map(|it| it.port()).chain([self.port]).collect()
    }

    pub fn bind(mut self) -> Result<BoundPorts, StartError> {
        let mut bound = BoundPorts::default();
        let unusable = |error| StartError::new(error, "listen");
        for listener in take(&mut self.inherited) {
            let socket = BoundSocket::inherit(listener).map_err(unusable)?;
            bound.add(self.kind_of(socket.address()), socket, "listen")?;
        }
        if !bound.has(PortKind::Game) {
            for &address in &self.listen {
                bound.add(PortKind::Game, self.bind_one(address, "listen")?, "listen")?;
            }
        }
        let menu_port = self.menu_port.filter(|_| !bound.has(PortKind::Menu));
        let given =
            [(PortKind::Game, &mut self.listeners), (PortKind::Menu, &mut self.menu_listeners)];
        for (kind, listeners) in given {
            for listener in take(listeners) {
                bound.add(kind, BoundSocket::adopt(listener).map_err(unusable)?, "listen")?;
            }
        }

        let (game_port, ips) = match bound.has(PortKind::Game) {
            true => (None, bound.game_ips()),
            false => (Some(self.port), default_ips(self.public)),
        };
        for (kind, port, setting) in [
            (PortKind::Game, game_port, "port"),
            (PortKind::Menu, menu_port, "menu-port"),
            (PortKind::Web, self.web_port.filter(|_| !bound.has(PortKind::Web)), "web-port"),
        ] {
            let Some(port) = port else { continue };
            for socket in self.on_one_port(&ips, port, setting)? {
                bound.add(kind, socket, setting)?;
            }
        }
        if let Some(address) = self.metrics.filter(|_| !bound.has(PortKind::Metrics)) {
            bound.add(PortKind::Metrics, self.bind_one(address, "metrics")?, "metrics")?;
        }
        Ok(bound)
    }

    /// What an inherited socket is for.
    fn kind_of(&self, address: SocketAddr) -> PortKind {
        match Some(address.port()) {
            _ if self.metrics == Some(address) => PortKind::Metrics,
            port if port == self.menu_port => PortKind::Menu,
            port if port == self.web_port => PortKind::Web,
            _ => PortKind::Game,
        }
    }

    /// Binds the same port of every address, also when the system picks it.
    fn on_one_port(
        &self,
        ips: &[IpAddr],
        port: u16,
        setting: &'static str,
    ) -> Result<Vec<BoundSocket>, StartError> {
        let attempt = || {
            let mut port = port;
            let bind = |&ip: &IpAddr| {
                self.bind_one((ip, port).into(), setting).inspect(|it| port = it.address().port())
            };
            ips.iter().map(bind).collect::<Result<_, _>>()
        };
        let retries = if port == 0 { TRIES_FOR_A_FREE_PORT } else { 0 };
        (0..retries).fold(attempt(), |result, _| result.or_else(|_| attempt()))
    }

    fn bind_one(
        &self,
        address: SocketAddr,
        setting: &'static str,
    ) -> Result<BoundSocket, StartError> {
        BoundSocket::bind(address, self.reuse_port).map_err(|error| {
            let because = |cause, blame| StartError::because(cause, error.kind(), address, blame);
            match error.kind() {
                ErrorKind::Unsupported if self.reuse_port => {
                    because("this system cannot share a port", "reuse-port")
                }
                ErrorKind::AddrInUse if self.reuse_port => {
                    because("the port is in use, by another user or without --reuse-port", setting)
                }
                _ => StartError::at(address, &error, setting),
            }
        })
    }
}

/// IPv4, and IPv6 where the machine has it.
fn default_ips(public: bool) -> Vec<IpAddr> {
    let (v4, v6) = match public {
        true => (Ipv4Addr::UNSPECIFIED, Ipv6Addr::UNSPECIFIED),
        false => (Ipv4Addr::LOCALHOST, Ipv6Addr::LOCALHOST),
    };
    let has_v6 = UdpSocket::bind((v6, 0)).is_ok();
    [v4.into()].into_iter().chain(has_v6.then_some(v6.into())).collect()
}
