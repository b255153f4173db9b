//! How a friend can reach the server, for invitations and the links of games.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    names::{RoomName, variant_name},
    url::Url,
};
use crate::game::AnyGame;

/// All else is escaped, so that no terminal or messenger ends a link too early.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Clone, Debug)]
pub struct Endpoints {
    pub page: Option<Url>,
    /// The address for terminals, if the host has advertised one.
    pub telnet: Option<Url>,
    pub menu_port: Option<u16>,
    pub game_port: u16,
}

impl Endpoints {
    pub fn link_to(&self, room: &RoomName) -> Option<String> {
        let room = utf8_percent_encode(room.as_str(), ESCAPED);
        self.page.as_ref().map(|page| format!("{page}#room={room}"))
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
