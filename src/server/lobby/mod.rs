//! The lobby task. It holds every player who is not at a table: those who wait, watch or rest.
//!
//! It never awaits a socket, and only stopping walks through all of its players.

mod crowd;
mod guest;
mod routing;

use std::{collections::HashMap, future::poll_fn, sync::Arc, task::Poll};

use tokio::{sync::mpsc, time::Instant};

use self::{
    crowd::Crowd,
    guest::{Exit, Guest, Place},
};
use super::{
    context::Context,
    messages::{LobbyMail, LobbyMailbox, TableId, TableMail},
    table::TableMailbox,
};
use crate::{
    net::Player,
    protocol::{Goodbye, PlayerId, RoomName, Venue},
};

/// How many wake-ups, and how much mail, are taken in one round. Taking turns lets neither starve
/// the other.
const BATCH: usize = 32;

pub struct Lobby {
    guests: Crowd<Guest>,
    /// Two people at one venue make a game, so the queue and each room hold at most one.
    waiting: HashMap<Venue, PlayerId>,
    tables: HashMap<TableId, OpenTable>,
    rooms_in_play: HashMap<RoomName, TableId>,
    tables_opened: TableId,
    mail: mpsc::UnboundedReceiver<LobbyMail>,
    /// For new tables to write back to. `None` once the server is stopping.
    own_mailbox: Option<LobbyMailbox>,
    context: Arc<Context>,
}

struct OpenTable {
    mailbox: TableMailbox,
    room: Option<RoomName>,
}

impl Lobby {
    pub fn new(context: Arc<Context>) -> (Lobby, LobbyMailbox) {
        let (sender, mail) = mpsc::unbounded_channel();
        let mailbox = LobbyMailbox(sender);
        let lobby = Lobby {
            guests: Crowd::new(),
            waiting: HashMap::new(),
            tables: HashMap::new(),
            rooms_in_play: HashMap::new(),
            tables_opened: 0,
            mail,
            own_mailbox: Some(mailbox.clone()),
            context,
        };
        (lobby, mailbox)
    }

    /// Runs until it has been told to stop, the doors and tables have closed, and all have left.
    pub async fn run(mut self) {
        let (mut woken, mut mail) = (Vec::new(), Vec::new());
        loop {
            let is_finished = poll_fn(|cx| {
                let has_woken = self.guests.poll_woken(cx, &mut woken, BATCH).is_ready();
                match self.mail.poll_recv_many(cx, &mut mail, BATCH) {
                    Poll::Ready(0) if self.guests.is_empty() => Poll::Ready(true),
                    Poll::Ready(1..) => Poll::Ready(false),
                    _ if has_woken => Poll::Ready(false),
                    _ => Poll::Pending,
                }
            });
            if is_finished.await {
                debug_assert!(self.waiting.is_empty() && self.tables.is_empty());
                debug_assert!(self.rooms_in_play.is_empty());
                return;
            }
            woken.drain(..).for_each(|id| self.serve(id));
            mail.drain(..).for_each(|mail| self.read_mail(mail));
        }
    }

    fn read_mail(&mut self, mail: LobbyMail) {
        match mail {
            LobbyMail::Enter(player, route) => self.route(player, route),
            LobbyMail::TableClosed(id, players) => {
                self.forget_table(id);
                players.into_iter().for_each(|(player, route)| self.route(player, route));
            }
            LobbyMail::Stop { deadline } => self.stop(deadline),
        }
    }

    fn serve(&mut self, id: PlayerId) {
        let is_stopping = self.own_mailbox.is_none();
        let context = &self.context;
        let exit = self.guests.poll(id, |guest, cx| guest.poll_exit(cx, context, is_stopping));
        if let Poll::Ready(exit) = exit
            && let Some(mut player) = self.take_guest(id)
        {
            match exit {
                Exit::To(route) => {
                    player.session.rest();
                    self.route(player, route);
                }
                Exit::Out(goodbye) => self.context.dismiss(player, goodbye),
            }
        }
    }

    fn take_guest(&mut self, id: PlayerId) -> Option<Box<Player>> {
        let guest = self.guests.remove(id)?;
        if let Place::Waiting { venue, .. } = &guest.place {
            self.waiting.remove(venue);
        }
        Some(guest.player)
    }

    fn stop(&mut self, deadline: Instant) {
        self.own_mailbox = None;
        for table in self.tables.values() {
            let _ = table.mailbox.unbounded_send(TableMail::Stop { deadline });
        }
        // Spectators hear of it from their table, and stay until it closes.
        for id in self.guests.ids_where(|guest| !matches!(guest.place, Place::Watching(_))) {
            if let Some(player) = self.take_guest(id) {
                self.context.dismiss(player, Goodbye::Stopping);
            }
        }
    }
}
