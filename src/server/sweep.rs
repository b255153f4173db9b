//! One pass over every connection, for a command of the host's.
//!
//! There is no list of all connections, since each belongs to the lobby or to a table. So a sweep
//! goes through the lobby's players and then through the tables, in batches that are too short to
//! hold up a move. Whoever changes places meanwhile passes the lobby, which checks them on entry.

use std::{
    collections::BTreeMap,
    mem,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use futures::{StreamExt, channel::mpsc};

use super::{
    directory::RoomId,
    mail::{LobbyMailbox, Report},
};
use crate::{
    lock::lock,
    net::Player,
    protocol::{GameNumber, Goodbye, Name, Phase, PlayerId},
    scheduler::next_round,
    session::{Place, Update},
};

pub struct Sweep {
    selects: Box<dyn Fn(&Client) -> bool + Send + Sync>,
    order: Option<Order>,
    found: Mutex<BTreeMap<PlayerId, Client>>,
}

/// What is done to each connection that a sweep selects.
pub enum Order {
    Tell(Update),
    Close(Goodbye),
}

/// A connection, as the host sees it.
pub struct Client {
    pub id: PlayerId,
    /// The name that other players see.
    pub name: Name,
    pub ip: IpAddr,
    pub since: SystemTime,
    pub doing: &'static str,
    pub game: Option<GameNumber>,
    pub must_log_in: bool,
}

/// Where a batch starts.
#[derive(Clone, Copy)]
pub enum Cursor {
    Players(PlayerId),
    Tables(RoomId),
}

/// A part of a sweep. It is done once the lobby and the tables have dropped their copies.
#[derive(Clone)]
pub struct Batch {
    pub sweep: Arc<Sweep>,
    next: mpsc::UnboundedSender<Cursor>,
}

impl Sweep {
    /// Returns the connections that were selected. The lobby can follow only one sweep at a time.
    pub async fn run(
        lobby: &LobbyMailbox,
        selects: impl Fn(&Client) -> bool + Send + Sync + 'static,
        order: Option<Order>,
    ) -> BTreeMap<PlayerId, Client> {
        let sweep = Arc::new(Sweep { selects: Box::new(selects), order, found: Mutex::default() });
        let mut cursor = Some(Cursor::Players(0));
        while let Some(start) = cursor {
            let (next, answer) = mpsc::unbounded();
            lobby.send(Report::Sweep(Batch { sweep: sweep.clone(), next }, start));
            cursor = answer.collect::<Vec<_>>().await.pop();
            next_round().await;
        }
        mem::take(&mut lock(&sweep.found))
    }

    /// Notes `player` if they are selected, and the first time returns what is to be done to them.
    pub fn check(&self, player: &Player) -> Option<&Order> {
        let client = Some(Client::of(player)).filter(&self.selects)?;
        let is_new = lock(&self.found).insert(client.id, client).is_none();
        self.order.as_ref().filter(|_| is_new)
    }
}

impl Batch {
    /// Sets where the next batch starts. If nobody calls this, the sweep ends.
    pub fn continue_at(&self, cursor: Cursor) {
        let _ = self.next.unbounded_send(cursor);
    }
}

impl Client {
    fn of(player: &Player) -> Client {
        let profile = &player.session.profile;
        let (mut name, mut game) = (profile.name(), None);
        let doing = match player.session.place() {
            Place::Menu if profile.must_log_in() => "login",
            Place::Menu => "menu",
            Place::Queue { .. } => "queue",
            Place::Room { now, seat } => {
                game = (now.phase != Phase::Waiting).then_some(now.number);
                // A seat's key gives a guest the seat's name.
                if let (Some(seat), None) = (seat, profile.account()) {
                    name = &now.names[seat.mark];
                }
                match now.phase {
                    _ if seat.is_none() => "watching",
                    Phase::Waiting => "waiting",
                    Phase::Playing => "playing",
                    Phase::Over(_) => "finished",
                }
            }
        };
        let (ip, since, must_log_in) =
            (player.permit.ip(), player.permit.since(), profile.must_log_in());
        Client { id: player.id(), name: name.clone(), ip, since, doing, game, must_log_in }
    }
}
