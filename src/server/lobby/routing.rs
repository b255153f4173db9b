//! Giving guests what they came for: an opponent, the computer, or a table to watch.

use super::{Lobby, State, matchmaking::Candidate};
use crate::{
    game::{ByMark, Level},
    protocol::{Event, Goodbye, Notice, PlayerId, Venue},
    server::{
        directory::TableId,
        mail::{LobbyMail, Purpose, TableMail},
        table::{Kind, Seat, Table},
    },
};

impl Lobby {
    /// A guest stops waiting or watching, for a new purpose.
    pub(super) fn move_on(&mut self, id: PlayerId, purpose: Purpose) {
        let Some(guest) = self.guests.get_mut(id) else { return };
        guest.feed = None;
        guest.player.session.rest();
        self.matchmaking.leave(id);
        self.route(id, purpose);
    }

    pub(super) fn route(&mut self, id: PlayerId, purpose: Purpose) {
        match purpose {
            Purpose::Watch(feed) => {
                if let Some(guest) = self.guests.get_mut(id) {
                    guest.feed = Some(feed);
                }
            }
            Purpose::Visit(table) if self.tables.contains_key(&table) => {
                self.visit(id, table, purpose)
            }
            Purpose::Visit(_) => {
                self.tell(id, Notice::PlayersLeft);
                self.route(id, Purpose::Rest);
            }
            _ if self.state == State::Stopping => self.dismiss(id, Goodbye::Stopping),
            Purpose::Rest => {}
            Purpose::Meet(venue) => self.meet(Candidate { id, is_rejoining: false }, venue),
            Purpose::Rejoin(venue) => self.meet(Candidate { id, is_rejoining: true }, venue),
            Purpose::PlayComputer(level) => self.play_computer(id, level),
        }
    }

    fn meet(&mut self, newcomer: Candidate, venue: Venue) {
        let id = newcomer.id;
        if let Some(table) = self.matchmaking.table_at(&venue) {
            return self.visit(id, table, Purpose::Meet(venue));
        }
        // Nobody is paired with a connection that is known to be lost.
        if self.dismiss_if_lost(id) {
            return;
        }
        if let Some(waiter) = self.matchmaking.waiter_at(&venue) {
            self.isolate(waiter, |lobby, waiter| _ = lobby.dismiss_if_lost(waiter));
        }
        match self.matchmaking.arrive(newcomer, &venue) {
            Some(pair) => self.pair(pair, venue),
            None => self.announce_wait(newcomer, venue),
        }
    }

    fn dismiss_if_lost(&mut self, id: PlayerId) -> bool {
        let is_lost = self.guests.get_mut(id).is_none_or(|guest| guest.player.check_lost());
        if is_lost {
            self.dismiss(id, Goodbye::InputEnded);
        }
        is_lost
    }

    fn announce_wait(&mut self, waiter: Candidate, venue: Venue) {
        self.tell(waiter.id, Event::Waiting(venue.clone()));
        if let (Venue::Room(room), false) = (venue, waiter.is_rejoining) {
            let menu_port = self.context.config.menu_port;
            self.tell(waiter.id, Notice::NewRoom { room, menu_port });
        }
    }

    fn pair(&mut self, pair: ByMark<PlayerId>, venue: Venue) {
        if let (Some(x), Some(o)) = (self.take(pair.x), self.take(pair.o)) {
            let table =
                self.open_table(Kind::People(venue.clone()), Seat::Person(x), Seat::Person(o));
            self.matchmaking.table_opened(table, &venue);
        }
    }

    fn play_computer(&mut self, id: PlayerId, level: Level) {
        if let Some(player) = self.take(id) {
            let computer = Seat::Computer(level, self.rng.fork());
            self.open_table(Kind::Computer, Seat::Person(player), computer);
        }
    }

    fn open_table(&mut self, kind: Kind, x: Seat, o: Seat) -> TableId {
        self.tables_opened += 1;
        let id = self.tables_opened;
        let table = Table::spawn(id, kind, ByMark { x, o }, self.mailbox.clone(), &self.context);
        self.tables.insert(id, table);
        id
    }

    /// Sends a guest to a table, which seats them or hands them back with its feed.
    fn visit(&mut self, id: PlayerId, table: TableId, purpose: Purpose) {
        if let (Some(player), Some(mailbox)) = (self.take(id), self.tables.get(&table))
            && let Err(undelivered) = mailbox.unbounded_send(TableMail::Visit(player, purpose))
            && let TableMail::Visit(player, purpose) = undelivered.into_inner()
        {
            // The table has just closed. They come in again, behind the news of that.
            self.mailbox.send(LobbyMail::Enter(player, purpose));
        }
    }
}
