//! What the lobby and the tables are sent.
//!
//! The channels are unbounded, so that no task ever waits for another. They are bounded all the
//! same: nearly every message carries a player, and a player is in one place at a time. The rest
//! come of a player's line, and the lobby reads them faster than the read budget lets lines in.

use tokio::{sync::mpsc, time::Instant};

use super::{
    context::Context,
    directory::RoomId,
    room::{Restored, Room},
    secrets::IssuedKey,
    store::Store,
};
use crate::{
    game::Variant,
    net::{ClientAddress, Player},
    protocol::{Challenge, Destination, Event, Key, Peek, Refusal, RoomName, Snapshot},
};

pub enum LobbyMail {
    Enter(Box<Player>, LobbyAction),
    /// News for a room's spectators.
    Show(AudienceId, Event),
    /// A public game has begun or ceased to wait for a player who is away.
    KeptWaiting(RoomId, Option<KeptWaiting>),
    /// A public game has been cancelled, through the fault of a player from `by`.
    Spoiled {
        by: ClientAddress,
        victim: ClientAddress,
    },
    /// A table's last mail, with its room unless that was lost in a panic.
    TableClosed(RoomId, AudienceId, Option<Box<Room>>),
    /// The store and the rooms that were read from it. If there is a store, this mail comes first.
    Restore(Store, Vec<Restored>),
    /// The store has begun or ceased to fail.
    StoreHealthChanged,
    Stop {
        deadline: Instant,
    },
}

/// The player whose public game waits for an opponent who is away.
#[derive(Clone, Copy, PartialEq)]
pub struct KeptWaiting {
    pub address: ClientAddress,
    /// What they would like to play next.
    pub variant: Variant,
}

/// What spectators follow. A name outlasts its rooms, so its spectators see the next one too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum AudienceId {
    Room(RoomId),
    Name(RoomName),
}

pub enum TableMail {
    /// Someone has come to look, or to take a seat. If the table has closed meanwhile, they
    /// go back to the lobby.
    Visit(Box<Player>, Visit),
    /// The answer to [`LobbyMail::KeptWaiting`], once someone else would like a game.
    CancelIfAway,
    /// The store has begun or ceased to fail.
    StoreHealthChanged,
    Stop {
        deadline: Instant,
    },
}

/// What the lobby is to do with a player who enters it.
pub enum LobbyAction {
    /// Nothing, until they ask.
    None,
    ShowMenu,
    Queue,
    /// Put them back at the head of the queue, after an opponent at this address has cancelled.
    Requeue(Option<ClientAddress>, Option<IssuedKey>),
    PlayComputer(Challenge),
    Visit(Visit),
    /// Add them to a room's audience. A visit has shown them the room like this.
    Watch(AudienceId, Box<Snapshot>),
}

/// Which room a player comes to, and what for.
pub enum Visit {
    /// To open an invitation, under a name that is made up for it.
    Invite,
    Join(RoomName),
    Return(Key),
    WatchRoom(RoomName),
    WatchGame(RoomId),
    /// To be shown the room once, and go back to the lobby.
    Peek(Peek),
}

impl LobbyAction {
    /// Looks `destination` up. That can fail, so it is done before the player leaves anything.
    pub fn for_destination(
        destination: Destination,
        player: &Player,
        Context { directory, keys, .. }: &Context,
        own_room: Option<RoomId>,
    ) -> Result<LobbyAction, Refusal> {
        Ok(LobbyAction::Visit(match destination {
            Destination::Menu => return Ok(LobbyAction::ShowMenu),
            Destination::Queue => return Ok(LobbyAction::Queue),
            Destination::Computer(challenge) => return Ok(LobbyAction::PlayComputer(challenge)),
            Destination::Room(name) => name.map_or(Visit::Invite, Visit::Join),
            Destination::Seat(key) => keys.find(key).map(|_| Visit::Return(key))?,
            Destination::WatchRoom(name) => Visit::WatchRoom(name),
            Destination::WatchGame(Some(game)) => Visit::WatchGame(directory.find(game, own_room)?),
            Destination::WatchGame(None) => {
                Visit::WatchGame(directory.find_any(player.session.profile().variant(), own_room)?)
            }
        }))
    }
}

#[derive(Clone)]
pub struct LobbyMailbox(pub mpsc::UnboundedSender<LobbyMail>);

impl LobbyMailbox {
    pub fn send(&self, mail: LobbyMail) {
        // This fails only if the lobby has ended, and then the server is ending with it.
        let _ = self.0.send(mail);
    }
}

/// Tokio's channel sets aside room for 32 messages, which would add half to a game's memory.
pub type TableMailbox = futures::channel::mpsc::UnboundedSender<TableMail>;
