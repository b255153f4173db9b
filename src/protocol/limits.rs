//! The limits on a client, and those of their values that the client is told.

use std::time::Duration;

use crate::game::Variant;

/// The longest line that is read, in bytes.
pub const MAX_LINE: usize = 1024;
/// How many lines of chat a player may send in any [`CHAT_WINDOW`].
pub const CHAT_LINES: usize = 5;
pub const CHAT_WINDOW: Duration = Duration::from_secs(10);

/// How many lines a player may type ahead: one side of the longest game, and some typos.
pub fn max_queued(variant: Variant) -> usize {
    match variant {
        Variant::Standard => 32,
        Variant::Ultimate => 64,
    }
}

/// Makes the enum, its list and its words from one table, so that none can miss a limit.
macro_rules! limits {
    ($($limit:ident => $reason:literal,)*) => {
        /// A limit that a client can exceed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Limit {
            $($limit,)*
        }

        impl Limit {
            pub const ALL: &[Limit] = &[$(Limit::$limit,)*];

            /// The word for this limit in JSON, logs and metrics.
            pub fn reason(self) -> &'static str {
                match self {
                    $(Limit::$limit => $reason,)*
                }
            }
        }
    };
}

limits! {
    Connections => "full",
    PerAddress => "per_ip",
    Idle => "idle",
    LineLength => "long_line",
    NoLineEnd => "no_line_end",
    LineRate => "flood",
    Chat => "chat",
    UnsentOutput => "not_reading",
    Protocol => "wrong_protocol",
    ProxyHeader => "proxy_header",
    BadMessage => "bad_message",
    BadRequest => "bad_request",
    Host => "host",
    Origin => "origin",
    HttpConnections => "http_full",
    Rooms => "rooms_full",
    NoLogin => "no_login",
    Banned => "banned",
}
