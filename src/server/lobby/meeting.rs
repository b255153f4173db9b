//! Bringing two guests together: through the gate, to a venue, and on to a table.

use std::time::Duration;

use tokio::time::Instant;

use super::{Lobby, candidate::Candidate, gate::News};
use crate::{
    game::{ByMark, Variant},
    net::ClientAddress,
    protocol::{Goodbye, Notice, PlayerId, Venue},
    server::{
        mail::{Purpose, TableMail},
        table::{Kind, Seat},
    },
};

/// A shorter delay is not worth explaining.
const NOTICEABLE: Duration = Duration::from_secs(1);

impl Lobby {
    pub(super) fn meet(&mut self, id: PlayerId, venue: Venue, cancelled_by: Option<ClientAddress>) {
        if let Some(table) = self.matchmaking.table_at(&venue) {
            return self.visit(id, table, Purpose::Meet(venue));
        }
        let Some(player) = self.guests.get_mut(id) else { return };
        let (origin, variant, now) = (player.origin(), player.session.variant(), Instant::now());
        let newcomer = Candidate { id, origin, variant, arrived: now, cancelled_by };
        if venue != Venue::Public || !self.gate.hold(newcomer, now) {
            self.arrive(newcomer, &venue, now);
        }
        // Whoever is still here waits.
        let Some(player) = self.guests.get_mut(id) else { return };
        let is_news = player.session.wait_at(&venue);
        if let (true, Venue::Room(room), None) = (is_news, venue, cancelled_by) {
            self.tell(id, Notice::NewRoom { room, menu_port: self.context.config.menu_port });
        }
    }

    /// Others can cancel game after game, so a guest who is not reading of them gets no next one yet.
    pub(super) fn rejoin(
        &mut self,
        id: PlayerId,
        venue: Venue,
        cancelled_by: Option<ClientAddress>,
    ) {
        let Some(player) = self.guests.get_mut(id) else { return };
        if player.session.has_room() {
            self.meet(id, venue, cancelled_by);
        } else {
            player.session.wait_at(&venue);
        }
    }

    /// A guest has chosen the other variant, which has a queue of its own.
    pub(super) fn change_queues(&mut self, id: PlayerId) {
        let player = self.guests.about_to_run(id);
        if player.is_some_and(|it| it.session.waiting_at() == Some(&Venue::Public)) {
            self.move_on(id, Purpose::Meet(Venue::Public));
        }
    }

    pub(super) fn stop_waiting(&mut self, id: PlayerId) {
        self.gate.leave(id);
        self.matchmaking.leave(id);
    }

    pub(super) fn note_spoiled(&mut self, by: ClientAddress, victim: ClientAddress) {
        let now = Instant::now();
        self.gate.spoiled(by, victim, now);
        // The spoiler's next connection may be in the queue already.
        for variant in Variant::ALL {
            if let Some(waiter) = self.matchmaking.waiter_at(&Venue::Public, variant)
                && waiter.origin == by
                && self.gate.hold(waiter, now)
            {
                self.matchmaking.leave(waiter.id);
            }
        }
    }

    pub(super) fn open_gate(&mut self) {
        let now = Instant::now();
        while let Some(news) = self.gate.tick(now) {
            match news {
                News::Released(candidate) => {
                    self.isolate(candidate.id, |lobby, _| {
                        lobby.arrive(candidate, &Venue::Public, now)
                    });
                }
                News::Delayed(id, wait) if wait >= NOTICEABLE => {
                    self.isolate(id, |lobby, id| lobby.tell(id, Notice::Delayed(wait)));
                }
                News::Delayed(..) => {}
            }
        }
    }

    fn arrive(&mut self, newcomer: Candidate, venue: &Venue, now: Instant) {
        // Nobody is paired with a connection that is known to be lost.
        if self.dismiss_if_lost(newcomer.id) {
            return;
        }
        if let Some(waiter) = self.matchmaking.waiter_at(venue, newcomer.variant) {
            self.isolate(waiter.id, |lobby, waiter| _ = lobby.dismiss_if_lost(waiter));
        }
        match self.matchmaking.arrive(newcomer, venue) {
            Some(pair) => self.pair(pair, venue, now),
            None => self.make_way(),
        }
    }

    pub(super) fn make_way(&mut self) {
        for table in self.matchmaking.take_tables_in_the_way() {
            if let Some(mailbox) = self.tables.get(&table) {
                let _ = mailbox.unbounded_send(TableMail::MakeWay);
            }
        }
    }

    fn dismiss_if_lost(&mut self, id: PlayerId) -> bool {
        let is_lost = self.guests.get_mut(id).is_none_or(|player| player.check_lost());
        if is_lost {
            self.dismiss(id, Goodbye::InputEnded);
        }
        is_lost
    }

    fn pair(&mut self, pair: ByMark<PlayerId>, venue: &Venue, now: Instant) {
        if let (Some(mut x), Some(mut o)) = (self.take(pair.x), self.take(pair.o)) {
            x.session.opponent_arrived(now);
            o.session.opponent_arrived(now);
            let seats = ByMark { x: Seat::Person(x), o: Seat::Person(o) };
            let table = self.open_table(Kind::People(venue.clone()), seats);
            self.matchmaking.table_opened(table, venue);
        }
    }
}
