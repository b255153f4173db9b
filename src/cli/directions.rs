//! What the server prints when it is ready.

use std::{
    fmt::{self, Write},
    net::SocketAddr,
};

use crate::launch::{Addresses, Storage};

pub fn directions(
    addresses: &Addresses,
    has_proxy: bool,
    is_members_only: bool,
    storage: &Storage,
) -> Result<String, fmt::Error> {
    let Addresses { game, menu, web, metrics } = addresses;
    let mut text = String::new();
    for address in game.iter().chain(menu) {
        writeln!(text, "listening on {address}")?;
    }
    if let Some(address) = metrics {
        writeln!(text, "metrics on http://{address}/metrics")?;
    }
    for address in web {
        writeln!(text, "web on http://{address}/")?;
    }
    match storage {
        Storage::On(store) => {
            writeln!(text, "Rooms are saved in {}", store.location().path().display())?
        }
        Storage::Unavailable(_) => writeln!(text, "Rooms are not saved. The log says why.")?,
        Storage::Off => {}
    }
    if is_members_only {
        writeln!(text, "Only members can play. To add one, run: tictactoe admin add NAME")?;
    }
    if has_proxy {
        return Ok(text + "To play, connect through the proxy.\n");
    }
    if let Some(address) = web.first() {
        let own = is_localhost(address).then(|| format!("localhost:{}", address.port()));
        writeln!(text, "In a browser, open: http://{}/", own.unwrap_or(address.to_string()))?;
    }
    if let Some(address) = menu.first() {
        writeln!(text, "For the menu: {}", nc_command(address))?;
    }
    if let Some(address) = game.first() {
        writeln!(text, "To play, run in two terminals: {}", nc_command(address))?;
    }
    if game.iter().any(|address| address.ip().is_unspecified()) {
        writeln!(text, "Others put this machine's name or address in place of localhost.")?;
    }
    Ok(text)
}

fn nc_command(address: &SocketAddr) -> String {
    let (ip, port) = (address.ip(), address.port());
    if is_localhost(address) { format!("nc localhost {port}") } else { format!("nc {ip} {port}") }
}

fn is_localhost(address: &SocketAddr) -> bool {
    address.ip().is_unspecified() || address.ip() == std::net::Ipv4Addr::LOCALHOST
}
