//! What the lobby and the tables are sent.
//!
//! The channels are unbounded, so that no task ever waits for another. They stay short all the
//! same. Most messages carry a player, who is in one place at a time. The others are caused by a
//! player's line, and the lobby reads them faster than the read budget lets lines in.

use std::sync::Arc;

use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use super::{
    directory::RoomId,
    room::{Restored, Room},
    secrets::IssuedKey,
    store::Store,
    sweep::{Batch, Cursor},
};
use crate::{
    game::Variant,
    net::{ClientAddress, Player},
    protocol::{Key, Name, RoomName, Route, Snapshot},
    session::Update,
};

pub enum LobbyMail {
    /// A player who goes on by this route, or with none stays at the menu.
    Enter(Box<Player>, Option<Route>),
    Report(Report),
}

/// What a table, the store or the server itself has to tell the lobby.
pub enum Report {
    /// A player goes back to the queue, since an opponent at this address has cancelled their game.
    Requeue {
        player: Box<Player>,
        key: Option<IssuedKey>,
        cancelled_by: Option<ClientAddress>,
    },
    /// A public game has been cancelled, through the fault of a player from `by`.
    Cancelled {
        by: ClientAddress,
        victim: ClientAddress,
    },
    /// A public game has begun or ceased to wait for a player who is away. While it waits, this has
    /// the variant that the other player would like.
    KeptWaiting(RoomId, Option<Variant>),
    /// A new spectator, who has been shown this snapshot.
    Watch(Box<Player>, AudienceId, Arc<Snapshot>),
    /// News for a room's spectators.
    Show(AudienceId, Update),
    /// A table's last report, with its room unless that was lost in a panic.
    TableClosed(RoomId, AudienceId, Option<Box<Room>>),
    /// For the table of this room, which is opened if there is none.
    AccountChange(RoomId, AccountChange),
    /// Asks for the first players in the queue, and the variant that each would like.
    WhoWaits(oneshot::Sender<Vec<(Name, Variant)>>),
    Sweep(Batch, Cursor),
    /// The store and the rooms that were read from it. If there is a store, this mail comes first.
    Restore(Store, Vec<Restored>),
    /// The store has begun or ceased to fail.
    StoreHealthChanged,
    Stop {
        deadline: Instant,
    },
}

impl From<Report> for LobbyMail {
    fn from(report: Report) -> LobbyMail {
        LobbyMail::Report(report)
    }
}

/// What spectators follow. A name outlasts its rooms, so its spectators see the next one too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum AudienceId {
    Room(RoomId),
    Name(RoomName),
}

/// A change that an account makes to a room from outside it.
pub enum AccountChange {
    /// One of the room's accounts has been deleted, or has declined its challenge.
    Left,
    /// The host has renamed one of the room's accounts.
    Renamed,
    /// The seat of this key is to become that of the account with this name.
    Adopt(Key, Name),
}

pub enum TableMail {
    /// A player has come by this route. If the table has closed meanwhile, they go back to the
    /// lobby.
    Visit(Box<Player>, Route),
    AccountChange(Box<AccountChange>),
    /// The answer to [`Report::KeptWaiting`], once someone else would like a game.
    CancelIfAway,
    Sweep(Batch),
    /// The store has begun or ceased to fail.
    StoreHealthChanged,
    Stop {
        deadline: Instant,
    },
}

impl TableMail {
    /// What goes back to the lobby, if the table of `room` has closed before it could read this.
    pub fn returned(self, room: RoomId) -> Option<LobbyMail> {
        match self {
            TableMail::Visit(player, route) => Some(LobbyMail::Enter(player, Some(route))),
            TableMail::AccountChange(change) => Some(Report::AccountChange(room, *change).into()),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct LobbyMailbox(mpsc::UnboundedSender<LobbyMail>);

impl LobbyMailbox {
    pub fn new() -> (LobbyMailbox, mpsc::UnboundedReceiver<LobbyMail>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (LobbyMailbox(sender), receiver)
    }

    pub fn send(&self, mail: impl Into<LobbyMail>) {
        // This fails only if the lobby has ended, and then the server is ending with it.
        let _ = self.0.send(mail.into());
    }
}

/// Tokio's channel sets aside room for 32 messages, which would add half to a game's memory.
pub type TableMailbox = futures::channel::mpsc::UnboundedSender<TableMail>;
