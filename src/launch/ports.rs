//! Opening the ports. A failure names its cause and the setting to change.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket},
};

use crate::{net::Listener, server::Listeners};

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

/// Where a server does listen. There is at least one address for the game.
#[derive(Debug)]
pub struct Addresses {
    pub game: Vec<SocketAddr>,
    pub menu: Vec<SocketAddr>,
    pub web: Vec<SocketAddr>,
    pub metrics: Option<SocketAddr>,
}

pub struct StartError {
    pub error: io::Error,
    /// The setting to change, as the command line spells it.
    pub setting: &'static str,
}

impl Ports {
    pub fn open(mut self) -> Result<Listeners, StartError> {
        let Listeners { mut game, mut menu, mut web, mut metrics } = self.sort_inherited()?;
        if game.is_empty() {
            let bound = self.listen.iter().map(|&address| self.bind(address, "listen"));
            game = bound.collect::<Result<_, _>>()?;
            game.extend(adopt(&mut self.listeners)?);
        }
        if game.is_empty() {
            game = self.on_one_port(&default_ips(self.public), self.port, "port")?;
        }
        let menu_port = self.menu_port.filter(|_| menu.is_empty());
        menu.extend(adopt(&mut self.menu_listeners)?);
        let mut ips: Vec<_> = game.iter().flat_map(Listener::ips).collect();
        ips.sort();
        ips.dedup();
        if let Some(port) = menu_port {
            menu.extend(self.on_one_port(&ips, port, "menu-port")?);
        }
        if let Some(port) = self.web_port.filter(|_| web.is_empty()) {
            web = self.on_one_port(&ips, port, "web-port")?;
        }
        if let (None, Some(address)) = (&metrics, self.metrics) {
            metrics = Some(self.bind(address, "metrics")?);
        }
        Ok(Listeners { game, menu, web, metrics })
    }

    fn sort_inherited(&mut self) -> Result<Listeners, StartError> {
        let mut sorted = Listeners::default();
        for mut listener in adopt(&mut self.inherited)? {
            listener.is_inherited = true;
            match listener.address() {
                address if self.metrics == Some(address) => sorted.metrics = Some(listener),
                address if self.menu_port == Some(address.port()) => sorted.menu.push(listener),
                address if self.web_port == Some(address.port()) => sorted.web.push(listener),
                _ => sorted.game.push(listener),
            }
        }
        Ok(sorted)
    }

    /// Listens on the same port of every address, also when the system picks it.
    fn on_one_port(
        &self,
        ips: &[IpAddr],
        port: u16,
        setting: &'static str,
    ) -> Result<Vec<Listener>, StartError> {
        let attempt = || {
            let mut port = port;
            let listen_on = |&ip: &IpAddr| {
                self.bind((ip, port).into(), setting).inspect(|it| port = it.address().port())
            };
            ips.iter().map(listen_on).collect::<Result<_, _>>()
        };
        let retries = if port == 0 { TRIES_FOR_A_FREE_PORT } else { 0 };
        (0..retries).fold(attempt(), |result, _| result.or_else(|_| attempt()))
    }

    fn bind(&self, address: SocketAddr, setting: &'static str) -> Result<Listener, StartError> {
        Listener::bind(address, self.reuse_port).map_err(|error| {
            let cannot_share = self.reuse_port && error.kind() == ErrorKind::Unsupported;
            let cause = match error.kind() {
                _ if cannot_share => "this system cannot share a port",
                ErrorKind::AddrInUse if self.reuse_port => {
                    "the port is in use, by another user or without --reuse-port"
                }
                ErrorKind::AddrInUse => "the port is already in use",
                ErrorKind::AddrNotAvailable => "this machine has no such address",
                ErrorKind::PermissionDenied => "no permission (ports below 1024 need it)",
                _ => &error.to_string(),
            };
            let message = format!("cannot listen on {address}: {cause}");
            let setting = if cannot_share { "reuse-port" } else { setting };
            StartError { error: io::Error::new(error.kind(), message), setting }
        })
    }
}

impl Addresses {
    pub fn of(listeners: &Listeners) -> Addresses {
        Addresses {
            game: listeners.game.iter().map(Listener::address).collect(),
            menu: listeners.menu.iter().map(Listener::address).collect(),
            web: listeners.web.iter().map(Listener::address).collect(),
            metrics: listeners.metrics.as_ref().map(Listener::address),
        }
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

fn adopt(listeners: &mut Vec<TcpListener>) -> Result<Vec<Listener>, StartError> {
    let adopted = listeners.drain(..).map(Listener::adopt);
    adopted.collect::<Result<_, _>>().map_err(|error| StartError { error, setting: "listen" })
}
