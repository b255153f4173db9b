//! What a client sends, and how a [`Line`] of it becomes a command or a move.

mod account_commands;
mod arguments;
mod choice;
mod command;
mod foreign;
pub mod given_game;
mod line;
mod link;
mod lookalike;
mod notation;
mod options;
mod position_tag;
mod query;
mod record;
mod typed_move;
mod vocabulary;

pub use account_commands::{AccountCommand, Proposal, WhichGame};
pub use command::{Action, Command, Route, Topic};
pub use foreign::ProtocolSniffer;
pub use given_game::GivenGame;
pub use line::{Line, Typo};
pub use options::{CLOCKS, ComputerGame, Options};
pub use position_tag::PositionTag;
pub use query::{Peek, Query};
pub use typed_move::TypedMove;
pub use vocabulary::{COMMANDS, Definition, Requirement};

use super::{MAX_LINE, WindowSize};

/// One item of what a client sends, as its transport has decoded it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Free of telnet commands, escape sequences and control characters.
    Line(String),
    /// A line of more than [`MAX_LINE`] bytes has ended. This is its start.
    TooLong(String),
    /// So much has come without a line end that the client must be closed.
    Endless,
    /// The client has opened with HTTP, SSH or TLS.
    Foreign,
    /// The transport's own answer to the client, which has to keep its place among the other
    /// output.
    Reply([u8; 3]),
    /// Only while the session has a screen.
    Screen(ScreenInput),
    /// A WebSocket ping or pong.
    Heartbeat,
    /// A WebSocket message with a line end inside. As lines, chat could become a command.
    SeveralLines,
    /// A WebSocket message that is binary, oversized or against the protocol.
    BadMessage,
    AreYouThere,
    /// Ctrl-C, sent as a key.
    CtrlC,
    CtrlD,
    /// Ctrl-C, sent as a telnet command. DO TIMING-MARK usually follows.
    Interrupt,
    /// What plink sends at the end of its input, in place of closing.
    EndOfFile,
    /// The client has shut its sending side. Nothing follows.
    Ended,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScreenInput {
    Key(KeyPress),
    /// The line so far, which the server has to echo. `None` if the client echoes it.
    Echo(Option<String>),
    Resize(WindowSize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPress {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    /// On an empty line.
    Enter,
    /// Ctrl-L.
    Redraw,
}

impl Input {
    /// What the text of a WebSocket message is. It may end as a line does.
    pub fn of_message(text: &str) -> Input {
        let text = text.trim_end_matches(['\r', '\n']);
        if text.contains(['\r', '\n']) {
            return Input::SeveralLines;
        }
        let mut line = text.replace('\t', " ");
        line.retain(|c| !c.is_control());
        if line.len() <= MAX_LINE {
            return Input::Line(line);
        }
        Input::TooLong(
            line.char_indices().take_while(|it| it.0 < MAX_LINE).map(|it| it.1).collect(),
        )
    }
}
