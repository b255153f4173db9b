//! Why a connection ends. One value feeds the last message, the log and the metrics.

use crate::protocol::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goodbye {
    Quit,
    /// Ctrl-C in telnet, where `nc` would just have closed the connection.
    Interrupted,
    /// The client stopped sending, and it had to move or was waiting for an opponent.
    InputEnded,
    /// The client is gone, or has stopped sending with nothing left to see. Nothing is said.
    HungUp,
    /// `--once`.
    GameOver,
    /// Another connection has come with the key to this one's seat.
    Replaced,
    /// The account's key has been replaced, or the account deleted.
    LoggedOut,
    Kicked,
    /// An address that is banned counts as a [`Limit`].
    AccountBanned,
    Stopping,
    /// A bug of ours.
    Fault,
    Limit(Limit),
}

impl Goodbye {
    /// Whether the player may have wanted to stay.
    pub fn is_lost_connection(self) -> bool {
        matches!(
            self,
            Goodbye::Interrupted
                | Goodbye::InputEnded
                | Goodbye::HungUp
                | Goodbye::LoggedOut
                | Goodbye::Limit(Limit::Idle)
        )
    }

    pub(super) fn reason(self) -> &'static str {
        match self {
            Goodbye::Quit | Goodbye::Interrupted => "quit",
            Goodbye::InputEnded | Goodbye::HungUp => "end_of_input",
            Goodbye::GameOver => "once",
            Goodbye::Replaced => "replaced",
            Goodbye::LoggedOut => "logged_out",
            Goodbye::Kicked => "kicked",
            Goodbye::AccountBanned => Limit::Banned.reason(),
            Goodbye::Stopping => "stopping",
            Goodbye::Fault => "fault",
            Goodbye::Limit(limit) => limit.reason(),
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Goodbye::Quit | Goodbye::Interrupted => "Goodbye!",
            Goodbye::InputEnded | Goodbye::HungUp => {
                "Your input ended with no move queued. Goodbye!"
            }
            Goodbye::GameOver => "This server plays one game per connection. Goodbye!",
            Goodbye::Replaced => "Another connection came back to this seat with its key. Goodbye!",
            Goodbye::LoggedOut => "Your account has a new key, or has been deleted. Goodbye!",
            Goodbye::Kicked => "The host has closed your connection.",
            Goodbye::AccountBanned => "The host has banned your account from this server.",
            Goodbye::Stopping => "The server is stopping. Please connect again in a moment.",
            Goodbye::Fault => "Sorry, the server hit a fault. Please connect again.",
            Goodbye::Limit(limit) => match limit {
                Limit::Connections | Limit::HttpConnections | Limit::Rooms => {
                    "The server is full. Please try again later."
                }
                Limit::PerAddress => "Too many connections from your address. Close one and retry.",
                Limit::Idle => "You were idle for too long. Connect again to play.",
                Limit::NoLogin => "You did not log in within a minute. Connect again to log in.",
                Limit::Banned => "The host has banned your address from this server.",
                Limit::LineLength | Limit::NoLineEnd => {
                    "Too much input without a line end. Goodbye!"
                }
                Limit::LineRate | Limit::Chat => "Too many lines, too fast. Goodbye!",
                Limit::UnsentOutput => "Your client stopped reading its output. Goodbye!",
                Limit::Protocol => {
                    "This port is tic-tac-toe, not HTTP, SSH or TLS. Connect with nc or telnet."
                }
                Limit::BadMessage => "A message must be one line of text, up to 1,024 bytes.",
                Limit::BadRequest => "That is not a request that this server can answer.",
                Limit::Host => {
                    "This server answers only to localhost, and to the name in its --advertise."
                }
                Limit::Origin => "A page from another site may not connect here.",
                Limit::ProxyHeader => {
                    "No valid PROXY header came from your address. Connect through the proxy."
                }
            },
        }
    }
}
