//! Who is told what when something changes at a table.

use tokio::time::Instant;
use tracing::debug;

use super::{
    Table,
    rules::{AfterGame, Change},
};
use crate::{
    game::{ByMark, Mark},
    protocol::{Ending, Event, Name, Notice, Seated, View},
    server::monitoring::log_game,
};

impl Table {
    pub(super) fn announce(&mut self, change: Change) {
        match change {
            Change::Moved => self.tell_all(Event::Moved(self.view())),
            Change::Hurry(left) => {
                self.seats[self.rules.game().next_mark()].tell(Notice::Hurry(left))
            }
            Change::SeatHeld(mark, grace) => {
                let name = self.seats[mark].name();
                self.tell_others(mark, Notice::SeatHeld { mark, name, grace }.into());
            }
            Change::Ended(ending) => self.announce_end(ending),
            Change::RematchOffered(mark) => {
                if let Some(session) = self.seats[mark].session() {
                    session.await_rematch();
                }
                let from = self.seated(mark);
                self.seats[mark.other()].tell(Event::RematchOffer { from });
            }
            Change::Rematch => {
                self.seats.swap();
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
        for mark in Mark::BOTH {
            let view = self.view();
            self.seats[mark].tell(Event::Start { view, you: Some(mark) });
        }
        self.spectators.tell(&Event::Start { view: self.view(), you: None });
    }

    fn announce_end(&mut self, ending: Ending) {
        self.record_end(ending);
        self.tell_all(Event::End(self.view(), ending));
        if self.rules.is_rematch() && ending.outcome().is_some() {
            self.announce_score();
        }
        let after_game = self.rules.after_game();
        if let (None | Some(AfterGame::OpponentLeft { forfeited: false }), Some(winner)) =
            (&after_game, ending.winner())
        {
            self.seats[winner.other()].tell(Notice::OfferReview);
        }
        if after_game.is_none() {
            for mark in Mark::BOTH {
                self.seats[mark].tell(Notice::OfferRematch);
            }
        }
    }

    pub(super) fn record_end(&self, ending: Ending) {
        self.context.directory.unlist(self.number);
        self.context.metrics.game_ended(ending);
        log_game(&self.view(), ending, self.began.elapsed());
    }

    pub(super) fn announce_return(&mut self, mark: Mark) {
        let (view, name) = (self.view(), self.seats[mark].name());
        self.tell_others(mark, Event::Renamed(view.clone()));
        self.tell_others(mark, Notice::SeatRetaken { mark, name }.into());
        if self.rules.is_rematch() {
            let score = self.score(Some(mark));
            self.seats[mark].tell(score);
        }
        self.seats[mark].tell(Event::Start { view, you: Some(mark) });
    }

    pub(super) fn announce_names(&mut self) {
        if self.rules.running_game().is_some() {
            self.list();
            self.tell_all(Event::Renamed(self.view()));
        }
    }

    /// What a new spectator is shown.
    pub(super) fn first_sight(&self) -> Event {
        match self.rules.running_game() {
            Some(_) => Event::Start { view: self.view(), you: None },
            None => Notice::BetweenGames.into(),
        }
    }

    fn list(&self) {
        if self.rules.kind().is_public() {
            self.context.directory.list(&self.view(), self.id);
        }
    }

    pub(super) fn view(&self) -> View {
        let (game, may_be_cancelled) = (self.rules.game(), self.rules.may_be_cancelled());
        View { number: self.number, game, names: self.names(), may_be_cancelled }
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

    fn announce_score(&mut self) {
        for mark in Mark::BOTH {
            let score = self.score(Some(mark));
            self.seats[mark].tell(score);
        }
        self.spectators.tell(&self.score(None).into());
    }

    pub(super) fn tell_all(&mut self, event: Event) {
        self.seats.x.tell(event.clone());
        self.tell_others(Mark::X, event);
    }

    /// Tells everyone but `mark`.
    fn tell_others(&mut self, mark: Mark, event: Event) {
        self.spectators.tell(&event);
        self.seats[mark.other()].tell(event);
    }
}
