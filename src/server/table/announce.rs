//! Who is told what when something changes at a table.

use tokio::time::Instant;
use tracing::debug;

use super::{
    Table,
    rules::{AfterGame, Change},
};
use crate::{
    game::{ByMark, Mark},
    protocol::{Ending, Event, Name, Notice, RoomName, Seated, View},
    server::mail::LobbyMail,
};

impl Table {
    pub(super) fn announce(&mut self, change: Change) {
        match change {
            Change::Moved => self.tell_all(Event::Moved(self.view())),
            Change::Hurry(left) => {
                self.seats[self.rules.game().next_mark()].tell(Notice::Hurry(left))
            }
            Change::SeatHeld(mark, _) if self.rules.running_game().is_none() => {
                self.announce_departure(mark);
            }
            Change::SeatHeld(mark, grace) => {
                let name = self.seats[mark].name();
                self.tell_others(mark, Notice::SeatHeld { mark, name, grace }.into());
                self.offer_spectators(Notice::OfferHeldSeat);
            }
            Change::Ended(ending) => self.announce_end(ending),
            Change::RematchOffered(mark) => self.announce_offer(mark),
            Change::Rematch => {
                self.seats.swap();
                self.claims.swap_marks();
                self.announce_score();
                self.announce_start();
            }
        }
    }

    pub(super) fn announce_start(&mut self) {
        (self.number, self.began) = (self.context.next_game_number(), Instant::now());
        self.context.metrics.game_started();
        debug!(game = self.number, "game started");
        self.list();
        self.has_proposed = false;
        self.propose_ultimate();
        for mark in Mark::BOTH {
            let (view, key) = (self.view(), self.claims.key_of(mark));
            self.seats[mark].tell(Event::Start { view, you: Some(mark), key });
        }
        self.tell_spectators(|| Event::start_watching(self.view()));
    }

    fn announce_end(&mut self, ending: Ending) {
        let view = self.view();
        self.record_end(&view, ending);
        self.tell_all(Event::End(view, ending));
        if self.rules.is_rematch() && ending.outcome().is_some() {
            self.announce_score();
        }
        let after_game = self.rules.after_game();
        if let (None | Some(AfterGame::OpponentLeft { forfeited: false }), Some(winner)) =
            (&after_game, ending.winner())
            && let Some(loser) = self.seats[winner.other()].session()
        {
            loser.offer_review();
        }
        let held = self.rules.held_seats().next();
        match (after_game, held) {
            (None, None) => self.offer_rematch(),
            (None, Some(mark)) => self.announce_departure(mark),
            (Some(_), _) => {}
        }
    }

    pub(super) fn offer_rematch(&mut self) {
        for mark in Mark::BOTH {
            self.seats[mark].tell(Notice::OfferRematch);
        }
    }

    pub(super) fn announce_offer(&mut self, asker: Mark) {
        if let Some(session) = self.seats[asker].session() {
            session.await_rematch();
        }
        self.pass_on_offer(asker);
    }

    /// `mark` has read their output again, and may have had the opponent's offer skipped.
    pub(super) fn repeat_offer(&mut self, mark: Mark) {
        if self.rules.between_games().is_some_and(|(_, asker)| asker == Some(mark.other())) {
            self.pass_on_offer(mark.other());
        }
    }

    fn pass_on_offer(&mut self, asker: Mark) {
        let from = self.seated(asker);
        self.seats[asker.other()].tell(Event::RematchOffer { from });
    }

    /// A seat is held between games. It is held only for its key, so to all others it is empty.
    pub(super) fn announce_departure(&mut self, mark: Mark) {
        let who = self.seated(mark);
        if let Some(session) = self.seats[mark.other()].session() {
            session.opponent_left(who, self.rules.kind().room());
        }
        self.offer_spectators(Notice::OfferFreeSeat);
    }

    /// Whoever watches a room came by its name, and may have wanted a seat.
    pub(super) fn offer_spectators(&self, offer: fn(RoomName) -> Notice) {
        if let Some(room) = self.rules.kind().room() {
            self.tell_spectators(|| offer(room.clone()).into());
        }
    }

    pub(super) fn record_end(&self, view: &View, ending: Ending) {
        self.context.directory.unlist(view);
        self.context.metrics.game_ended(ending);
        let guests = ByMark { x: self.seats.x.id(), o: self.seats.o.id() };
        self.context.game_log.record(view, guests, ending, self.began.elapsed());
    }

    pub(super) fn announce_names(&mut self) {
        if self.rules.running_game().is_some() {
            self.list();
            self.tell_all(Event::Renamed(self.view()));
        }
    }

    fn list(&self) {
        if self.rules.kind().is_public() {
            self.context.directory.list(&self.view(), self.id);
        }
    }

    pub(super) fn view(&self) -> View {
        View {
            number: self.number,
            game: self.rules.game().clone(),
            given: self.rules.given(),
            names: self.names(),
            may_be_cancelled: self.rules.may_be_cancelled(),
        }
    }

    fn names(&self) -> ByMark<Name> {
        ByMark { x: self.seats.x.name(), o: self.seats.o.name() }
    }

    pub(super) fn seated(&self, mark: Mark) -> Seated {
        Seated::at(mark, &self.names())
    }

    fn score(&self, you: Option<Mark>) -> Notice {
        Notice::Score { names: self.names(), score: self.rules.score(), you }
    }

    pub(super) fn tell_score(&mut self, mark: Mark) {
        let score = self.score(Some(mark));
        self.seats[mark].tell(score);
    }

    fn announce_score(&mut self) {
        Mark::BOTH.into_iter().for_each(|mark| self.tell_score(mark));
        self.tell_spectators(|| self.score(None).into());
    }

    pub(super) fn tell_all(&mut self, event: Event) {
        self.seats.x.tell(event.clone());
        self.tell_others(Mark::X, event);
    }

    /// Tells everyone but `mark`.
    pub(super) fn tell_others(&mut self, mark: Mark, event: Event) {
        self.tell_spectators(|| event.clone());
        self.seats[mark.other()].tell(event);
    }

    /// Most tables have none, and need not make the event.
    pub(super) fn tell_spectators(&self, event: impl FnOnce() -> Event) {
        if self.is_watched {
            self.lobby.send(LobbyMail::Show(self.id, Box::new(event())));
        }
    }
}
