//! One message to a player, before it is put into any style.

use super::{goodbye::Goodbye, notice::Notice};
use crate::{
    game::Level,
    protocol::{ChatLine, Ending, Key, Offer, OwnSeat, Refusal, RoomName, Snapshot},
};

/// An event holds no state of its own. Those about a room borrow its snapshot.
#[derive(Debug)]
pub enum Event<'a> {
    /// The first thing that a connection is sent.
    Opening,
    /// There is no opponent yet: in this room, or else in the public queue.
    Waiting(Option<&'a RoomName>, Option<Key>),
    /// A game begins, or this viewer joins it. A player gets the key to their seat, if it has one.
    Start(&'a Snapshot, Option<Key>),
    Moved(&'a Snapshot),
    /// A name or the clock has changed. Text shows nothing for it, since announcing a new name
    /// would be chat that `mute` does not stop.
    Updated(&'a Snapshot),
    /// The running game once more.
    Position(&'a Snapshot),
    End(&'a Snapshot, Ending),
    /// A finished game once more.
    FinalPosition(&'a Snapshot, Ending),
    /// How the game ended, for a player who has come back to their seat since.
    Recap(&'a Snapshot, Ending),
    RematchOffer(&'a Snapshot, Offer),
    Chat(&'a ChatLine),
    /// The whole room, which only `json` shows.
    Snapshot(WholeRoom<'a>),
    Notice(Notice),
    Refused(Refusal),
    Bye(Goodbye),
}

/// A snapshot, with what one viewer sees besides.
#[derive(Debug)]
pub struct WholeRoom<'a> {
    pub snapshot: &'a Snapshot,
    /// `None` for a spectator.
    pub seat: Option<OwnSeat>,
    /// The level of the computer that the player might try next.
    pub next_level: Option<Level>,
    /// Whether to include the recent chat, for a player who has just come or asked.
    pub with_chat: bool,
    /// If not, the player gets only their own lines of that chat.
    pub hears_opponent: bool,
}

impl From<Notice> for Event<'_> {
    fn from(notice: Notice) -> Self {
        Event::Notice(notice)
    }
}

impl From<Refusal> for Event<'_> {
    fn from(refusal: Refusal) -> Self {
        Event::Refused(refusal)
    }
}
