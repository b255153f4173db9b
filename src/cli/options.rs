//! Commands and flags. The doc comments here are the text of `--help` and of the manual page.

use std::{
    ffi::OsString,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{BoolishValueParser, PossibleValuesParser, StringValueParser, TypedValueParser},
};
use ipnet::IpNet;
use url::Url;

use crate::{
    game::{Level, Variant},
    launch::StorageSettings,
    net::parse_network,
    protocol::{Style, level_name, variant_name},
    server::{Advertised, Config, Location, admin},
};

/// A tic-tac-toe server that anyone can play in a browser, or with nc or telnet
#[derive(Parser)]
#[command(name = "tictactoe", version, after_help = "With no command, tictactoe runs serve.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the server
    #[command(after_help = "A TIME reads like 500ms, 30s or 2m. \
        For a TIME or a limit, 0 means no timeout, no grace or no limit. \
        Each flag can also be set as a variable, such as TICTACTOE_MAX_PER_IP for --max-per-ip.")]
    Serve(Box<Serve>),
    /// See who is on a running server, remove a nuisance, and look after its members
    #[command(after_help = "WHO is a connection's number, as who shows it, or a name in any \
        letter case. Put quotes around a name that has spaces.")]
    Admin {
        #[command(subcommand)]
        command: admin::message::Command,
        /// Print the answer as one JSON object
        #[arg(long, global = true)]
        json: bool,
        #[command(flatten)]
        store: WhichStore,
    },
    /// Copy the stored rooms to a file; safe while the server runs
    Backup {
        /// The file to write, or - for standard output
        file: PathBuf,
        #[command(flatten)]
        store: WhichStore,
    },
    /// Replace the stored rooms with those of a backup; stop the server first
    Restore {
        /// The backup to read, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        store: WhichStore,
    },
    /// Play at this keyboard, with a friend or against the computer
    Play {
        /// How boards are drawn and moves are typed
        #[arg(long, default_value = "classic", ignore_case = true,
            value_parser = one_of([Style::Classic, Style::Grid], Style::name))]
        style: Style,
        /// Which game to play
        #[arg(long, default_value = "standard", ignore_case = true,
            value_parser = one_of(Variant::ALL, variant_name))]
        variant: Variant,
        /// Play X against the computer, at a level from 1 (easy) to 8 (hard)
        #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "medium",
            ignore_case = true, value_parser = one_of(Level::all(), level_name))]
        bot: Option<Level>,
        /// Make the computer's choices repeatable
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Print a board
    Show {
        /// Nine of X, O and _, row by row; if left out, a line of standard input
        board: Option<OsString>,
        /// Print three bare rows, with no frame
        #[arg(long)]
        plain: bool,
    },
    /// Print a board and who has won it
    Analyze {
        /// Nine of X, O and _, row by row; if left out, each line of standard input
        board: Option<OsString>,
        /// Print empty cells as spaces
        #[arg(long)]
        blank: bool,
    },
    /// List the mistakes of a game, each with its reason and a better move
    Review {
        /// A game's link, or its moves, as in 14253 or 55,53,37; if left out, all of standard input
        moves: Vec<OsString>,
        /// Show only this turn, with its board
        #[arg(long, value_name = "N")]
        turn: Option<u8>,
    },
    /// Make one move for X on a board
    Move {
        /// Nine of X, O and _, row by row; if left out, a line of standard input
        board: Option<OsString>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

const DEFAULT_PORT: u16 = 3333;

// The settings of `serve` that decide where its store is.
#[derive(Args)]
pub struct WhichStore {
    /// The server's port, after which its store is named
    #[arg(long, global = true, env = "TICTACTOE_PORT", value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// The server's addresses; a :PORT in the first wins over --port
    #[arg(long, global = true, env = "TICTACTOE_LISTEN", value_name = "ADDR", value_delimiter = ',',
        value_parser = address)]
    pub listen: Vec<Address>,
    /// The folder of the store [default: this user's state folder; none for port 0]
    #[arg(long, global = true, env = "TICTACTOE_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

impl WhichStore {
    pub fn is_default(&self) -> bool {
        self.port == DEFAULT_PORT && self.listen.is_empty() && self.data_dir.is_none()
    }

    /// The store that `serve` would use, if `default_folder` were its default.
    pub fn locate(&self, default_folder: PathBuf) -> Result<Location, &'static str> {
        let port = self.listen.first().map_or(self.port, |it| it.or_port(self.port).port());
        let (named_folder, default_folder) = (self.data_dir.clone(), Some(default_folder));
        let settings = StorageSettings { no_store: false, named_folder, default_folder };
        settings.location(port).ok_or("with port 0 there is no store, unless --data-dir is given")
    }
}

#[derive(Args)]
pub struct Serve {
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "TICTACTOE_PORT", value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// Listen on every interface, not just loopback
    #[arg(long, env = "TICTACTOE_PUBLIC", value_parser = BoolishValueParser::new())]
    pub public: bool,
    /// Listen on this IP or HOST, with or without a :PORT; may be repeated
    #[arg(long, env = "TICTACTOE_LISTEN", value_name = "ADDR", value_delimiter = ',',
        value_parser = address)]
    pub listen: Vec<Address>,
    /// A second port, whose connections start at a menu and not in the queue
    #[arg(long, env = "TICTACTOE_MENU_PORT", value_name = "N")]
    pub menu_port: Option<u16>,
    /// A port that serves the page for browsers
    #[cfg(feature = "web")]
    #[arg(long, env = "TICTACTOE_WEB_PORT", value_name = "N")]
    pub web_port: Option<u16>,
    /// How players reach the server, for invitations; once as http(s)://, and once as telnet://
    #[arg(long, env = "TICTACTOE_ADVERTISE", value_name = "URL", value_delimiter = ',',
        value_parser = Advertised::parse_url)]
    pub advertise: Vec<Url>,
    /// Let a new server open the same ports and take over, before this one stops
    #[arg(long, env = "TICTACTOE_REUSE_PORT", value_parser = BoolishValueParser::new())]
    pub reuse_port: bool,
    /// Require a PROXY header from this IP or network, and believe it; may be repeated
    #[arg(long, env = "TICTACTOE_PROXY_FROM", value_name = "ADDR[/BITS]", value_delimiter = ',',
        value_parser = network)]
    pub proxy_from: Vec<IpNet>,
    /// On the web port, believe X-Forwarded-For from this IP or network; may be repeated
    #[cfg(feature = "web")]
    #[arg(long, env = "TICTACTOE_WEB_PROXY_FROM", value_name = "ADDR[/BITS]",
        value_delimiter = ',', value_parser = network)]
    pub web_proxy_from: Vec<IpNet>,
    /// A message for each new connection, of up to 24 lines; \n is a line break
    #[arg(long, env = "TICTACTOE_MOTD", value_name = "TEXT", allow_hyphen_values = true,
        value_parser = StringValueParser::new().map(with_line_breaks))]
    pub motd: Option<String>,
    /// Refuse the command say
    #[arg(long, env = "TICTACTOE_NO_CHAT", value_parser = BoolishValueParser::new())]
    pub no_chat: bool,
    /// Refuse hints, reviews and analyses
    #[arg(long, env = "TICTACTOE_NO_COACH", value_parser = BoolishValueParser::new())]
    pub no_coach: bool,
    /// Let a connection do nothing until it has logged in; see tictactoe admin add
    #[arg(long, env = "TICTACTOE_MEMBERS_ONLY", value_parser = BoolishValueParser::new())]
    pub members_only: bool,
    /// The style of new connections
    #[arg(long, env = "TICTACTOE_STYLE", default_value = Config::DEFAULT.style.name(),
        ignore_case = true, value_parser = one_of(Style::ALL, Style::name))]
    pub style: Style,
    /// What new connections play, until they choose
    #[arg(long, env = "TICTACTOE_VARIANT", default_value = variant_name(Config::DEFAULT.variant),
        ignore_case = true, value_parser = one_of(Variant::ALL, variant_name))]
    pub variant: Variant,
    /// Close both players after their game
    #[arg(long, env = "TICTACTOE_ONCE", value_parser = BoolishValueParser::new())]
    pub once: bool,
    /// Time for each move [default: 2m in public, 15m in a named room, and otherwise none]
    #[arg(long, env = "TICTACTOE_TURN_TIMEOUT", value_name = "TIME", value_parser = time)]
    pub turn_timeout: Option<humantime::Duration>,
    /// How long a room holds the seat of a lost connection [default: 15m in a named room]
    #[arg(long, env = "TICTACTOE_RECONNECT_GRACE", value_name = "TIME", value_parser = time)]
    pub reconnect_grace: Option<humantime::Duration>,
    /// Close a connection that is silent this long outside a game between people
    #[arg(long, env = "TICTACTOE_IDLE_TIMEOUT", value_name = "TIME", value_parser = time,
        default_value_t = Config::DEFAULT.idle_timeout.unwrap_or_default().into())]
    pub idle_timeout: humantime::Duration,
    /// How long games that are not stored get to finish after a signal to stop
    #[arg(long, env = "TICTACTOE_SHUTDOWN_GRACE", value_name = "TIME", value_parser = time,
        default_value_t = Config::DEFAULT.shutdown_grace.into())]
    pub shutdown_grace: humantime::Duration,
    /// Most connections in all [default: what the open-file limit allows]
    #[arg(long, env = "TICTACTOE_MAX_CONNECTIONS", value_name = "N")]
    pub max_connections: Option<usize>,
    /// Most connections from one IPv4 address or IPv6 /64
    #[arg(long, env = "TICTACTOE_MAX_PER_IP", value_name = "N",
        default_value_t = Config::DEFAULT.max_per_ip.unwrap_or(0))]
    pub max_per_ip: usize,
    /// Most rooms that are kept while nobody is connected
    #[arg(long, env = "TICTACTOE_MAX_ROOMS", value_name = "N",
        default_value_t = Config::DEFAULT.max_rooms.unwrap_or(0))]
    pub max_rooms: usize,
    /// Most accounts
    #[arg(long, env = "TICTACTOE_MAX_ACCOUNTS", value_name = "N",
        default_value_t = Config::DEFAULT.max_accounts.unwrap_or(0))]
    pub max_accounts: usize,
    /// The folder of the store [default: this user's state folder; none for port 0]
    #[arg(long, env = "TICTACTOE_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Store nothing, so that a restart ends every room and account
    #[arg(long, env = "TICTACTOE_NO_STORE", value_parser = BoolishValueParser::new())]
    pub no_store: bool,
    /// Make the computer's choices repeatable on each connection
    #[arg(long, env = "TICTACTOE_SEED", value_name = "N")]
    pub seed: Option<u64>,
    /// Serve /metrics and /health over HTTP on this IP:PORT or HOST:PORT
    #[arg(long, env = "TICTACTOE_METRICS", value_name = "ADDR", value_parser = socket_address)]
    pub metrics: Option<SocketAddr>,
    /// The format of the log on standard error; RUST_LOG filters it
    #[arg(long, env = "TICTACTOE_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// A value of `--listen`. Without a port of its own it takes `--port`.
#[derive(Clone, Copy)]
pub struct Address {
    ip: IpAddr,
    port: Option<u16>,
}

impl Address {
    pub fn or_port(self, port: u16) -> SocketAddr {
        (self.ip, self.port.unwrap_or(port)).into()
    }
}

fn address(text: &str) -> Result<Address, &'static str> {
    let host = text.trim().trim_matches(['[', ']']);
    let ip = match host.parse() {
        Ok(ip) => ip,
        // The resolver would take a port on its own for an IP.
        Err(_) if host.contains(char::is_alphabetic) && !host.contains(':') => {
            socket_address(&format!("{host}:0"))?.ip()
        }
        Err(_) => {
            return socket_address(text).map(|it| Address { ip: it.ip(), port: Some(it.port()) });
        }
    };
    Ok(Address { ip, port: None })
}

/// Of a host's addresses this takes an IPv4 one if it can, since every client speaks that.
fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let addresses = text.trim().to_socket_addrs().into_iter().flatten();
    addresses
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or("not an address like 127.0.0.1:3333 or [::1]:3333")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    parse_network(text).ok_or("not an IP or a network like 127.0.0.1, 10.0.0.0/8 or ::1")
}

/// An env file cannot hold a line break. Other backslashes stay, since ASCII art is full of them.
pub fn with_line_breaks(text: String) -> String {
    text.replace(r"\r\n", "\n").replace(r"\n", "\n")
}

fn time(text: &str) -> Result<humantime::Duration, &'static str> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration <= Config::LONGEST_TIME => Ok(duration.into()),
        Ok(_) => Err("more than a year"),
        Err(_) => Err("not a time like 500ms, 30s, 2m or 0"),
    }
}

/// Parses the name of one of `choices`, for types that know nothing of clap.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(move |typed| {
        let found = choices.iter().find(|&&choice| name(choice).eq_ignore_ascii_case(&typed));
        found.copied().ok_or("not one of the choices")
    })
}

#[cfg(all(test, feature = "web"))]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Server;

    /// Calls these methods of the builder, which shows that they exist, and returns their names.
    macro_rules! methods {
        ($($name:ident $arguments:tt)*) => {{
            let _ = Server::builder()$(.$name $arguments)*;
            [$(stringify!($name)),*]
        }};
    }

    #[test]
    fn every_flag_of_serve_has_its_variable_its_row_and_its_method() {
        let (address, time) = (SocketAddr::from(([127, 0, 0, 1], 0)), std::time::Duration::ZERO);
        let methods = methods! {
            port(0) public(true) listen(address) menu_port(0) web_port(0) advertise("")
            reuse_port(true) proxy_from(address.ip(), 0) web_proxy_from(address.ip(), 0) motd("")
            no_chat(true) no_coach(true) members_only(true) style(Style::Json) variant(Variant::Standard) once(true)
            turn_timeout(time) reconnect_grace(time) idle_timeout(time) shutdown_grace(time)
            max_connections(0) max_per_ip(0) max_rooms(0) max_accounts(0) data_dir("")
            no_store(true) seed(0) metrics(address)
        };
        let cli = Cli::command();
        cli.clone().debug_assert();
        for flag in cli.find_subcommand("serve").unwrap().get_arguments() {
            let long = flag.get_long().unwrap();
            let name = long.replace('-', "_");
            assert_eq!(flag.get_env(), Some(format!("TICTACTOE_{}", name.to_uppercase()).as_ref()));
            assert!(
                include_str!("../../docs/command-line.md").contains(&format!("`--{long}")),
                "{long}"
            );
            assert_eq!(methods.contains(&&*name), long != "log-format", "{long} in the builder");
        }
    }
}
