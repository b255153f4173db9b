//! Putting players where they asked to be: pairing, rooms, the computer and the gallery.

use super::{Guest, Lobby, OpenTable, Place};
use crate::{
    game::ByMark,
    net::Player,
    protocol::{Event, Goodbye, Notice, RoomName, Venue},
    server::{
        messages::{LobbyMailbox, Route, TableId, TableMail},
        table::{Seat, Table},
    },
};

impl Lobby {
    pub(super) fn route(&mut self, player: Box<Player>, route: Route) {
        match (route, self.own_mailbox.clone()) {
            (Route::Visit(table), _) => self.visit(player, table, None),
            (Route::Watch(feed), _) => self.settle(player, Place::Watching(feed)),
            (_, None) => self.context.dismiss(player, Goodbye::Stopping),
            (Route::Nowhere, _) => self.settle(player, Place::Resting),
            (Route::Meet(venue), Some(lobby)) => self.meet(player, venue, false, lobby),
            (Route::Return(venue), Some(lobby)) => self.meet(player, venue, true, lobby),
            (Route::Computer(level), Some(lobby)) => {
                let seats = ByMark { x: Seat::Person(player), o: Seat::Computer(level) };
                self.open_table(None, seats, lobby);
            }
        }
    }

    fn settle(&mut self, player: Box<Player>, place: Place) {
        self.guests.insert(player.session.id(), Guest { player, place });
    }

    /// Pairs `player` with whoever waits at `venue`, or leaves them waiting there.
    fn meet(
        &mut self,
        mut player: Box<Player>,
        venue: Venue,
        has_returned: bool,
        lobby: LobbyMailbox,
    ) {
        if let Venue::Room(room) = &venue
            && let Some(&table) = self.rooms_in_play.get(room)
        {
            return self.visit(player, table, Some(room.clone()));
        }
        if player.check_lost() {
            return self.context.dismiss(player, Goodbye::InputEnded);
        }
        let Some((waiter, waiter_has_returned)) = self.take_waiter(&venue) else {
            player.session.tell(Event::Waiting(venue.clone()));
            if let (Venue::Room(room), false) = (&venue, has_returned) {
                let menu_port = self.context.config.menu_port;
                player.session.tell(Notice::NewRoom { room: room.clone(), menu_port });
            }
            self.waiting.insert(venue.clone(), player.session.id());
            return self.settle(player, Place::Waiting { venue, has_returned });
        };
        // Whoever came first is X, and a cancelled game costs nobody their place.
        let came_first =
            has_returned && (!waiter_has_returned || player.session.id() < waiter.session.id());
        let (x, o) = if came_first { (player, waiter) } else { (waiter, player) };
        self.open_table(Some(venue), ByMark { x: Seat::Person(x), o: Seat::Person(o) }, lobby);
    }

    /// Whoever waits at `venue`, unless they turn out to be lost, and whether they had returned.
    fn take_waiter(&mut self, venue: &Venue) -> Option<(Box<Player>, bool)> {
        let Guest { mut player, place } = self.guests.remove(self.waiting.remove(venue)?)?;
        if player.check_lost() {
            self.context.dismiss(player, Goodbye::InputEnded);
            return None;
        }
        Some((player, matches!(place, Place::Waiting { has_returned: true, .. })))
    }

    fn open_table(&mut self, venue: Option<Venue>, seats: ByMark<Seat>, lobby: LobbyMailbox) {
        self.tables_opened += 1;
        let id = self.tables_opened;
        let room = match &venue {
            Some(Venue::Room(room)) => Some(room.clone()),
            _ => None,
        };
        self.rooms_in_play.extend(room.clone().map(|room| (room, id)));
        let mailbox = Table::spawn(id, venue, seats, lobby, &self.context);
        self.tables.insert(id, OpenTable { mailbox, room });
    }

    /// Sends `player` to a table, which seats them or hands them back with its feed.
    fn visit(&mut self, player: Box<Player>, table: TableId, room: Option<RoomName>) {
        let visit = TableMail::Visit { player, room };
        let undelivered = match self.tables.get(&table) {
            Some(open) => open.mailbox.unbounded_send(visit).map_err(|error| error.into_inner()),
            None => Err(visit),
        };
        if let Err(TableMail::Visit { mut player, room }) = undelivered {
            // The table has closed, though the news of it may still be in the mail.
            self.forget_table(table);
            let route = Route::after_closed_table(&mut player, room);
            self.route(player, route);
        }
    }

    pub(super) fn forget_table(&mut self, id: TableId) {
        if let Some(OpenTable { room: Some(room), .. }) = self.tables.remove(&id) {
            self.rooms_in_play.remove(&room);
        }
    }
}
