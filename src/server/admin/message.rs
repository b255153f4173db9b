//! What goes over the admin socket: one [`Request`], and then the [`Part`]s of its answer. Each is
//! a line of JSON.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    /// This machine's addresses, for links. A sandbox may hide them from the server.
    pub own_ips: Vec<IpAddr>,
}

// The doc comments are the help.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Subcommand))]
pub enum Command {
    /// List every connection
    Who,
    /// Close a player's connections, and tell them why
    Kick {
        /// A connection's number, or a name
        who: String,
    },
    /// Keep out an account, a guest's address or a network
    Ban {
        /// A connection's number, a name, an address, or a network such as 203.0.113.0/24
        #[cfg_attr(feature = "cli", arg(value_name = "WHO|ADDRESS[/BITS]"))]
        target: String,
        /// For how long, such as 30m or 7d [default: until unban]
        time: Option<String>,
        /// Ban a guest's address although others are connected from it
        #[cfg_attr(feature = "cli", arg(long))]
        yes: bool,
    },
    /// End a ban
    Unban {
        /// A name or an address, as bans shows it
        #[cfg_attr(feature = "cli", arg(value_name = "NAME|ADDRESS[/BITS]"))]
        target: String,
    },
    /// List the bans
    Bans,
    /// Tell everyone who is connected
    Announce {
        /// One line of up to 200 characters
        #[cfg_attr(feature = "cli", arg(required = true))]
        text: Vec<String>,
    },
    /// Show the greeting, or change it until --motd itself changes
    Motd {
        /// The new greeting, with \n for a line break, or "" for none
        text: Vec<String>,
    },
    /// Make accounts, all or none, and print each one's key and link
    Add {
        /// The accounts' names [default: one a line from standard input]
        #[cfg_attr(feature = "cli", arg(value_name = "NAME"))]
        names: Vec<String>,
    },
    /// Give an account a new key, and end the old one
    Newkey {
        /// The account's name
        name: String,
    },
    /// Give an account another name
    Rename {
        /// The account's name
        old: String,
        /// Its new name
        new: String,
    },
    /// Delete an account, with its results and its games
    Remove {
        /// The account's name
        name: String,
    },
    /// List the accounts and their results
    Accounts,
    /// Print the accounts' finished games as CSV
    Results,
}

#[derive(Serialize, Deserialize)]
pub enum Part {
    /// Starts the answer's one table.
    Table(Heading),
    Row(Vec<Cell>),
    /// The last part: what has been done, or else why nothing has.
    End(Result<String, String>),
}

#[derive(Serialize, Deserialize)]
pub struct Heading {
    /// The table's field in JSON.
    pub name: String,
    pub columns: Vec<String>,
    /// The column to sort by. The client does that, since it would hold up the games.
    pub sorted_by: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cell {
    None,
    Flag(bool),
    Number(i64),
    /// In seconds of Unix time.
    Time(u64),
    Text(String),
    /// Text that a player has chosen.
    Name(String),
}
