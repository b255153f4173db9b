//! The settings, one method each.

use std::{
    io,
    net::{IpAddr, SocketAddr, TcpListener},
    path::PathBuf,
    pin::pin,
    time::Duration,
};

#[cfg(feature = "store")]
use super::storage::{Storage, StorageSettings};
use super::{ports::Ports, prepared::Prepared, start_error::StartError};
use crate::{
    game::Variant,
    net::canonical_network,
    protocol::{Motd, Style},
    server::{Advertised, Config},
};

/// The settings of a server, which [`start`](Builder::start) or [`serve`](Builder::serve) then
/// runs.
///
/// A method has the name, the meaning and the default of its flag of `tictactoe serve`, except that
/// the port is any free one, that rooms are stored only if you name a folder, and that the
/// open-file limit is left to you. For a time or a limit, zero means no timeout, no grace or no
/// limit. A time of over a year counts as a year.
///
/// ```
/// use std::time::Duration;
/// use tictactoe::{Server, Style};
///
/// let server = Server::builder()
///     .style(Style::Json)
///     .turn_timeout(Duration::from_millis(500))
///     .menu_port(0)
///     .start()?;
/// assert_ne!(server.menu_address(), Some(server.address()));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Builder {
    config: Config,
    ports: Ports,
    #[cfg(feature = "store")]
    storage: StorageSettings,
    /// These two are checked when the server starts, since a setter cannot fail.
    motd: String,
    advertised: Vec<String>,
}

impl Builder {
    pub(super) fn new() -> Builder {
        Builder {
            config: Config::DEFAULT,
            ports: Ports::default(),
            #[cfg(feature = "store")]
            storage: StorageSettings::default(),
            motd: String::new(),
            advertised: Vec::new(),
        }
    }

    /// The port, on IPv4 and on IPv6 where there is one. 0 picks a free one.
    pub fn port(mut self, port: u16) -> Builder {
        self.ports.port = port;
        self
    }

    /// Whether [`port`](Builder::port) is opened on every interface, and not just on loopback.
    pub fn public(mut self, public: bool) -> Builder {
        self.ports.public = public;
        self
    }

    /// Listens on `address`, in place of [`port`](Builder::port). May be repeated.
    pub fn listen(mut self, address: SocketAddr) -> Builder {
        self.ports.listen.push(address);
        self
    }

    /// Like [`listen`](Builder::listen), with a listener of your own.
    pub fn listener(mut self, listener: TcpListener) -> Builder {
        self.ports.listeners.push(listener);
        self
    }

    /// A second port on the same addresses, whose connections start at a menu and not in the queue.
    /// 0 picks a free one.
    pub fn menu_port(mut self, port: u16) -> Builder {
        self.ports.menu_port = Some(port);
        self
    }

    /// Like [`menu_port`](Builder::menu_port), with a listener of your own. May be repeated.
    pub fn menu_listener(mut self, listener: TcpListener) -> Builder {
        self.ports.menu_listeners.push(listener);
        self
    }

    /// A port on the same addresses that serves the page for browsers, its WebSocket at `/ws`, and
    /// `/health`. 0 picks a free one. Needs the `web` feature.
    #[cfg(feature = "web")]
    pub fn web_port(mut self, port: u16) -> Builder {
        self.ports.web_port = Some(port);
        self
    }

    /// Believes `X-Forwarded-For` on the [web port](Builder::web_port), from the addresses that
    /// [`proxy_from`](Builder::proxy_from) would mean. May be repeated. Needs the `web` feature.
    #[cfg(feature = "web")]
    pub fn web_proxy_from(mut self, network: IpAddr, bits: u8) -> Builder {
        self.config.web_proxies.push(canonical_network(network, bits));
        self
    }

    /// How players reach the server, for invitations: once as `http://` or `https://`, which needs
    /// a web port, and once as `telnet://`. Any other URL makes the start fail.
    pub fn advertise(mut self, url: &str) -> Builder {
        self.advertised.push(url.to_owned());
        self
    }

    /// Serves `/metrics` and `/health` over HTTP on `address`. Needs the `metrics` feature.
    #[cfg(feature = "metrics")]
    pub fn metrics(mut self, address: SocketAddr) -> Builder {
        self.ports.metrics = Some(address);
        self
    }

    /// Whether a later server, with the same setting and user, may open the same ports. On Linux it
    /// then gets all new connections. If both have the same store, those wait until the earlier
    /// server stops, and after 15 seconds the later one gives up. On Windows, this makes the start
    /// fail.
    pub fn reuse_port(mut self, reuse: bool) -> Builder {
        self.ports.reuse_port = reuse;
        self
    }

    /// Requires a PROXY header from every address that has the first `bits` of `network`, and takes
    /// the client's address from it. More bits than there are mean one address. May be repeated.
    pub fn proxy_from(mut self, network: IpAddr, bits: u8) -> Builder {
        self.config.proxies.push(canonical_network(network, bits));
        self
    }

    /// Shown after the opening, as a notice for each line. Over 24 lines or 2,000 bytes make the
    /// start fail.
    pub fn motd(mut self, text: &str) -> Builder {
        self.motd = text.to_owned();
        self
    }

    /// Whether `say` is refused.
    pub fn no_chat(mut self, no_chat: bool) -> Builder {
        self.config.has_chat = !no_chat;
        self
    }

    /// Whether hints, reviews and analyses are refused.
    pub fn no_coach(mut self, no_coach: bool) -> Builder {
        self.config.has_coach = !no_coach;
        self
    }

    /// Whether a connection can do nothing until it has logged in. `tictactoe admin add` makes the
    /// accounts, so the start fails with no [`data_dir`](Builder::data_dir). Needs the `store`
    /// feature.
    #[cfg(feature = "store")]
    pub fn members_only(mut self, members_only: bool) -> Builder {
        self.config.is_members_only = members_only;
        self
    }

    /// The style of new connections.
    pub fn style(mut self, style: Style) -> Builder {
        self.config.style = style;
        self
    }

    /// What new connections play, until they choose with the command `variant`.
    pub fn variant(mut self, variant: Variant) -> Builder {
        self.config.variant = variant;
        self
    }

    /// Whether both players are closed after their game.
    pub fn once(mut self, once: bool) -> Builder {
        self.config.once = once;
        self
    }

    /// The time for each move, in every game. Without it, a public game has 2 minutes, a named
    /// room 15, and an invitation or a game against the computer no clock.
    pub fn turn_timeout(mut self, time: Duration) -> Builder {
        self.config.turn_timeout = Some(time.min(Config::LONGEST_TIME));
        self
    }

    /// How long every room holds the seat of a lost connection. Without it, that is 15 minutes in a
    /// named room, and in an invitation for as long as the room is kept.
    pub fn reconnect_grace(mut self, time: Duration) -> Builder {
        self.config.reconnect_grace = Some(time.min(Config::LONGEST_TIME));
        self
    }

    /// How long a connection may be silent outside a game between people. A member of an
    /// invitation always may.
    pub fn idle_timeout(mut self, time: Duration) -> Builder {
        self.config.idle_timeout = unless_zero(time);
        self
    }

    /// How long games that are not stored get to finish, once the server is told to stop.
    pub fn shutdown_grace(mut self, time: Duration) -> Builder {
        self.config.shutdown_grace = unless_zero(time).unwrap_or_default();
        self
    }

    /// The most connections in all.
    pub fn max_connections(mut self, limit: usize) -> Builder {
        self.config.max_connections = (limit > 0).then_some(limit);
        self
    }

    /// The most connections from one IPv4 address or IPv6 /64. All of a test's clients have one
    /// address, so a crowd of them needs this. Zero also means that addresses are shared, so that
    /// no client is held against the others at its address.
    pub fn max_per_ip(mut self, limit: usize) -> Builder {
        self.config.max_per_ip = (limit > 0).then_some(limit);
        self
    }

    /// The most rooms that are kept while nobody is connected. One address gets a twentieth. Past
    /// either, a room still plays, and ends when its last player goes.
    pub fn max_rooms(mut self, limit: usize) -> Builder {
        self.config.max_rooms = (limit > 0).then_some(limit);
        self
    }

    /// The most accounts. One address gets a tenth of them, or 200 if that is more.
    pub fn max_accounts(mut self, limit: usize) -> Builder {
        self.config.max_accounts = (limit > 0).then_some(limit);
        self
    }

    /// Stores rooms and accounts in this folder, so that they outlast a restart. The file is named
    /// after the game's port, or 0 if the system picks that. The socket for `tictactoe admin` is
    /// beside it. Needs the `store` feature.
    #[cfg(feature = "store")]
    pub fn data_dir(mut self, folder: impl Into<PathBuf>) -> Builder {
        self.storage.named_folder = Some(folder.into());
        self
    }

    /// Whether to store nothing, in spite of [`data_dir`](Builder::data_dir). Needs the `store`
    /// feature.
    #[cfg(feature = "store")]
    pub fn no_store(mut self, no_store: bool) -> Builder {
        self.storage.no_store = no_store;
        self
    }

    /// Makes the computer's choices depend only on `seed` and on what each connection has done.
    /// Keys and made-up room names stay unpredictable.
    pub fn seed(mut self, seed: u64) -> Builder {
        self.config.seed = Some(seed);
        self
    }

    /// Serves on the current tokio runtime until `stop` completes, then gives running games their
    /// [grace](Builder::shutdown_grace). Dropping the future cancels them.
    ///
    /// Ports are opened, and any store is read, when the future is first polled. To connect before
    /// that, or to know a free port, bring a [`listener`](Builder::listener). In ultimate, the
    /// computer searches on the runtime's blocking threads, one at a time.
    ///
    /// # Errors
    ///
    /// If a port or the store cannot be opened, the message of the day or an advertised URL will
    /// not do, a bug stops the server from pairing players, or the rooms cannot be saved at the
    /// end.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let mut stop = pin!(stop);
        let Some(service) = self.prepare()?.listen()?.start(&mut stop).await? else {
            return Ok(());
        };
        service.run(futures::stream::once(stop)).await
    }

    /// Sockets from the service manager. Each serves the metrics, the menu or the page if it has
    /// their address or port, and otherwise the game.
    pub(crate) fn inherit(mut self, listeners: Vec<TcpListener>) -> Builder {
        self.ports.inherited = listeners;
        self
    }

    /// Where rooms are stored if no folder is named, unless the system picks the port.
    #[cfg(feature = "cli")]
    pub(crate) fn default_data_dir(mut self, folder: PathBuf) -> Builder {
        self.storage.default_folder = Some(folder);
        self
    }

    /// Checks the settings, binds the ports and reads the store.
    pub(crate) fn prepare(mut self) -> Result<Prepared, StartError> {
        let invalid = |setting, message: &str| {
            StartError::new(io::Error::new(io::ErrorKind::InvalidInput, message), setting)
        };
        let config = &mut self.config;
        config.motd = Motd::parse(&self.motd).map_err(|it| invalid("motd", &it))?;
        config.advertised =
            Advertised::parse(&self.advertised).map_err(|it| invalid("advertise", &it))?;
        if config.advertised.page.is_some() && self.ports.web_port.is_none() {
            return Err(invalid("web-port", "a page is advertised, but there is no web port"));
        }
        #[cfg(feature = "store")]
        let (given_ports, may_wait, needs_store) =
            (self.ports.given(), self.ports.reuse_port, config.is_members_only);
        let prepared = Prepared::new(self.config, self.ports.bind()?);
        #[cfg(feature = "store")]
        let prepared = {
            let port = prepared.addresses().game[0].port();
            let port = if given_ports.contains(&port) { port } else { 0 };
            let storage = self.storage.open(port, may_wait)?;
            if needs_store && !matches!(storage, Storage::On(_)) {
                let message = "nobody could log in, since members' accounts need a store";
                let advice = Some("name a folder with --data-dir");
                return Err(StartError { advice, ..invalid("members-only", message) });
            }
            prepared.with_storage(storage)
        };
        Ok(prepared)
    }
}

fn unless_zero(time: Duration) -> Option<Duration> {
    (!time.is_zero()).then_some(time.min(Config::LONGEST_TIME))
}
