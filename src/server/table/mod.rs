//! The match task. A table owns its two players through their rematches, feeds what they do to
//! the [`Rules`], and hands them back to the lobby when either moves on.

mod announcer;
mod computer;
mod link;
mod record;
mod rules;
mod seat;
mod seat_keys;
mod seats;

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Instrument, debug_span, error};

use self::{
    announcer::Announcer,
    link::LobbyLink,
    record::GameRecord,
    rules::{AfterGame, Change, Rules, Terms},
    seats::Seats,
};
pub use self::{computer::ComputerPlayer, rules::Kind, seat::Seat};
use super::{
    addresses::Conversation,
    chat::ChatLimit,
    config::Config,
    context::Context,
    directory::TableId,
    mail::{LobbyMail, LobbyMailbox, Place, Purpose, TableMail, TableMailbox, TableState},
    secrets::{IssuedKey, KeyTarget},
};
use crate::{
    game::{AnyGame, ByMark, Mark},
    net::{Player, Timer},
    protocol::{
        Cause, ChatText, Destination, Ending, Event, Goodbye, Notice, Passphrase, Refusal, Speaker,
        Venue,
    },
    session::{Request, Update},
};

pub struct Table {
    rules: Rules,
    seats: Seats,
    record: GameRecord,
    chat: ChatLimit,
    context: Arc<Context>,
    /// Dropped last, so that the keys are gone by the time the lobby hears that the table has
    /// closed.
    link: LobbyLink,
}

impl Table {
    /// Starts a match in a task of its own.
    pub fn spawn(
        id: TableId,
        kind: Kind,
        seats: ByMark<Seat>,
        keys: ByMark<Option<IssuedKey>>,
        lobby: LobbyMailbox,
        context: &Arc<Context>,
    ) -> TableMailbox {
        let span = debug_span!(parent: None, "match", table = id, kind = kind.name());
        let ((link, mailbox), mut seats) = (LobbyLink::new(id, lobby), Seats::new(seats));
        if kind.room().is_some() {
            for (mark, key) in [(Mark::X, keys.x), (Mark::O, keys.o)] {
                match key.inspect(|key| key.retarget(KeyTarget::Table(id))) {
                    Some(key) => seats.keep_key(mark, key),
                    None => seats.give_key(mark, context.keys.issue(KeyTarget::Table(id))),
                }
            }
            seats.check_unread();
        } else if !kind.is_public()
            && let Some(mark) = Mark::BOTH.into_iter().find(|&it| seats[it].is_web())
        {
            // A phone loses its connection with every visit to another app.
            seats.give_key(mark, context.keys.issue(KeyTarget::Table(id)));
        }
        let terms = terms(&kind, &seats, &context.config);
        let mut table = Table {
            rules: Rules::new(kind, terms, context.config.once, Instant::now()),
            seats,
            record: GameRecord::new(context.clone()),
            chat: ChatLimit::new(Conversation::Players(id)),
            context: context.clone(),
            link,
        };
        let task = async move {
            // The table lives outside the future that may panic, so its players can still be told.
            if AssertUnwindSafe(table.run()).catch_unwind().await.is_err() {
                table.close_after_panic();
            }
        };
        context.tasks.spawn(task.instrument(span));
        mailbox
    }

    async fn run(&mut self) {
        self.announce().start();
        let mut timer = Timer::default();
        loop {
            // Nobody can come back to a stopping server, so it need not wait for a held seat.
            if self.rules.is_stopping() && self.is_deserted() {
                self.apply(|rules, _| rules.abort());
            }
            if let Some(after_game) = self.rules.closing() {
                return self.close(&after_game);
            }
            self.report_state();
            // The player on turn goes first, so a queued move is played before its opponent's next
            // line is read. Neither can starve the other, since each has a read budget.
            let turn = self.rules.game().next_mark();
            let (on_turn, off_turn) = self.seats.starting_with(turn);
            tokio::select! {
                biased;
                mail = self.link.receive() => self.read_mail(mail),
                () = timer.until(self.rules.deadline()) => self.apply(Rules::tick),
                request = on_turn.request(self.rules.running_game()) => self.serve(turn, request),
                request = off_turn.request(None) => self.serve(turn.other(), request),
            }
        }
    }

    fn announce(&mut self) -> Announcer<'_> {
        let Table { rules, seats, record, link, .. } = self;
        Announcer { rules, seats, record, link }
    }

    fn apply(&mut self, rule: impl FnOnce(&mut Rules, Instant) -> Option<Change>) {
        if let Some(change) = rule(&mut self.rules, Instant::now()) {
            self.announce().change(change);
        }
    }

    /// Keeps the lobby up to date, and tells a player when their opponent turns out to be away.
    fn report_state(&mut self) {
        let waiting = self.rules.game().next_mark().other();
        let state = if self.is_stalled() {
            let seat = &self.seats[waiting];
            seat.address().zip(seat.variant()).map(|(at, variant)| TableState::Stalled(at, variant))
        } else if self.is_deserted() {
            let latest = self.rules.held_seats().next_back();
            latest.and_then(|mark| self.seats[mark].address()).map(TableState::Deserted)
        } else {
            None
        };
        let previous = self.link.report(state.unwrap_or(TableState::Active));
        if let (TableState::Active, Some(TableState::Stalled(..))) = (previous, state) {
            self.seats[waiting].tell(Notice::OpponentAway);
        }
    }

    fn read_mail(&mut self, mail: Option<TableMail>) {
        let now = Instant::now();
        match mail {
            Some(TableMail::Visit(player, Purpose::Return(key))) => self.receive_key(player, key),
            Some(TableMail::Visit(player, purpose)) => self.receive_visitor(player, purpose),
            Some(TableMail::CancelIfAway) => self.cancel_if_away(),
            Some(TableMail::CloseIfDeserted) if self.is_deserted() => self.give_up_seats(),
            Some(TableMail::CloseIfDeserted) => {}
            Some(TableMail::Stop { deadline }) => {
                self.rules.stop_at(deadline);
                if self.rules.running_game().is_some() && deadline > now {
                    self.announce().tell_all(Notice::Stopping(deadline - now).into());
                }
            }
            // The lobby is gone.
            None => {
                self.rules.stop_at(now);
                self.apply(|rules, _| rules.abort());
            }
        }
    }

    fn serve(&mut self, mark: Mark, request: Request) {
        if let Err(refusal) = self.answer(mark, request) {
            self.seats[mark].refuse(refusal);
        }
    }

    fn answer(&mut self, mark: Mark, request: Request) -> Result<(), Refusal> {
        let now = Instant::now();
        match request {
            Request::Move(chosen) => {
                let change = self.rules.play(mark, chosen, now)?;
                self.seats[mark].tell(Update::MoveAccepted);
                self.announce().change(change);
            }
            Request::Undo => {
                let change = self.rules.undo(mark, now)?;
                self.announce().change(change);
            }
            Request::Resign => {
                let change = self.rules.drop_out(mark, Cause::Resigned).ok_or(Refusal::GameOver)?;
                self.announce().change(change);
            }
            Request::Claim => {
                let change = self.rules.claim(mark, now)?;
                self.announce().change(change);
            }
            Request::Rematch if self.is_left_alone(mark) => return Err(Refusal::NoOpponent),
            Request::Rematch => {
                let terms = self.rematch_terms();
                let change = self.rules.ask_rematch(mark, terms, now)?;
                self.announce().change(change);
            }
            Request::DeclineRematch => self.apply(|rules, _| rules.decline_rematch(mark)),
            Request::WaitAt(venue) => self.seats[mark].tell(Event::Waiting(venue)),
            Request::Say(text) => self.say(mark, text)?,
            Request::Renamed => self.announce().names(),
            Request::ChoseVariant if self.restart_in_other_variant(now) => {}
            Request::ChoseVariant => self.announce().explain_variant(Some(mark)),
            Request::StatusChanged => {
                let awaits_hint = self.seats[self.rules.game().next_mark()].awaits_hint();
                self.apply(|rules, now| rules.set_paused(awaits_hint, now));
                if self.rules.kind().room().is_some() {
                    self.restart_in_other_variant(now);
                }
            }
            Request::RestartWatching => {}
            Request::Games => self.seats[mark].tell(self.context.directory.newest()),
            Request::Info => {
                if let Seat::Person(player) = &mut self.seats[mark] {
                    self.context.tell_info(player);
                }
            }
            Request::Go(destination) => self.go(mark, destination)?,
            Request::CaughtUp => self.announce().repeat_offer(mark),
            Request::Leave(goodbye) => self.leave(mark, goodbye),
        }
        Ok(())
    }

    /// Whether the opponent of `mark` has lost their connection between games.
    fn is_left_alone(&self, mark: Mark) -> bool {
        self.rules.running_game().is_none() && self.seats[mark.other()].is_empty()
    }

    fn say(&mut self, mark: Mark, text: ChatText) -> Result<(), Refusal> {
        self.rules.allow_chat()?;
        let (from, is_alone) = (Speaker::Player(self.seats.seated(mark)), self.is_left_alone(mark));
        let (Seat::Person(player), false) = (&mut self.seats[mark], is_alone) else {
            return Err(Refusal::NobodyToHear);
        };
        let chat = self.chat.speak(&self.context.addresses, player, from, text)?;
        self.announce().tell_all(chat);
        Ok(())
    }

    fn rematch_terms(&mut self) -> Terms {
        if self.rules.kind().room().is_some() && self.rules.running_game().is_none() {
            self.seats.check_unread();
        }
        terms(self.rules.kind(), &self.seats, &self.context.config)
    }

    /// Returns whether the players' choices have replaced the game.
    fn restart_in_other_variant(&mut self, now: Instant) -> bool {
        let view = self.announce().view();
        let terms = terms(self.rules.kind(), &self.seats, &self.context.config);
        let restarts = self.rules.change_variant(terms, now);
        if restarts {
            self.announce().variant_changed(view);
        }
        restarts
    }

    fn go(&mut self, mark: Mark, destination: Destination) -> Result<(), Refusal> {
        let (kind, playing) = (self.rules.kind(), self.rules.running_game().map(AnyGame::variant));
        match (&destination, kind) {
            (&Destination::Seat(key), _) => match self.seats.keys().seat_of(key) {
                Some(seat) if seat == mark => return Err(Refusal::OwnSeat),
                Some(_) => self.change_seats(mark, key),
                None => self.move_on(mark, destination)?,
            },
            (_, Kind::People(room @ Venue::Room(_))) if destination.is(room) => {
                if !self.is_left_alone(mark) {
                    return Err(Refusal::AlreadyInRoom);
                }
                self.seats[mark].tell(Event::Waiting(room.clone()));
            }
            (Destination::Queue, _) if self.is_away(mark.other()) => self.cancel_if_away(),
            // No error: a program may have been paired while its `play` was on the way.
            (Destination::Queue, _)
                if kind.is_public() && playing == self.seats[mark].variant() =>
            {
                self.seats[mark].tell(Notice::AlreadyPlaying);
            }
            _ => self.move_on(mark, destination)?,
        }
        Ok(())
    }

    fn move_on(&mut self, mark: Mark, destination: Destination) -> Result<(), Refusal> {
        self.rules.allow_moving_on()?;
        let Seat::Person(player) = &self.seats[mark] else { return Ok(()) };
        let purpose = Purpose::of(destination, player, &self.context, Some(self.link.table()))?;
        self.apply(|rules, _| rules.drop_out(mark, Cause::Left));
        self.seats[mark].tell(Update::Left);
        match (self.seats[mark].vacate(), self.rules.closing()) {
            (Some(player), Some(_)) => self.link.return_on_close(player, purpose),
            (Some(player), None) => self.link.send(LobbyMail::Enter(player, purpose)),
            (None, _) => {}
        }
        Ok(())
    }

    fn leave(&mut self, mark: Mark, goodbye: Goodbye) {
        // The leaver is still seated here, and so gets the ending too.
        let is_web = self.seats[mark].is_web();
        self.apply(|rules, now| match goodbye.is_lost_connection() {
            true => rules.lose_connection(mark, is_web, now),
            false => rules.drop_out(mark, Cause::Left),
        });
        if let Some(player) = self.seats[mark].vacate() {
            self.context.dismiss(player, goodbye);
        }
    }

    /// Being away counts only in a public game. That keeps its whole clock, unless the opponent
    /// asks for someone else, or the lobby has someone else waiting.
    fn is_away(&self, mark: Mark) -> bool {
        self.rules.kind().is_public() && self.seats[mark].is_away()
    }

    fn is_stalled(&self) -> bool {
        let is_away = self.rules.running_game().is_some_and(|it| self.is_away(it.next_mark()));
        is_away && self.rules.may_be_cancelled()
    }

    fn cancel_if_away(&mut self) {
        if self.is_stalled() {
            self.apply(|rules, _| rules.drop_out(rules.game().next_mark(), Cause::Away));
        }
    }

    fn is_deserted(&self) -> bool {
        Mark::BOTH.into_iter().all(|mark| !matches!(self.seats[mark], Seat::Person(_)))
    }

    fn give_up_seats(&mut self) {
        self.rules.held_seats().for_each(|mark| self.apply(|rules, _| rules.give_up_seat(mark)));
    }

    /// Gives a visitor without a key a held seat, or else lets them watch. Only rooms hold seats,
    /// and whoever has reached a room's table knows its name.
    fn receive_visitor(&mut self, mut player: Box<Player>, purpose: Purpose) {
        let (is_held, variant) = (self.rules.held_seats().count() > 0, self.rules.game().variant());
        if is_held && self.rules.running_game().is_none() {
            // Between games only its key leads to a seat. Anyone else gets a match of their own.
            self.give_up_seats();
            return self.link.return_on_close(player, purpose);
        }
        player.check_unread();
        let may_play = player.session.profile().variant().admits(variant)
            || !player.session.situation().is_scripted();
        let why = if is_held && !may_play {
            Notice::SeatNeedsVariant(variant)
        } else if let Some(mark) = self.rules.retake_seat(|it| self.seats.likeness(it, &player)) {
            let key = self.context.keys.issue(KeyTarget::Table(self.link.table()));
            self.seats.take_by_name(mark, player, key);
            return self.announce().seat_retaken(mark);
        } else {
            Notice::SeatsTaken
        };
        self.announce().greet_spectator(&mut player, why);
        self.link.add_spectator(player);
    }

    fn receive_key(&mut self, mut player: Box<Player>, key: Passphrase) {
        let seat = self.seats.keys().seat_of(key);
        let Some(mark) = seat.filter(|&it| !self.seats[it].is_empty() || self.rules.is_held(it))
        else {
            // The key's owner has left for good, or it stopped working while they were on the way.
            player.session.tell(Refusal::WrongKey);
            return self.link.send(LobbyMail::Enter(player, Purpose::Idle));
        };
        self.rules.fill_seat(mark);
        if let Some(replaced) = self.seats.take_by_key(mark, player, key) {
            self.context.dismiss(replaced, Goodbye::Replaced);
        }
        self.announce().seat_retaken(mark);
        if self.seats[mark.other()].is_waiting() {
            self.seats[mark.other()].tell(Update::Paired(Instant::now()));
            let terms = self.rematch_terms();
            self.apply(|rules, now| Some(rules.start_rematch(terms, now)));
        } else if self.rules.running_game().is_none() && self.rules.after_game().is_none() {
            self.announce().rematch_state(mark);
        }
    }

    /// `mark` has the key to the other seat. With both held, the room's name may have led them to
    /// the wrong one.
    fn change_seats(&mut self, mark: Mark, key: Passphrase) {
        self.seats[mark].tell(Update::Left);
        if let Some(player) = self.seats[mark].vacate() {
            self.receive_key(player, key);
            self.apply(|rules, now| rules.lose_connection(mark, false, now));
        }
    }

    fn close(&mut self, after_game: &AfterGame) {
        if let AfterGame::Rejoin(stayer, Venue::Public) = after_game {
            self.report_spoiler(stayer.other());
        }
        if *after_game != AfterGame::Disconnect(Goodbye::Stopping) {
            self.announce().offer_spectators(Notice::OfferFreeSeat);
        }
        // Whoever moved on goes last, so that whoever was left behind has their place back first.
        let moved_on = self.link.take_leaving();
        for mark in Mark::BOTH {
            let Some(mut player) = self.seats[mark].vacate() else { continue };
            match self.next_purpose(mark, &mut player, after_game) {
                Ok(purpose) => self.link.return_on_close(player, purpose),
                Err(goodbye) => self.context.dismiss(player, goodbye),
            }
        }
        moved_on.into_iter().for_each(|(player, why)| self.link.return_on_close(player, why));
    }

    /// Tells the lobby who spoiled a public game that `canceller` has dropped out of. Nobody is to
    /// blame for giving up on a player who is away.
    fn report_spoiler(&self, canceller: Mark) {
        let spoiler = if self.is_away(canceller.other()) { canceller.other() } else { canceller };
        if let (Some(by), Some(victim)) =
            (self.seats[spoiler].address(), self.seats[spoiler.other()].address())
        {
            self.link.send(LobbyMail::Spoiled { by, victim });
        }
    }

    /// Tells a player that the match is over, and decides what they go to the lobby for.
    fn next_purpose(
        &mut self,
        mark: Mark,
        player: &mut Player,
        after_game: &AfterGame,
    ) -> Result<Purpose, Goodbye> {
        match after_game {
            AfterGame::Disconnect(goodbye) => return Err(*goodbye),
            _ if self.rules.kind().is_public() && player.session.is_away() => {
                player.session.tell(Update::Left);
                player.session.tell(Notice::LeftQueue);
            }
            AfterGame::Rejoin(stayer, venue) if *stayer == mark => {
                player.session.tell(Update::Requeued);
                let (cancelled_by, key) =
                    (self.seats[mark.other()].address(), self.seats.keys().take(mark));
                return Ok(Purpose::Rejoin(Place { venue: venue.clone(), cancelled_by, key }));
            }
            // A player whose input has ended is about to leave too, and needs no advice.
            AfterGame::OpponentLeft { .. } if player.check_lost() => {}
            AfterGame::OpponentLeft { forfeited: false } => {
                player.session.tell(self.announce().opponent_left(mark.other()));
            }
            AfterGame::OpponentLeft { forfeited: true }
            | AfterGame::Rejoin(..)
            | AfterGame::Idle => {
                player.session.tell(Update::MatchOver(self.rules.kind().room().cloned()));
            }
        }
        Ok(player.session.activity().waiting_at().cloned().map_or(Purpose::Idle, |venue| {
            Purpose::Rejoin(Place { key: self.seats.keys().take(mark), ..venue.into() })
        }))
    }

    fn close_after_panic(&mut self) {
        error!(game = self.record.number(), "a match ended with a panic");
        let end = self.rules.abort().map(|_| {
            let view = self.announce().view();
            self.announce().record_end(&view, Ending::Aborted);
            Event::End(view, Ending::Aborted)
        });
        end.iter().for_each(|end| self.link.tell_spectators(end.clone()));
        let seated = Mark::BOTH.map(|mark| self.seats[mark].vacate()).into_iter().flatten();
        for player in seated.chain(self.link.take_leaving().into_iter().map(|(player, _)| player)) {
            self.context.dismiss_after_panic(player, end.clone());
        }
    }
}

/// The terms of a game that would start now.
fn terms(kind: &Kind, seats: &Seats, config: &Config) -> Terms {
    let (variant, basis) = seats.next_variant(kind.room().is_some());
    let is_friendly = !kind.is_public() && !Mark::BOTH.iter().any(|&it| seats[it].is_program());
    let times = if is_friendly { config.friendly_times } else { config.times };
    Terms { variant, basis, times, is_friendly }
}
