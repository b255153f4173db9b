//! What a session asks of whoever holds it.

use crate::{
    game::AnyGame,
    protocol::{AccountCommand, Action, Goodbye, Refusal, Route, Settings},
};

/// The result of a line: a request, nothing more to do, or a refusal to show.
pub(super) type Handled = Result<Option<Request>, Refusal>;

/// What a player cannot settle alone.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    /// Only a player with a seat asks this, except that a spectator may chat.
    Play(Action),
    Go(Route),
    /// The player leaves the public queue. Unlike [`Route::Menu`], this does not print the menu.
    LeaveQueue,
    Lookup(Lookup),
    Account(AccountCommand),
    Refresh(Refresh),
    /// The session's [`Status`] has changed.
    StatusChanged,
    /// The player must be closed, and not asked for another request.
    Leave(Goodbye),
}

/// A request for what only the server knows, which changes nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    /// With this page of the player's own games.
    Games(usize),
    Info,
    /// The moves of this game, with a link, which needs the server's address.
    Moves(AnyGame),
}

/// What keeps a connection and its account in step, with no line from the player.
#[derive(Debug, PartialEq, Eq)]
pub enum Refresh {
    /// The session's [`AccountStatus`] has changed.
    Status,
    News,
    /// A screen's menu is due for the account's games and who is on.
    Menu,
}

/// What an account has to know about one of its connections.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AccountStatus {
    pub settings: Settings,
    pub is_playing: bool,
}

/// What the holder has to know about a player, although no line of theirs says it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    /// The player has delayed first moves for too long, without sending a line.
    pub is_away: bool,
    pub awaits_hint: bool,
    /// The player is slow to read their output.
    pub is_behind: bool,
}
