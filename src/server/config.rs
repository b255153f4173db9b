//! The one list of the server's settings, and their defaults. `None` means no timeout, no limit,
//! or no grace.

use std::{net::SocketAddr, time::Duration};

use ipnet::IpNet;
use url::Url;

use super::advertised::Advertised;
use crate::{
    game::{SearchBudget, Variant},
    protocol::{Endpoints, Motd, Rules, Style, rules::WEB_GRACE},
};

#[derive(Clone, Debug)]
pub struct Config {
    /// The style of new connections.
    pub style: Style,
    /// What new connections would like to play.
    pub variant: Variant,
    /// Close both players after their game.
    pub once: bool,
    pub motd: Option<Motd>,
    pub has_chat: bool,
    /// Whether players can ask for hints, reviews and analyses.
    pub has_coach: bool,
    /// Whether a guest can do nothing but log in.
    pub is_members_only: bool,
    /// The ports that an invitation names, unless the host has advertised other addresses.
    pub game_port: u16,
    pub menu_port: Option<u16>,
    /// Where the web port listens.
    pub web_addresses: Vec<SocketAddr>,
    pub advertised: Advertised,
    /// If set, replaces the time for a move in every kind of room. Zero means no clock.
    pub turn_timeout: Option<Duration>,
    /// If set, replaces the time that an absent player has to come back. Zero means none.
    pub reconnect_grace: Option<Duration>,
    pub idle_timeout: Option<Duration>,
    pub shutdown_grace: Duration,
    pub max_connections: Option<usize>,
    pub max_per_ip: Option<usize>,
    /// How many rooms are kept with nobody connected.
    pub max_rooms: Option<usize>,
    pub max_accounts: Option<usize>,
    /// Connections from these begin with a PROXY header.
    pub proxies: Vec<IpNet>,
    /// On the web port, `X-Forwarded-For` is trusted only from these.
    pub web_proxies: Vec<IpNet>,
    /// Seeds the computer's choices, and nothing else.
    pub seed: Option<u64>,
    pub search_budget: SearchBudget,
}

impl Config {
    /// Far longer times would overflow a deadline.
    pub const LONGEST_TIME: Duration = Duration::from_secs(366 * 24 * 60 * 60);

    pub const DEFAULT: Config = Config {
        style: Style::Classic,
        variant: Variant::Standard,
        once: false,
        motd: None,
        has_chat: true,
        has_coach: true,
        is_members_only: false,
        game_port: 0,
        menu_port: None,
        web_addresses: Vec::new(),
        advertised: Advertised::NOTHING,
        turn_timeout: None,
        reconnect_grace: None,
        idle_timeout: Some(Duration::from_secs(15 * 60)),
        shutdown_grace: Duration::from_secs(30),
        max_connections: None,
        max_per_ip: Some(64),
        max_rooms: Some(20_000),
        max_accounts: Some(20_000),
        proxies: Vec::new(),
        web_proxies: Vec::new(),
        seed: None,
        search_budget: SearchBudget::DEFAULT,
    };

    /// Whether one address may stand for many people, as behind a proxy that sends no header. A
    /// host says so by lifting the limit for each address.
    ///
    /// One client must then not be held against the others. So each connection has a read budget of
    /// its own, arrivals are not paced, and an address has no limit on its rooms or accounts.
    pub fn addresses_are_shared(&self) -> bool {
        self.max_per_ip.is_none()
    }

    /// Whether the web port listens only on loopback.
    pub fn web_is_local(&self) -> bool {
        self.web_addresses.iter().all(|it| it.ip().to_canonical().is_loopback())
    }

    /// How players reach the server. `page` is used unless the host has advertised one.
    pub fn endpoints(&self, page: impl FnOnce() -> Option<Url>) -> Endpoints {
        let (page, telnet) =
            (self.advertised.page.clone().or_else(page), self.advertised.telnet.clone());
        Endpoints { page, telnet, menu_port: self.menu_port, game_port: self.game_port }
    }

    /// The time for each move in a room with these `rules`.
    pub fn turn_time(&self, rules: &Rules) -> Option<Duration> {
        self.turn_timeout.or(rules.turn).filter(|it| !it.is_zero())
    }

    /// How long a player may be absent before that cancels or loses the game.
    pub fn grace(&self, rules: &Rules, both_moved: bool, is_web: bool) -> Option<Duration> {
        let grace =
            if both_moved { self.host_grace(rules).or(rules.grace) } else { rules.early_grace };
        let web_grace = self.reconnect_grace.map_or(WEB_GRACE, |it| it.min(WEB_GRACE));
        grace.map(|it| if is_web { it.max(web_grace) } else { it })
    }

    /// How long an empty room is kept, which is at least as long as it would hold a seat.
    pub fn keep_time(&self, rules: &Rules) -> Duration {
        rules.keep.max(self.host_grace(rules).unwrap_or_default())
    }

    /// `--reconnect-grace` does not apply between strangers, who should not have to wait it out.
    fn host_grace(&self, rules: &Rules) -> Option<Duration> {
        self.reconnect_grace.filter(|_| !rules.ends_with_a_member())
    }
}
