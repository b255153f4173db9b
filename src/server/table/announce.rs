//! Who is told what when something changes at a table.

use tokio::{sync::broadcast, time::Instant};

use super::{Seat, Table};
use crate::{
    game::Mark,
    net::Player,
    protocol::{Ending, Event, Notice, Venue},
    server::{messages::Feed, record, rules::Change},
};

/// A spectator who falls further behind than this skips the oldest events.
const FEED_LENGTH: usize = 64;

impl Table {
    pub(super) fn announce(&mut self, change: Change) {
        match change {
            Change::Moved => self.tell_all(Event::Moved(self.view())),
            Change::Hurry(left) => {
                self.seats[self.rules.game().next_mark()].send(Notice::Hurry(left))
            }
            Change::SeatHeld(mark, grace) => {
                let name = self.seats[mark].name();
                self.tell_others(mark, Notice::SeatHeld { mark, name, grace }.into());
            }
            Change::Ended(ending) => self.announce_end(ending),
            Change::RematchOffered(mark) => {
                if let Some(player) = self.seats[mark].player() {
                    player.session.await_rematch();
                }
                let from = self.seats[mark].name();
                self.seats[mark.other()].send(Event::RematchOffer { from });
            }
            Change::Rematch => {
                self.seats.swap();
                self.is_rematch = true;
                self.tell_all(self.score().into());
                self.announce_start();
            }
        }
    }

    pub(super) fn announce_start(&mut self) {
        self.number = self.context.metrics.game_started();
        self.began = Instant::now();
        self.list();
        for mark in Mark::BOTH {
            let view = self.view();
            self.seats[mark].send(Event::Start { view, you: Some(mark) });
        }
        self.tell_gallery(Event::Start { view: self.view(), you: None });
    }

    fn announce_end(&mut self, ending: Ending) {
        self.record_end(ending);
        self.tell_all(Event::End(self.view(), ending));
        if self.is_rematch && ending.outcome().is_some() {
            self.tell_all(self.score().into());
        }
        if self.context.config.once || self.rules.is_stopping() {
            return;
        }
        if let Some(winner) = ending.winner().filter(|_| !ending.has_leaver()) {
            self.seats[winner.other()].send(Notice::OfferReview);
        }
        if !self.must_close() {
            for mark in Mark::BOTH {
                self.seats[mark].send(Notice::OfferRematch);
            }
        }
    }

    pub(super) fn record_end(&self, ending: Ending) {
        self.context.directory.unlist(self.number);
        self.context.metrics.game_ended(ending);
        record::log_game(&self.view(), ending, self.began.elapsed());
    }

    pub(super) fn announce_return(&mut self, mark: Mark, player: Box<Player>) {
        self.seats[mark] = Seat::Person(player);
        let (view, name) = (self.view(), self.seats[mark].name());
        self.tell_others(mark, Event::Renamed(view.clone()));
        self.tell_others(mark, Notice::SeatRetaken { mark, name }.into());
        if self.is_rematch {
            let score = self.score();
            self.seats[mark].send(score);
        }
        self.seats[mark].send(Event::Start { view, you: Some(mark) });
    }

    pub(super) fn announce_names(&mut self) {
        if self.rules.ending().is_none() {
            self.list();
            self.tell_all(Event::Renamed(self.view()));
        }
    }

    /// Shows `spectator` the game as it stands, and returns a feed of all that follows.
    pub(super) fn open_feed(&mut self, spectator: &mut Player) -> Feed {
        match self.rules.ending() {
            None => spectator.session.tell(Event::Start { view: self.view(), you: None }),
            Some(_) => spectator.session.tell(Notice::BetweenGames),
        }
        let gallery = self.gallery.get_or_insert_with(|| broadcast::Sender::new(FEED_LENGTH));
        Feed { events: gallery.subscribe().into(), gallery: gallery.downgrade() }
    }

    fn list(&self) {
        if self.venue == Some(Venue::Public) {
            self.context.directory.list(&self.view(), self.id);
        }
    }

    fn score(&self) -> Notice {
        Notice::Score { names: self.names(), score: self.rules.score() }
    }

    pub(super) fn tell_all(&mut self, event: Event) {
        self.seats.x.send(event.clone());
        self.tell_others(Mark::X, event);
    }

    /// Tells everyone but `mark`.
    fn tell_others(&mut self, mark: Mark, event: Event) {
        if self.gallery.is_some() {
            self.tell_gallery(event.clone());
        }
        self.seats[mark.other()].send(event);
    }

    pub(super) fn tell_gallery(&mut self, event: Event) {
        if self.gallery.as_ref().is_some_and(|gallery| gallery.send(event).is_err()) {
            // The last spectator has left.
            self.gallery = None;
        }
    }
}
