//! Why a line changed nothing.

use std::time::Duration;

use super::{GameNumber, Typo};
use crate::game::{BoardError, Cell, Illegal, Move, ParseError, Variant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Move(MoveError),
    NotYourTurn,
    /// A tagged move is for another position, or is not the sender's to make.
    Stale,
    /// Holds one of our own command words, never free text.
    TakesNoArgument(&'static str),
    NoSuchTopic,
    BadStyle,
    OnlyJson,
    LineEndInside,
    BadColor,
    BadBell,
    BadSize,
    NoScreen,
    BadVariant,
    BadComputerGame,
    BadOptions,
    BadClock,
    BadOpening {
        variant: Variant,
        number: u8,
        error: OpeningError,
    },
    BadRecord(RecordError),
    NoMoves,
    BadRetry,
    /// The game has only this many moves.
    NoSuchTurn(Variant, u8),
    BadGameNumber,
    BadName,
    /// A name may not have this character.
    BadCharacter(char),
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
    /// A move has come with no turn to play it in.
    NotKept {
        /// The player has given a game to review, so this may be a further line of its record.
        follows_a_record: bool,
    },
    /// A line that is neither a command nor a move has come with no turn to count it for.
    Typo {
        typo: Typo,
        may_chat: bool,
        may_rematch: bool,
    },
    NoGame,
    NoRunningGame,
    NotPlaying,
    NothingToClaim,
    ClaimTooEarly(Duration),
    GameRunning,
    GameUnderWay,
    GameOver,
    NoOpponent,
    /// No rematch can start now. The offer stands, in case the opponent comes back.
    OpponentAbsent,
    AlreadyOffered,
    Declined,
    AlreadyInRoom,
    NoKey,
    WrongKey,
    OwnSeat,
    BadPeek,
    NotAtMenu,
    NoHint,
    NoAdvice,
    CoachIsOff,
    NoUndo,
    NothingToUndo,
    NoFinishedGame,
    NoMistake,
    StillThinking,
    EndedMeanwhile,
    MovedMeanwhile,
    NothingToWatch,
    OnlyOtherVariants,
    NoSuchGame(GameNumber),
    /// A program gets no seat in a game of ultimate unless it has chosen that.
    NotChosen,
    OwnGame,
    Stopping,
    Account(AccountRefusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccountRefusal {
    NotLoggedIn,
    LoggedIn,
    /// The server is for members only, and the player is a guest.
    MembersOnly,
    /// A guest of such a server has sent a key that is no account's. It may be a seat's.
    NoAccountsKey,
    Banned,
    /// Holds the command that needs a name.
    NoName(&'static str),
    NoKey,
    NameTaken,
    /// The name is like those that the server gives to guests.
    GuestsName,
    SeatIsRegistered,
    /// Chat or a name has a key in it.
    ShowsAKey,
    TooManyAccounts,
    TooManyToday,
    TooManyFromAddress,
    NoSuchAccount,
    OwnAccount,
    AlreadyChallenged,
    TooManyChallenges,
    Blocked,
    TooManyBlocked,
    NothingToResume,
    NothingToDecline,
    NothingToAdopt,
    /// The list has only this many pages.
    NoSuchPage(usize),
    HistoryUnreadable,
}

impl From<AccountRefusal> for Refusal {
    fn from(refusal: AccountRefusal) -> Refusal {
        Refusal::Account(refusal)
    }
}

/// What the game's own text can say of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    NotAMove,
    OutOfRange,
    Taken,
    Board(BoardError),
}

/// What is wrong with one of the moves after `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningError {
    NotAPosition,
    NotARowAndColumn,
    NotABoardAndCell,
    Taken(Move),
    /// The move before has named this board.
    WrongBoard(Move, Cell),
    ClosedBoard(Cell),
    AfterTheEnd,
    EndsTheGame(Move),
}

/// What is wrong with the record of a game as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordError {
    FitsBothVariants,
    /// The moves do not give the result that is written behind them. This holds the form in which
    /// they would, if there is one.
    WrongResult(Option<Form>),
    /// The moves are marked with X and O, but not each with that of the side on turn.
    WrongMarks,
    LooksLike(Form),
}

/// What people paste in place of moves that we can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    CountedFromZero,
    /// Rows and columns of all 81 cells.
    WholeGrid,
    Indexes,
    Letters,
    Position,
    FileName,
    OtherLink,
    Utf16,
}

impl From<Illegal> for Refusal {
    fn from(illegal: Illegal) -> Refusal {
        match illegal {
            Illegal::Board(error) => Refusal::Move(MoveError::Board(error)),
            Illegal::Taken => Refusal::Move(MoveError::Taken),
            Illegal::GameOver => Refusal::GameOver,
        }
    }
}
