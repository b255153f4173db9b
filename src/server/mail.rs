//! What the lobby and the tables are sent.
//!
//! The channels are unbounded, so that no task ever waits for another. They are bounded all the
//! same: nearly every message carries a player, and a player is in one place at a time. The rest
//! come of a player's line, and the lobby reads them faster than the read budget lets lines in.

use tokio::{sync::mpsc, time::Instant};

use super::{
    context::Context,
    directory::TableId,
    secrets::{IssuedKey, random_room_name},
};
use crate::{
    game::Variant,
    net::{ClientAddress, Player},
    protocol::{Challenge, Destination, Event, Passphrase, Refusal, Venue},
};

pub enum LobbyMail {
    Enter(Box<Player>, Purpose),
    /// News for a table's spectators.
    Show(TableId, Event),
    TableChanged(TableId, TableState),
    /// A public game has been cancelled, through the fault of a player from `by`.
    Spoiled {
        by: ClientAddress,
        victim: ClientAddress,
    },
    /// A table's last mail. Its players come with the news, so they never find their room taken.
    TableClosed(TableId, Vec<(Box<Player>, Purpose)>),
    Stop {
        deadline: Instant,
    },
}

/// What the lobby has to know of a table. A table starts out active.
#[derive(Clone, Copy, PartialEq)]
pub enum TableState {
    Active,
    /// A public game waits for a player who is away. The other is at this address, and would like
    /// this variant next.
    Stalled(ClientAddress, Variant),
    /// A seat is held for this address, and nobody is connected.
    Deserted(ClientAddress),
}

pub enum TableMail {
    /// Someone has come to watch, or to take a seat. If the table has closed meanwhile, they
    /// go back to the lobby with the purpose that brought them.
    Visit(Box<Player>, Purpose),
    /// The answer to [`TableState::Stalled`], once someone else would like a game.
    CancelIfAway,
    /// The answer to [`TableState::Deserted`], once there are too many such rooms.
    CloseIfDeserted,
    Stop {
        deadline: Instant,
    },
}

/// What a player comes to the lobby for.
pub enum Purpose {
    Idle,
    Meet(Venue),
    /// To wait again, where the player has been before.
    Rejoin(Place),
    PlayComputer(Challenge),
    /// To be shown a table's game.
    Visit(TableId),
    /// To follow a table's game, after a visit has shown it.
    Watch(TableId),
    /// To take the seat, or the place in a room, that this key is for.
    Return(Passphrase),
}

/// What a player keeps from one wait to the next.
pub struct Place {
    pub venue: Venue,
    /// The address of the opponent who has cancelled the player's game. That puts the player ahead
    /// of whoever has come since.
    pub cancelled_by: Option<ClientAddress>,
    pub key: Option<IssuedKey>,
}

impl From<Venue> for Place {
    fn from(venue: Venue) -> Place {
        Place { venue, cancelled_by: None, key: None }
    }
}

impl Purpose {
    /// Resolves `destination`. That can fail, so it is done before the player leaves anything.
    pub fn of(
        destination: Destination,
        player: &Player,
        context: &Context,
        own_table: Option<TableId>,
    ) -> Result<Purpose, Refusal> {
        Ok(match destination {
            Destination::Queue => Purpose::Meet(Venue::Public),
            Destination::Room(Some(room)) => Purpose::Meet(Venue::Room(room)),
            Destination::Room(None) => Purpose::Meet(Venue::Room(random_room_name()?)),
            Destination::Computer(challenge) => Purpose::PlayComputer(challenge),
            Destination::Watch(None) => Purpose::Visit(
                context.directory.find_any(player.session.profile().variant(), own_table)?,
            ),
            Destination::Watch(Some(number)) => match context.directory.find(number, own_table)? {
                (table, variant) if player.session.profile().may_watch(variant) => {
                    Purpose::Visit(table)
                }
                (_, variant) => return Err(Refusal::NotChosen(variant)),
            },
            Destination::Seat(key) => {
                context.addresses.check_key(player.address(), context.keys.find(key))?;
                Purpose::Return(key)
            }
        })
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
