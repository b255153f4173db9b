//! The match task. A table owns its two players through their rematches, feeds what they do to
//! the [`Rules`], and hands them back to the lobby when either moves on.

mod announce;
mod closing;
mod seat;

use std::{panic::AssertUnwindSafe, pin::pin, sync::Arc};

use futures::{FutureExt, StreamExt, channel::mpsc};
use tokio::{
    sync::{OwnedSemaphorePermit, broadcast},
    time::{Instant, sleep_until},
};

pub use self::seat::Seat;
use super::{
    context::Context,
    messages::{LobbyMail, LobbyMailbox, Route, TableId, TableMail},
    rules::{Change, Rules},
};
use crate::{
    game::{ByMark, Mark},
    net::Player,
    protocol::{
        Cause, Destination, Event, GameNumber, Goodbye, Name, Notice, Refusal, RoomName, Venue,
        View,
    },
    session::Request,
};

/// Tokio's channel sets aside room for 32 messages, and most tables never get one.
pub type TableMailbox = mpsc::UnboundedSender<TableMail>;

pub struct Table {
    id: TableId,
    /// `None` against the computer.
    venue: Option<Venue>,
    seats: ByMark<Seat>,
    rules: Rules,
    number: GameNumber,
    began: Instant,
    is_rematch: bool,
    /// The spectators' feed, made when the first one comes.
    gallery: Option<broadcast::Sender<Event>>,
    /// Held while both players are away.
    deserted: Option<OwnedSemaphorePermit>,
    /// The player who moved on, and so closed the table.
    leaver: Option<(Box<Player>, Route)>,
    mail: mpsc::UnboundedReceiver<TableMail>,
    lobby: LobbyMailbox,
    context: Arc<Context>,
}

impl Table {
    /// Starts a match in a task of its own.
    pub fn spawn(
        id: TableId,
        venue: Option<Venue>,
        seats: ByMark<Seat>,
        lobby: LobbyMailbox,
        context: &Arc<Context>,
    ) -> TableMailbox {
        let (mailbox, mail) = mpsc::unbounded();
        let (config, now) = (&context.config, Instant::now());
        let seat_grace = config.reconnect_grace.filter(|_| matches!(venue, Some(Venue::Room(_))));
        let table = Box::new(Table {
            id,
            venue,
            seats,
            rules: Rules::new(config.turn_timeout, seat_grace, now),
            number: 0,
            began: now,
            is_rematch: false,
            gallery: None,
            deserted: None,
            leaver: None,
            mail,
            lobby,
            context: context.clone(),
        });
        context.tasks.spawn(table.run());
        mailbox
    }

    async fn run(mut self: Box<Table>) {
        // The table lives outside the future that may panic, so its players can still be told.
        match AssertUnwindSafe(self.play()).catch_unwind().await {
            Ok(homeward) => self.hand_back(homeward),
            Err(_panic) => self.close_after_fault(),
        }
    }

    /// Plays until the table closes, and returns the players who go back to the lobby.
    async fn play(&mut self) -> Vec<(Box<Player>, Route)> {
        let mut timer = pin!(sleep_until(self.began));
        self.announce_start();
        while !self.must_close() {
            let deadline = self.rules.deadline();
            if let Some(deadline) = deadline.filter(|&at| at != timer.deadline()) {
                timer.as_mut().reset(deadline);
            }
            // The player on turn goes first, so a queued move is played before its opponent's next
            // line is read. Neither can starve the other: only valid moves are free of limits.
            let (game, is_running) = (self.rules.game(), self.rules.ending().is_none());
            let turn = game.next_mark();
            let (on_turn, off_turn) = self.seats.starting_with(turn);
            tokio::select! {
                biased;
                mail = self.mail.next() => self.read_mail(mail),
                () = &mut timer, if deadline.is_some() => self.apply(Rules::tick),
                request = on_turn.request(is_running.then_some(game)) => self.answer(turn, request),
                request = off_turn.request(None) => self.answer(turn.other(), request),
            }
        }
        self.send_home()
    }

    fn answer(&mut self, mark: Mark, request: Request) {
        if let Err(refusal) = self.try_to_answer(mark, request) {
            self.seats[mark].send(refusal);
        }
    }

    fn try_to_answer(&mut self, mark: Mark, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Move(cell) => {
                let change = self.rules.play(mark, cell, Instant::now())?;
                if let Some(player) = self.seats[mark].player() {
                    player.session.move_accepted();
                }
                self.announce(change);
            }
            Request::Resign => {
                let change = self.rules.drop_out(mark, Cause::Resigned).ok_or(Refusal::GameOver)?;
                self.announce(change);
            }
            Request::Rematch => {
                let now = Instant::now();
                let mut change = self.rules.ask_rematch(mark, now)?;
                if self.venue.is_none() {
                    // The computer never says no.
                    change = self.rules.ask_rematch(mark.other(), now)?;
                }
                self.announce(change);
            }
            Request::Say(text) => {
                let speaker = self.seats[mark].player().filter(|_| self.venue.is_some());
                let chat = speaker
                    .ok_or(Refusal::NobodyToHear)?
                    .session
                    .speak(text, tokio::time::Instant::now())?;
                self.tell_all(chat);
            }
            Request::Hint if self.venue.is_some() || self.rules.ending().is_some() => {
                return Err(Refusal::NoHint);
            }
            Request::Hint => self.seats[mark].send(Notice::Hint(self.rules.game())),
            Request::Renamed => self.announce_names(),
            Request::Games => self.seats[mark].send(self.context.directory.newest()),
            Request::Go(destination) => self.move_on(mark, destination)?,
            Request::Leave(goodbye) => self.leave(mark, goodbye),
        }
        Ok(())
    }

    fn apply(&mut self, rule: impl FnOnce(&mut Rules, Instant) -> Option<Change>) {
        if let Some(change) = rule(&mut self.rules, Instant::now()) {
            self.announce(change);
        }
    }

    fn move_on(&mut self, mark: Mark, destination: Destination) -> Result<(), Refusal> {
        match self.venue.as_ref().filter(|venue| destination.is(venue)) {
            Some(Venue::Public) if self.rules.ending().is_none() => {
                // No error: a program may have been paired while its `play` was on the way.
                self.seats[mark].send(Notice::AlreadyPlaying);
                return Ok(());
            }
            Some(Venue::Room(_)) => return Err(Refusal::AlreadyInRoom),
            _ if self.rules.is_under_way() => return Err(Refusal::GameUnderWay),
            _ if self.rules.is_stopping() => return Err(Refusal::Stopping),
            _ => {}
        }
        let route = Route::to(destination, &self.context.directory, Some(self.id))?;
        self.apply(|rules, _| rules.drop_out(mark, Cause::Left));
        self.leaver = self.seats[mark].vacate().map(|mut player| {
            player.session.rest();
            (player, route)
        });
        Ok(())
    }

    fn leave(&mut self, mark: Mark, goodbye: Goodbye) {
        let mut may_return = goodbye.is_lost_connection();
        if may_return && self.seats[mark.other()].is_empty() {
            self.deserted = self.context.gate.permit_deserted_table();
            may_return = self.deserted.is_some();
        }
        // The leaver is still seated here, and so gets the ending too.
        self.apply(|rules, now| match may_return {
            true => rules.lose_connection(mark, now),
            false => rules.drop_out(mark, Cause::Left),
        });
        if let Some(player) = self.seats[mark].vacate() {
            self.context.dismiss(player, goodbye);
        }
    }

    fn read_mail(&mut self, mail: Option<TableMail>) {
        let now = Instant::now();
        match mail {
            Some(TableMail::Visit { player, room }) => self.receive(player, room),
            Some(TableMail::Stop { deadline }) => {
                self.rules.stop_at(deadline);
                if self.rules.ending().is_none() && deadline > now {
                    self.tell_all(Notice::Stopping(deadline - now).into());
                }
            }
            // The lobby is gone.
            None => {
                self.rules.stop_at(now);
                self.apply(|rules, _| rules.abort());
            }
        }
    }

    /// Seats a visitor who has come back, and gives any other the spectators' feed.
    fn receive(&mut self, mut player: Box<Player>, room: Option<RoomName>) {
        let is_theirs = |mark| self.seats[mark].name() == *player.session.name();
        if let Some(mark) = room.and_then(|_| self.rules.retake_seat(is_theirs)) {
            self.deserted = None;
            player.session.inherit_name(self.seats[mark].name());
            self.announce_return(mark, player);
        } else {
            let feed = self.open_feed(&mut player);
            self.lobby.send(LobbyMail::Enter(player, Route::Watch(feed)));
        }
    }

    fn view(&self) -> View {
        View {
            number: self.number,
            game: self.rules.game(),
            names: self.names(),
            may_be_cancelled: !self.rules.game().both_have_moved(),
        }
    }

    fn names(&self) -> ByMark<Name> {
        ByMark { x: self.seats.x.name(), o: self.seats.o.name() }
    }
}
