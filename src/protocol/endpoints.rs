//! How a friend can reach the server, for invitations and the links of games.

use std::net::SocketAddr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::{
    key::Key,
    names::{RoomName, variant_name},
};
use crate::game::AnyGame;

/// All else is escaped, so that no terminal or messenger ends a link too early.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Clone, Debug)]
pub struct Endpoints {
    pub page: Option<Url>,
    /// The address for terminals, if the host has advertised one.
    pub telnet: Option<TelnetAddress>,
    pub menu_port: Option<u16>,
    pub game_port: u16,
}

/// What a friend types after `nc`.
#[derive(Clone, Debug, PartialEq)]
pub struct TelnetAddress {
    /// An IPv6 address has no brackets.
    pub host: String,
    pub port: u16,
}

/// The page of a web port at `address`.
pub fn page_at(address: SocketAddr) -> Option<Url> {
    let address = SocketAddr::new(address.ip().to_canonical(), address.port());
    Url::parse(&format!("http://{address}")).ok()
}

impl Endpoints {
    pub fn link_to(&self, room: &RoomName) -> Option<String> {
        let room = utf8_percent_encode(room.as_str(), ESCAPED);
        self.page.as_ref().map(|page| format!("{page}#room={room}"))
    }

    pub fn link_to_account(&self, key: Key) -> Option<String> {
        self.page.as_ref().map(|page| format!("{page}#login={key}"))
    }

    /// The link has all the moves, so the server keeps nothing for it.
    pub fn link_to_game(&self, game: &AnyGame) -> Option<String> {
        let (variant, digits) = (variant_name(game.variant()), game.record().replace(',', ""));
        self.page.as_ref().map(|page| format!("{page}#{variant}={digits}"))
    }

    /// The port for a friend with a terminal. On the menu port, they cancel no stranger's game.
    pub fn port(&self) -> u16 {
        self.telnet.as_ref().map(|it| it.port).or(self.menu_port).unwrap_or(self.game_port)
    }
}
