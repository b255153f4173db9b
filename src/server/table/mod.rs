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
    rules::{AfterGame, Change, Rules},
    seats::Seats,
};
pub use self::{computer::ComputerPlayer, rules::Kind, seat::Seat};
use super::{
    addresses::Conversation,
    chat::ChatLimit,
    context::Context,
    directory::TableId,
    mail::{LobbyMail, LobbyMailbox, Purpose, TableMail, TableMailbox},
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
        lobby: LobbyMailbox,
        context: &Arc<Context>,
    ) -> TableMailbox {
        let span = debug_span!(parent: None, "match", table = id, kind = kind.name());
        let ((link, mailbox), seats) = (LobbyLink::new(id, lobby), Seats::new(seats));
        let mut table = Table {
            rules: Rules::new(kind, seats.next_variant(), &context.config, Instant::now()),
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
        if self.rules.kind().room().is_some() {
            for mark in Mark::BOTH {
                self.seats.give_key(mark, self.context.keys.issue(self.link.table()));
            }
        }
        self.announce().start();
        let mut timer = Timer::default();
        loop {
            if let Some(after_game) = self.rules.after_game() {
                return self.close(&after_game);
            }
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

    fn read_mail(&mut self, mail: Option<TableMail>) {
        let now = Instant::now();
        match mail {
            Some(TableMail::Visit(player, Purpose::Return(_, key))) => {
                self.receive_key(player, key)
            }
            Some(TableMail::Visit(player, purpose)) => self.receive_visitor(player, purpose),
            Some(TableMail::CancelIfAway) => self.cancel_if_away(),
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
            Request::Resign => {
                let change = self.rules.drop_out(mark, Cause::Resigned).ok_or(Refusal::GameOver)?;
                self.announce().change(change);
            }
            Request::Rematch if self.is_left_alone(mark) => return Err(Refusal::NoOpponent),
            Request::Rematch => {
                let change = self.rules.ask_rematch(mark, self.seats.next_variant(), now)?;
                self.announce().change(change);
            }
            Request::WaitAt(venue) => self.seats[mark].tell(Event::Waiting(venue)),
            Request::Say(text) => self.say(mark, text)?,
            Request::Renamed => self.announce().names(),
            Request::ChoseVariant => self.reconsider_variant(now),
            Request::RestartWatching => {}
            Request::Games => self.seats[mark].tell(self.context.directory.newest()),
            Request::Go(destination) => self.go(mark, destination)?,
            Request::Away => self.report_away(mark),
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

    /// Changing a game's variant needs both players, or one could keep it from ever starting.
    fn reconsider_variant(&mut self, now: Instant) {
        let view = self.announce().view();
        if self.seats.agreed_variant().is_some_and(|it| self.rules.change_variant(it, now)) {
            self.announce().variant_changed(view);
        } else {
            self.announce().propose_ultimate();
        }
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
        if let Some(player) = self.seats[mark].vacate() {
            self.link.return_on_close(player, purpose);
        }
        Ok(())
    }

    fn leave(&mut self, mark: Mark, goodbye: Goodbye) {
        let may_return =
            goodbye.is_lost_connection() && self.seats.try_hold(mark, &self.context.addresses);
        // The leaver is still seated here, and so gets the ending too.
        self.apply(|rules, now| match may_return {
            true => rules.lose_connection(mark, now),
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

    fn report_away(&mut self, mark: Mark) {
        if let (true, Some(variant)) = (self.is_away(mark), self.seats[mark.other()].variant()) {
            self.seats[mark.other()].tell(Notice::OpponentAway);
            self.link.send(LobbyMail::Stalled(self.link.table(), variant));
        }
    }

    fn cancel_if_away(&mut self) {
        let on_turn = self.rules.game().next_mark();
        if self.is_away(on_turn) && self.rules.may_be_cancelled() {
            self.apply(|rules, _| rules.drop_out(on_turn, Cause::Away));
        }
    }

    /// Gives a visitor without a key a held seat, or else lets them watch. Only rooms hold seats,
    /// and whoever has reached a room's table knows its name.
    fn receive_visitor(&mut self, mut player: Box<Player>, purpose: Purpose) {
        let (held, variant) = (self.rules.held_seats().next(), self.rules.game().variant());
        if let (Some(mark), None) = (held, self.rules.running_game()) {
            // Between games only its key leads to a seat. Anyone else gets a match of their own.
            self.rules.drop_out(mark, Cause::Left);
            return self.link.return_on_close(player, purpose);
        }
        let why = if held.is_some() && !player.session.profile().variant().admits(variant) {
            Notice::SeatNeedsVariant(variant)
        } else if let Some(mark) = self.rules.retake_seat(|it| self.seats.likeness(it, &player)) {
            self.seats.take_by_name(mark, player, self.context.keys.issue(self.link.table()));
            return self.announce().seat_retaken(mark);
        } else {
            Notice::SeatsTaken
        };
        self.announce().greet_spectator(&mut player, why);
        self.link.add_spectator(player);
    }

    fn receive_key(&mut self, mut player: Box<Player>, key: Passphrase) {
        let Some(mark) = self.seats.keys().seat_of(key) else {
            // The key stopped working while its holder was on the way.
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
            let variant = self.seats.next_variant();
            self.apply(|rules, now| Some(rules.start_rematch(variant, now)));
        } else if self.rules.running_game().is_none() {
            self.announce().rematch_state(mark);
        }
    }

    /// `mark` has the key to the other seat. With both held, the room's name may have led them to
    /// the wrong one.
    fn change_seats(&mut self, mark: Mark, key: Passphrase) {
        self.seats[mark].tell(Update::Left);
        if let Some(player) = self.seats[mark].vacate() {
            self.receive_key(player, key);
            self.apply(|rules, now| rules.lose_connection(mark, now));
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
                return Ok(Purpose::Rejoin(venue.clone(), self.seats[mark.other()].address()));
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
        Ok(player.session.activity().waiting_at().cloned().map_or(Purpose::Idle, Purpose::Meet))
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
