//! What a player can ask for.

use std::sync::Arc;

use super::{
    account_commands::{AccountCommand, Proposal, WhichGame},
    given_game::GivenGame,
    options::ComputerGame,
    query::Peek,
};
use crate::{
    game::{AnyGame, Board, Cell, Move, Variant, ultimate},
    protocol::{ChatText, GameNumber, Key, Refusal, RoomName, Style, WindowSize},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help(Topic),
    Quit,
    Cancel,
    /// The whole game, or one small board of ultimate.
    Board(Option<Cell>),
    /// Of the given game, or else of the player's own.
    Moves(Option<AnyGame>),
    Time,
    Style(Style),
    /// `style screen`, with the window's size for a client that does not report it.
    Screen(Option<WindowSize>),
    /// `next` or `prev`.
    Step {
        is_forward: bool,
    },
    Color(bool),
    Bell(bool),
    Variant(Variant),
    Analyze(Board),
    AnalyzeUltimate(Arc<ultimate::Game>),
    Hint,
    /// Of the given game or else the last, and of one turn or else of all. A game that cannot be
    /// read is still a command, since more lines of its record may follow.
    Review {
        game: Option<Result<GivenGame, Refusal>>,
        turn: Option<u8>,
    },
    /// From before this turn, or else before the first mistake.
    Retry(Option<u8>),
    Mute,
    /// With this page of the player's own games.
    Games(usize),
    Account(AccountCommand),
    /// Asks whether to delete the player's account.
    Unregister,
    Play(Action),
    Go(Route),
    /// `play`, with a variant to choose first.
    PlayVariant(Variant),
}

/// What a player wants help with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The commands that are of use just now.
    Now,
    All,
    /// The command that this is the word for.
    Command(&'static str),
}

/// What a player does at a table. It goes from the parser to the table as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    Undo,
    Resign,
    Claim,
    Rematch,
    DeclineRematch,
    Say(ChatText),
    Choose(Variant),
}

/// Where a player is going. It stays the same from the parser, through the lobby, to a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Menu,
    Queue,
    Computer(ComputerGame),
    /// To a new invitation, whose name the server makes up.
    Invite,
    /// To a new invitation with options, or to a challenge.
    Propose(Box<Proposal>),
    Join(RoomName),
    /// To the seat that this is the key to. The key of an account logs in, at the menu.
    Return(Key),
    /// To one of the account's games, or else to the one that has waited longest.
    Resume(Option<WhichGame>),
    /// To the menu, as a guest.
    LogOut,
    WatchRoom(RoomName),
    /// To the public game with this number, or else to the newest.
    WatchGame(Option<GameNumber>),
    /// To be shown a room once, and come back to the menu.
    Peek(Peek),
}
