//! Who is told what when something changes at a table.

use tokio::time::Instant;

use super::{
    link::LobbyLink,
    record::GameRecord,
    rules::{AfterGame, Basis, Change, Rules},
    seats::Seats,
};
use crate::{
    game::{ByMark, Mark, Variant},
    net::Player,
    protocol::{Ending, Event, Notice, RoomName, View},
    session::Update,
};

/// Borrows the parts of a table that its news goes to. It can read the rules, and not change them.
pub struct Announcer<'a> {
    pub rules: &'a Rules,
    pub seats: &'a mut Seats,
    pub record: &'a mut GameRecord,
    pub link: &'a LobbyLink,
}

impl Announcer<'_> {
    pub fn change(&mut self, change: Change) {
        match change {
            Change::Moved => self.tell_all(Event::Moved(self.view())),
            Change::Undone(undone) => {
                Mark::BOTH.into_iter().for_each(|it| self.seats[it].tell(Update::Undone(undone)));
                self.change(Change::Moved);
            }
            Change::Hurry(left) => {
                self.seats[self.rules.game().next_mark()].tell(Notice::Hurry(left))
            }
            Change::Clock => self.tell_all(Event::Updated(self.view())),
            Change::ClaimOpened(mark) => {
                self.tell_all(Event::Updated(self.view()));
                self.seats[mark].tell(Notice::OfferClaim);
            }
            Change::SeatHeld(mark, _) if self.rules.running_game().is_none() => {
                self.departure(mark);
            }
            Change::SeatHeld(mark, grace) => {
                let name = self.seats[mark].name();
                self.tell_others(mark, Notice::SeatHeld { mark, name, grace }.into());
                self.offer_spectators(Notice::OfferHeldSeat);
            }
            Change::Ended(ending) => self.result(ending),
            Change::RematchOffered(mark) => self.offer(mark),
            Change::RematchDeclined(mark) => {
                self.seats[mark].tell(Update::RematchDeclined { is_own: true });
                self.seats[mark.other()].tell(Update::RematchDeclined { is_own: false });
            }
            Change::Rematch => {
                self.seats.swap();
                self.score();
                self.start();
            }
        }
    }

    pub fn start(&mut self) {
        self.record.start();
        self.list();
        self.explain_variant(None);
        Mark::BOTH.into_iter().for_each(|mark| self.tell_start(mark));
        self.link.tell_spectators(Event::start_watching(self.view()));
    }

    /// The game of `replaced` has been cancelled for one of the other variant.
    pub fn variant_changed(&mut self, replaced: View) {
        self.record_end(&replaced, Ending::VariantChanged);
        self.tell_all(Event::End(replaced, Ending::VariantChanged));
        Mark::BOTH.into_iter().for_each(|mark| self.seats[mark].tell(Update::Requeued));
        self.start();
    }

    /// If the players would like different variants, tells them what comes of that. All but the
    /// `chooser` who has just changed theirs are told once in a game, or it would be chat with no
    /// limit.
    pub fn explain_variant(&mut self, chooser: Option<Mark>) {
        let (next, basis) = self.next_variant();
        let wish = if basis == Basis::Disputed { Variant::Ultimate } else { next };
        let differs = |&mark: &Mark| self.seats[mark].variant().is_some_and(|it| it != wish);
        let Some(other) = Mark::BOTH.into_iter().find(differs) else { return };
        let (mark, is_first) = (other.other(), self.record.note_proposal());
        if basis == Basis::Disputed && (is_first || chooser == Some(mark)) {
            self.seats[mark].tell(Notice::UltimateTakesBoth);
            if self.rules.kind().is_public() && self.rules.may_be_cancelled() {
                self.seats[mark].tell(Notice::OfferNewGame);
            }
        }
        if is_first {
            let who = self.seats.seated(mark);
            self.seats[other].tell(match basis {
                Basis::Disputed => Notice::UltimateProposed(who),
                Basis::Agreed | Basis::Followed => Notice::Following(who, next),
            });
        }
    }

    pub fn names(&mut self) {
        if self.rules.running_game().is_some() {
            self.list();
            self.tell_all(Event::Updated(self.view()));
        }
    }

    /// `mark` has caught up with their output, and may have had the opponent's offer skipped.
    pub fn repeat_offer(&mut self, mark: Mark) {
        if self.rules.between_games().is_some_and(|(_, asker)| asker == Some(mark.other())) {
            self.pass_on_offer(mark.other());
        }
    }

    /// Someone has taken the seat of `mark`. They are shown the running game, or the last one.
    pub fn seat_retaken(&mut self, mark: Mark) {
        let (view, name) = (self.view(), self.seats[mark].name());
        self.tell_others(mark, Notice::SeatRetaken { mark, name }.into());
        if let Some((ending, _)) = self.rules.between_games() {
            return self.seats[mark].tell(Update::MissedEnding { view, side: mark, ending });
        }
        self.tell_others(mark, Event::Updated(view));
        if self.rules.is_rematch() {
            self.tell_score(mark);
        }
        self.tell_start(mark);
        if self.rules.may_be_claimed() {
            self.seats[mark].tell(Notice::OfferClaim);
        }
    }

    /// Tells `mark`, who has come back between games, how a rematch stands.
    pub fn rematch_state(&mut self, mark: Mark) {
        self.tell_score(mark);
        match self.rules.between_games() {
            _ if self.seats[mark.other()].is_empty() => self.departure(mark.other()),
            Some((_, Some(asker))) => self.offer(asker),
            _ => {
                self.seats[mark.other()].tell(Update::OpponentReturned);
                self.offer_rematch();
            }
        }
    }

    /// Shows the table to a new spectator. In a room they may have wanted a seat, and are told
    /// `why` they have none.
    pub fn greet_spectator(&self, player: &mut Player, why: Notice) {
        player.session.tell(Update::JoinedAudience);
        player.session.tell(match self.rules.running_game() {
            Some(_) => Event::start_watching(self.view()),
            None => Notice::BetweenGames.into(),
        });
        if self.rules.kind().room().is_some() {
            player.session.tell(why);
        }
    }

    /// Whoever watches a room came by its name, and may have wanted a seat.
    pub fn offer_spectators(&self, offer: fn(RoomName) -> Notice) {
        if let Some(room) = self.rules.kind().room() {
            self.link.tell_spectators(offer(room.clone()));
        }
    }

    /// What the opponent of `mark` is told when `mark` has gone between games.
    pub fn opponent_left(&self, mark: Mark) -> Update {
        Update::OpponentLeft {
            who: self.seats.seated(mark),
            room: self.rules.kind().room().cloned(),
        }
    }

    pub fn record_end(&self, view: &View, ending: Ending) {
        let guests = ByMark { x: self.seats[Mark::X].id(), o: self.seats[Mark::O].id() };
        self.record.end(view, guests, ending);
    }

    pub fn view(&self) -> View {
        View {
            number: self.record.number(),
            game: self.rules.game().clone(),
            given: self.rules.given(),
            undos: self.rules.undos(),
            names: self.seats.names(),
            may_be_cancelled: self.rules.may_be_cancelled(),
            may_be_claimed: self.rules.may_be_claimed(),
            is_cut_off: ByMark { x: self.rules.is_held(Mark::X), o: self.rules.is_held(Mark::O) },
            clock: self.rules.clock(Instant::now()),
            score: self.rules.score(),
        }
    }

    pub fn tell_all(&mut self, event: Event) {
        self.seats[Mark::X].tell(event.clone());
        self.tell_others(Mark::X, event);
    }

    fn tell_others(&mut self, mark: Mark, event: Event) {
        self.link.tell_spectators(event.clone());
        self.seats[mark.other()].tell(event);
    }

    fn tell_start(&mut self, mark: Mark) {
        let (view, key) = (self.view(), self.seats.keys().key_of(mark));
        self.seats[mark].tell(Event::Start { view, you: Some(mark), key });
    }

    fn result(&mut self, ending: Ending) {
        let view = self.view();
        self.record_end(&view, ending);
        self.tell_all(Event::End(view, ending));
        if self.rules.is_rematch() && ending.outcome().is_some() {
            self.score();
        }
        let after_game = self.rules.after_game();
        if let (None | Some(AfterGame::OpponentLeft { forfeited: false }), Some(winner)) =
            (&after_game, ending.winner())
        {
            self.seats[winner.other()].tell(Update::Lost);
        }
        match (after_game, self.rules.held_seats().next()) {
            (None, None) => self.offer_rematch(),
            (None, Some(mark)) => self.departure(mark),
            (Some(_), _) if self.rules.closing().is_none() => {
                self.offer_spectators(Notice::OfferFreeSeat);
            }
            (Some(_), _) => {}
        }
    }

    fn offer_rematch(&mut self) {
        Mark::BOTH.into_iter().for_each(|mark| self.seats[mark].tell(Notice::OfferRematch));
    }

    fn offer(&mut self, asker: Mark) {
        self.seats[asker].tell(Update::RematchAsked);
        self.pass_on_offer(asker);
    }

    fn pass_on_offer(&mut self, asker: Mark) {
        let (from, (next, _)) = (self.seats.seated(asker), self.next_variant());
        let change = (next != self.rules.game().variant()).then_some(next);
        self.seats[asker.other()].tell(Event::RematchOffer { from, change });
    }

    fn next_variant(&self) -> (Variant, Basis) {
        self.seats.next_variant(self.rules.kind().room().is_some())
    }

    /// A seat is held between games. It is held only for its key, so to all others it is empty.
    fn departure(&mut self, mark: Mark) {
        let update = self.opponent_left(mark);
        self.seats[mark.other()].tell(update);
        self.offer_spectators(Notice::OfferFreeSeat);
    }

    fn list(&self) {
        if self.rules.kind().is_public() {
            self.record.list(&self.view(), self.link.table());
        }
    }

    fn score(&mut self) {
        Mark::BOTH.into_iter().for_each(|mark| self.tell_score(mark));
        self.link.tell_spectators(self.score_for(None));
    }

    fn tell_score(&mut self, mark: Mark) {
        let score = self.score_for(Some(mark));
        self.seats[mark].tell(score);
    }

    fn score_for(&self, you: Option<Mark>) -> Notice {
        Notice::Score { names: self.seats.names(), score: self.rules.score(), you }
    }
}
