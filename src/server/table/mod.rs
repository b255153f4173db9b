//! A table runs the games of one [`Room`], for as long as somebody is connected to it.
//!
//! Each table is a task that owns its room and its players, so game state needs no lock. A move is
//! read from one socket and written to the other without leaving the task. When the last player has
//! left, the table hands the room back to the lobby.

mod accounts;
mod actions;
mod after_game;
mod arrivals;
mod computer;
mod departures;
mod fault;
mod keeping;
mod link;
mod mail;
mod seat;
pub mod snapshot;
mod stopping;
mod strangers;
mod timeouts;
mod timers;
mod turn_clock;

use std::{mem, sync::Arc};

use tokio::{select, time::Instant};
use tracing::debug;

pub use self::{computer::ComputerPlayer, fault::spawn, link::LobbyLink, seat::Seat};
use self::{keeping::Keeper, timers::Timers};
use super::{accounts::logins, chat::ChatLimit, context::Context, lookups, room::Room};
use crate::{
    game::{ByMark, Mark, Move},
    protocol::{Action, Cause, Change, Ending, Refusal, Snapshot},
    session::{Request, Update},
};

pub struct Table {
    room: Box<Room>,
    seats: ByMark<Seat>,
    timers: Timers,
    /// The snapshot that everyone was last told.
    latest: Option<Arc<Snapshot>>,
    /// This step has only played a move, so no new snapshot has to be compared with `latest`.
    is_current: bool,
    /// A game has ended or a player has come or left, and [`departures::settle`] has yet to run.
    is_unsettled: bool,
    chat: ChatLimit,
    keeper: Keeper,
    link: LobbyLink,
    context: Arc<Context>,
}

impl Table {
    pub fn new(
        room: Box<Room>,
        seats: ByMark<Seat>,
        link: LobbyLink,
        keeper: impl Into<Keeper>,
        context: Arc<Context>,
    ) -> Table {
        Table {
            timers: Timers::new(room.clock().or(context.config.turn_time(room.rules))),
            room,
            seats,
            latest: None,
            is_current: false,
            is_unsettled: false,
            chat: ChatLimit::for_players(link.room_id()),
            keeper: keeper.into(),
            link,
            context,
        }
    }

    async fn run(&mut self) {
        // A room that was empty gets a table because a visitor or an account change is on the way.
        if !self.has_player() {
            let visitor = self.link.recv().await;
            mail::read(self, visitor);
        }
        loop {
            self.prepare();
            if !self.has_player() {
                return;
            }
            let turn = self.room.turn().unwrap_or(Mark::X);
            let game = self.room.running().map(|game| &game.position);
            let due = timers::next_timeout(self);
            let (on_turn, other) = self.seats.starting_with(turn);
            // The player on turn goes first, so a move that was typed ahead is played before the
            // opponent's next line. Mail follows the seats, so a visitor finds the seat of a player
            // who has hung up empty.
            select! {
                biased;
                request = on_turn.next_request(game) => self.serve(turn, request),
                request = other.next_request(None) => self.serve(turn.other(), request),
                mail = self.link.recv() => mail::read(self, mail),
                timeout = self.timers.wait_for(due) => timeouts::handle(self, timeout),
            }
        }
    }

    /// Does all that follows from the latest step, before the table waits again.
    fn prepare(&mut self) {
        if self.is_unsettled {
            departures::settle(self);
        }
        self.start_if_ready();
        if self.room.name.is_some() {
            accounts::follow(self);
        }
        self.keeper.save(&mut self.room, &self.seats);
        self.publish();
        self.link.send_leavers();
    }

    fn serve(&mut self, mark: Mark, request: Request) {
        if let Err(refusal) = self.answer(mark, request) {
            self.seats[mark].refuse(refusal);
        }
    }

    fn answer(&mut self, mark: Mark, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Play(Action::Move(chosen)) => self.play(mark, chosen)?,
            Request::Play(action) => actions::act(self, mark, action)?,
            Request::Go(route) => departures::go(self, mark, route)?,
            // A seated player is in no queue.
            Request::LeaveQueue => {}
            Request::Leave(goodbye) => departures::disconnect(self, mark, goodbye),
            Request::StatusChanged => actions::pause_for_hint(self),
            Request::Lookup(lookup) => {
                if let Some(player) = self.seats[mark].player_mut() {
                    lookups::answer(lookup, player, &self.context)?;
                }
            }
            Request::Account(command) => accounts::answer(self, mark, command)?,
            Request::Refresh(refresh) => {
                if let Some(player) = self.seats[mark].player_mut() {
                    logins::refresh(refresh, player, &self.context);
                }
            }
        }
        Ok(())
    }

    fn start_if_ready(&mut self) {
        if arrivals::are_ready(self) {
            self.start();
        }
    }

    fn start(&mut self) {
        let (number, variant) = (self.context.numbers.next_game(), self.room.offers.variant());
        debug!(game = number, "game started");
        let opening = self.seats.x.opening().or(self.seats.o.opening());
        let opening = opening.filter(|it| it.variant() == variant).cloned();
        self.room.start(number, opening.unwrap_or_else(|| self.room.opening()), Instant::now());
        self.start_turn();
        self.announce(Change::Started);
    }

    fn play(&mut self, mark: Mark, chosen: Move) -> Result<(), Refusal> {
        match self.room.play(mark, chosen)? {
            Some(ending) => self.end(ending),
            None => {
                self.start_turn();
                self.announce(Change::Moved);
                self.is_current = true;
            }
        }
        Ok(())
    }

    fn start_turn(&mut self) {
        if let Some(mark) = self.room.turn() {
            self.timers.start_turn(&self.room, mark, &self.context.metrics);
        }
    }

    /// Ends the running game, if there is one, with `mark` dropping out.
    fn drop_out(&mut self, mark: Mark, cause: Cause) {
        if let Ok(ending) = self.room.dropping_out(mark, cause) {
            self.end(ending);
        }
    }

    fn end(&mut self, ending: Ending) {
        if !self.room.end(ending) {
            return;
        }
        self.timers.game_ended(ending);
        self.context.game_log.record(&self.room, ending);
        accounts::record(self, ending);
        self.announce(Change::Ended(ending));
        strangers::report_ending(self, ending);
        self.is_unsettled = true;
    }

    /// Tells everyone of `change`, with a snapshot of the room as it now stands. Each player's
    /// session puts that into its own style.
    fn announce(&mut self, change: Change) {
        self.tell(snapshot::of_table(self), change);
    }

    /// Announces what has changed without an announcement of its own, and completes the output for
    /// this step. Changes are found by comparing, so no code can forget to report one.
    fn publish(&mut self) {
        if !mem::take(&mut self.is_current) {
            let now = snapshot::of_table(self);
            if self.latest.as_deref() != Some(&now) {
                self.tell(now, Change::Other);
            }
        }
        Mark::BOTH.into_iter().for_each(|mark| self.seats[mark].show_snapshot());
        strangers::report_waiting(self);
    }

    fn tell(&mut self, snapshot: Snapshot, change: Change) {
        let now = self.latest.insert(Arc::new(snapshot));
        for mark in Mark::BOTH {
            let seat = Some(self.room.own_seat(mark));
            self.seats[mark].tell(Update::Changed(now.clone(), seat, change));
        }
        self.link.pass_on(|| Update::Changed(now.clone(), None, change));
        self.context.directory.follow(now, change, self.link.room_id());
    }

    fn has_player(&self) -> bool {
        self.seats.x.player().is_some() || self.seats.o.player().is_some()
    }

    fn swap_marks(&mut self) {
        self.room.swap_marks();
        self.seats.swap();
    }
}
