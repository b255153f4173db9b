//! What the lobby and the matches send each other.
//!
//! The channels are unbounded, so that neither ever waits for the other. They are bounded all the
//! same: nearly every message carries a player, and a player is in one place at a time.

use tokio::{
    sync::{broadcast, mpsc},
    time::Instant,
};
use tokio_stream::wrappers::BroadcastStream;

use super::{directory::Directory, room_names};
use crate::{
    game::Level,
    net::Player,
    protocol::{Destination, Event, Notice, Refusal, RoomName, Venue},
};

pub type TableId = u64;

pub enum LobbyMail {
    Enter(Box<Player>, Route),
    /// A match is over. Its players come with the news, so they never find their room still taken.
    TableClosed(TableId, Vec<(Box<Player>, Route)>),
    Stop {
        deadline: Instant,
    },
}

pub enum TableMail {
    /// Someone has come to watch, or, if they know the room's name, to take a held seat.
    Visit {
        player: Box<Player>,
        room: Option<RoomName>,
    },
    Stop {
        deadline: Instant,
    },
}

/// Where the lobby is to put a player.
pub enum Route {
    Nowhere,
    Meet(Venue),
    /// Back from a cancelled game, ahead of whoever has come since.
    Return(Venue),
    Computer(Level),
    /// To a table, to ask for its feed.
    Visit(TableId),
    Watch(Feed),
}

/// A spectator's line to a table.
pub struct Feed {
    pub events: BroadcastStream<Event>,
    /// For chat among the spectators. It is weak, so that the feed ends with the table.
    pub gallery: broadcast::WeakSender<Event>,
}

impl Route {
    /// Settles what `destination` leaves open. It can fail, so it comes before leaving anything.
    pub fn to(
        destination: Destination,
        directory: &Directory,
        own_table: Option<TableId>,
    ) -> Result<Route, Refusal> {
        Ok(match destination {
            Destination::Queue => Route::Meet(Venue::Public),
            Destination::Room(Some(room)) => Route::Meet(Venue::Room(room)),
            Destination::Room(None) => Route::Meet(Venue::Room(room_names::make_up()?)),
            Destination::Computer(level) => Route::Computer(level),
            Destination::Watch(number) => Route::Visit(directory.find(number, own_table)?),
        })
    }

    /// The route of a visitor who found the table closed.
    pub fn after_closed_table(player: &mut Player, room: Option<RoomName>) -> Route {
        match room {
            Some(room) => Route::Meet(Venue::Room(room)),
            None => {
                player.session.tell(Notice::PlayersLeft);
                Route::Nowhere
            }
        }
    }
}

/// Sending fails only if the lobby has died, and then the server is going down with it.
#[derive(Clone)]
pub struct LobbyMailbox(pub mpsc::UnboundedSender<LobbyMail>);

/// A mailbox that does not keep the lobby running.
pub struct WeakLobbyMailbox(mpsc::WeakUnboundedSender<LobbyMail>);

impl LobbyMailbox {
    pub fn send(&self, mail: LobbyMail) {
        let _ = self.0.send(mail);
    }

    pub fn into_weak(self) -> WeakLobbyMailbox {
        WeakLobbyMailbox(self.0.downgrade())
    }
}

impl WeakLobbyMailbox {
    pub fn send(&self, mail: LobbyMail) {
        if let Some(sender) = self.0.upgrade() {
            LobbyMailbox(sender).send(mail);
        }
    }
}
