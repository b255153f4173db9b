//! What a player can ask for.

use std::sync::Arc;

use super::challenge::Challenge;
use crate::{
    game::{AnyGame, Board, Variant, ultimate},
    protocol::{ChatText, GameNumber, Key, Name, RoomName, Style},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help(Topic),
    Quit,
    Cancel,
    Board,
    /// Of the given game, or else of the player's own.
    Moves(Option<AnyGame>),
    Time,
    Style(Style),
    Color(bool),
    Variant(Variant),
    Analyze(Board),
    AnalyzeUltimate(Arc<ultimate::Game>),
    Hint,
    Undo,
    /// Of the given game or else the last, and of one turn or else of all.
    Review {
        game: Option<AnyGame>,
        turn: Option<u8>,
    },
    /// From before this turn, or else before the first mistake.
    Retry(Option<u8>),
    Name(Name),
    Say(ChatText),
    Mute,
    Resign,
    Claim,
    Rematch,
    Games,
    Go(Destination),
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

/// Where a player asks to go. `None` leaves the choice to the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Menu,
    Queue,
    Room(Option<RoomName>),
    Computer(Challenge),
    WatchGame(Option<GameNumber>),
    WatchRoom(RoomName),
    /// The seat that this is the key to.
    Seat(Key),
}

impl Destination {
    /// The variant, where that is part of what is asked for.
    pub fn variant(&self) -> Option<Variant> {
        let Destination::Computer(challenge) = self else { return None };
        Some(challenge.opening.variant())
    }
}
