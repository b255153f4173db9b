//! What a client sends, and how a [`Line`] of it becomes a command or a move.

mod arguments;
mod challenge;
mod choice;
mod command;
mod foreign;
mod line;
mod move_list;
mod position_tag;
mod typed_move;
mod vocabulary;

pub use challenge::Challenge;
pub use command::{Command, Destination, Topic};
pub use foreign::ProtocolSniffer;
pub use line::{Line, Typo};
pub use position_tag::PositionTag;
pub use typed_move::TypedMove;
pub use vocabulary::{COMMANDS, Definition, Requirement};

/// One item of what a client sends, as its transport has decoded it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Free of telnet commands, escape sequences and control characters.
    Line(String),
    /// A line of more than [`MAX_LINE`](super::MAX_LINE) bytes has ended. This is its start.
    TooLong(String),
    /// So much has come without a line end that the client must be closed.
    Endless,
    /// The client has opened with HTTP, SSH or TLS.
    Foreign,
    /// The transport's own answer to the client, which has to keep its place among the other
    /// output.
    Reply([u8; 3]),
    AreYouThere,
    /// Ctrl-C or Ctrl-D, sent as a key.
    LeaveKey,
    /// Ctrl-C, sent as a telnet command. DO TIMING-MARK usually follows.
    Interrupt,
    /// What plink sends at the end of its input, in place of closing.
    EndOfFile,
    /// The client has shut its sending side. Nothing follows.
    Ended,
}
