//! From flags to bound listeners, or to one line that says which flag to change.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

use super::options::Serve;
use crate::{net::Listener, server::Listeners};

/// A port that the system picked for one address may be taken on the next.
const TRIES_FOR_A_FREE_PORT: usize = 10;

pub fn bind(options: &Serve) -> Result<Listeners, String> {
    let (ips, game) = match (&options.listen[..], options.public) {
        ([], public) => {
            let ips = default_ips(public);
            let game = on_one_port(&ips, options.port, "--port")?;
            (ips, game)
        }
        (_, true) => return Err("--public and --listen both choose addresses: drop one".into()),
        (addresses, false) => {
            let mut ips: Vec<_> = addresses.iter().map(|address| address.ip).collect();
            ips.sort();
            ips.dedup();
            let addresses = addresses.iter().map(|it| (it.ip, it.port.unwrap_or(options.port)));
            let game = addresses.map(|address| listen(address.into(), "--listen"));
            (ips, game.collect::<Result<_, _>>()?)
        }
    };
    let menu = options.menu_port.map(|port| on_one_port(&ips, port, "--menu-port")).transpose()?;
    let metrics = options.metrics.map(|address| listen(address, "--metrics")).transpose()?;
    Ok(Listeners { game, menu: menu.unwrap_or_default(), metrics })
}

/// IPv4, and IPv6 where the machine has it.
fn default_ips(public: bool) -> Vec<IpAddr> {
    let (v4, v6) = match public {
        true => (Ipv4Addr::UNSPECIFIED, Ipv6Addr::UNSPECIFIED),
        false => (Ipv4Addr::LOCALHOST, Ipv6Addr::LOCALHOST),
    };
    let has_v6 = std::net::UdpSocket::bind((v6, 0)).is_ok();
    [v4.into()].into_iter().chain(has_v6.then_some(v6.into())).collect()
}

/// Listens on the same port of every address, also when the system picks it.
fn on_one_port(ips: &[IpAddr], port: u16, flag: &str) -> Result<Vec<Listener>, String> {
    let attempt = || {
        let mut port = port;
        let listen_on = |&ip: &IpAddr| {
            let listener = listen((ip, port).into(), flag)?;
            port = listener.local_addr().map_or(port, |address| address.port());
            Ok(listener)
        };
        ips.iter().map(listen_on).collect::<Result<_, _>>()
    };
    let retries = if port == 0 { TRIES_FOR_A_FREE_PORT } else { 0 };
    (0..retries).fold(attempt(), |result, _| result.or_else(|_| attempt()))
}

fn listen(address: SocketAddr, flag: &str) -> Result<Listener, String> {
    Listener::bind(address)
        .map_err(|error| format!("cannot listen on {address}: {}; change {flag}", cause(&error)))
}

fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::AddrInUse => "the port is already in use".into(),
        ErrorKind::AddrNotAvailable => "this machine has no such address".into(),
        ErrorKind::PermissionDenied => "no permission (ports below 1024 need it)".into(),
        _ => error.to_string(),
    }
}
