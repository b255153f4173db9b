//! From settings to listeners, or to the cause and the setting to change.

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
    pub metrics: Option<SocketAddr>,
}

/// Where it does listen. There is at least one address for the game.
#[derive(Debug)]
pub struct Addresses {
    pub game: Vec<SocketAddr>,
    pub menu: Vec<SocketAddr>,
    pub metrics: Option<SocketAddr>,
}

pub struct ListenError {
    pub error: io::Error,
    /// As the command line spells it.
    pub setting: &'static str,
}

impl Ports {
    pub fn open(self) -> Result<Listeners, ListenError> {
        let bound = self.listen.into_iter().map(|address| bind(address, "listen"));
        let adopted = self.listeners.into_iter().map(adopt);
        let mut game = bound.chain(adopted).collect::<Result<Vec<_>, _>>()?;
        if game.is_empty() {
            game = on_one_port(&default_ips(self.public), self.port, "port")?;
        }
        let mut menu = self.menu_listeners.into_iter().map(adopt).collect::<Result<Vec<_>, _>>()?;
        if let Some(port) = self.menu_port {
            let mut ips: Vec<_> = game.iter().map(|listener| listener.address().ip()).collect();
            ips.sort();
            ips.dedup();
            menu.extend(on_one_port(&ips, port, "menu-port")?);
        }
        let metrics = self.metrics.map(|address| bind(address, "metrics")).transpose()?;
        Ok(Listeners { game, menu, metrics })
    }
}

impl Addresses {
    pub fn of(listeners: &Listeners) -> Addresses {
        Addresses {
            game: listeners.game.iter().map(Listener::address).collect(),
            menu: listeners.menu.iter().map(Listener::address).collect(),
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

/// Listens on the same port of every address, also when the system picks it.
fn on_one_port(
    ips: &[IpAddr],
    port: u16,
    setting: &'static str,
) -> Result<Vec<Listener>, ListenError> {
    let attempt = || {
        let mut port = port;
        let listen_on = |&ip: &IpAddr| {
            bind((ip, port).into(), setting).inspect(|it| port = it.address().port())
        };
        ips.iter().map(listen_on).collect::<Result<_, _>>()
    };
    let retries = if port == 0 { TRIES_FOR_A_FREE_PORT } else { 0 };
    (0..retries).fold(attempt(), |result, _| result.or_else(|_| attempt()))
}

fn bind(address: SocketAddr, setting: &'static str) -> Result<Listener, ListenError> {
    Listener::bind(address).map_err(|error| {
        let message = format!("cannot listen on {address}: {}", cause(&error));
        ListenError { error: io::Error::new(error.kind(), message), setting }
    })
}

fn adopt(listener: TcpListener) -> Result<Listener, ListenError> {
    Listener::adopt(listener).map_err(|error| ListenError { error, setting: "listen" })
}

fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::AddrInUse => "the port is already in use".into(),
        ErrorKind::AddrNotAvailable => "this machine has no such address".into(),
        ErrorKind::PermissionDenied => "no permission (ports below 1024 need it)".into(),
        _ => error.to_string(),
    }
}
