//! Why a line changed nothing.

use super::ids::GameNumber;
use crate::game::{Cell, IllegalMove, ParseError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Move(MoveError),
    NotYourTurn,
    /// Holds one of our own command words, never free text.
    TakesNoArgument(&'static str),
    NoSuchTopic,
    BadStyle,
    BadColor,
    BadChallenge,
    BadOpening {
        number: u8,
        error: OpeningError,
    },
    BadGameNumber,
    BadName,
    BadRoomName,
    NotUtf8,
    BadBoard(ParseError),
    ChatIsOff,
    NothingToSay,
    ChatTooLong,
    ChatTooFast,
    ChatTooBusy,
    NobodyToHear,
    QueueFull,
    Quitting,
    NoGame,
    NotPlaying,
    GameRunning,
    GameUnderWay,
    GameOver,
    NoOpponent,
    AlreadyOffered,
    AlreadyInRoom,
    NoKey,
    WrongKey,
    TooManyWrongKeys,
    OwnSeat,
    NoHint,
    NoFinishedGame,
    NoMistake,
    NothingToWatch,
    NoSuchGame(GameNumber),
    OwnGame,
    NoRandomness,
    Stopping,
}

/// What the game's own text can say of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    NotAMove,
    OutOfRange,
    Taken,
}

/// What is wrong with one of the moves after `bot from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningError {
    NotAPosition,
    Taken(Cell),
    EndsTheGame(Cell),
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Refusal {
        match illegal {
            IllegalMove::Taken => Refusal::Move(MoveError::Taken),
            IllegalMove::GameOver => Refusal::GameOver,
        }
    }
}
