//! Every deadline of a table.

use std::{future::pending, sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{
    Table,
    seat::{Absence, Seat},
    turn_clock::TurnClock,
};
use crate::{
    game::Mark,
    net::Timer,
    protocol::{Clock, Ending, Name},
    server::{
        config::Config,
        monitoring::{ActiveGame, Metrics},
        room::Room,
    },
};

/// After this many cancelled games in a row, the next starts only after [`START_DELAY`], so that
/// leaving and joining over and over cannot send the other player a game each time.
const CANCELLATIONS_BEFORE_A_DELAY: u8 = 3;
const START_DELAY: Duration = Duration::from_millis(250);

/// What a side's first move gets on top of a clock that a player has chosen. A program may still be
/// starting.
const FIRST_MOVE_BONUS: Duration = Duration::from_secs(5);

pub struct Timers {
    per_move: Option<Duration>,
    /// Set while a game runs with somebody connected, which is when it counts as active.
    turn: Option<(TurnClock, ActiveGame)>,
    /// How many games in a row have been cancelled.
    cancellations: u8,
    pub start_at: Option<Instant>,
    /// When a stopping server gives up on the game.
    pub stop_at: Option<Instant>,
    timer: Timer,
}

#[derive(Clone, Copy)]
pub enum Timeout {
    Turn,
    /// The game may now be claimed from an absent player.
    Claim,
    /// This player has been absent for too long.
    Absence(Mark),
    Start,
    Stop,
}

impl Timers {
    pub fn new(per_move: Option<Duration>) -> Timers {
        Timers {
            per_move,
            turn: None,
            cancellations: 0,
            start_at: None,
            stop_at: None,
            timer: Timer::default(),
        }
    }

    pub fn start_turn(&mut self, room: &Room, mark: Mark, metrics: &Arc<Metrics>) {
        let allowed = match room.clock() {
            // The computer may have to wait for other people's searches.
            None => self.per_move.filter(|_| !matches!(room.names[mark], Name::Computer(_))),
            // A short clock would give the game to whoever is the first to be back after a restart.
            Some(_) if room.members.connection(mark).is_none() => None,
            Some(time) if room.game_counts() => Some(time),
            Some(time) => Some(time + FIRST_MOVE_BONUS),
        };
        let active = self.turn.take().map_or_else(|| ActiveGame::new(metrics), |(_, it)| it);
        self.turn = Some((TurnClock::start(allowed, Instant::now()), active));
    }

    pub fn set_time_per_move(&mut self, time: Option<Duration>) {
        self.per_move = time.or(self.per_move);
    }

    pub fn stop_clock(&mut self) {
        self.turn = None;
    }

    pub fn turn_clock(&mut self) -> Option<&mut TurnClock> {
        self.turn.as_mut().map(|(clock, _)| clock)
    }

    pub fn clock(&self) -> Clock {
        self.turn.as_ref().map(|(clock, _)| clock.reading(self.per_move)).unwrap_or_default()
    }

    pub fn game_ended(&mut self, ending: Ending) {
        self.stop_clock();
        let is_cancelled = matches!(ending, Ending::Cancelled(..));
        self.cancellations = if is_cancelled { self.cancellations.saturating_add(1) } else { 0 };
        self.start_at = (self.cancellations >= CANCELLATIONS_BEFORE_A_DELAY)
            .then(|| Instant::now() + START_DELAY);
    }

    pub fn last_game_was_cancelled(&self) -> bool {
        self.cancellations > 0
    }

    pub fn is_stopping(&self) -> bool {
        self.stop_at.is_some()
    }

    /// Waits for the timeout that [`next_timeout`] has returned. Cancel-safe.
    pub async fn wait_for(&mut self, due: Option<(Instant, Timeout)>) -> Timeout {
        let Some((deadline, timeout)) = due else { return pending().await };
        self.timer.until(Some(deadline)).await;
        timeout
    }
}

/// The timeout that is due next at `table`, and when.
pub fn next_timeout(table: &Table) -> Option<(Instant, Timeout)> {
    let (Table { room, seats, timers, .. }, config) = (table, &table.context.config);
    let mut next: Option<(Instant, Timeout)> = None;
    let mut consider = |deadline: Option<Instant>, timeout| {
        if let Some(at) = deadline.filter(|&at| next.is_none_or(|(first, _)| at < first)) {
            next = Some((at, timeout));
        }
    };
    consider(timers.turn.as_ref().and_then(|(clock, _)| clock.deadline()), Timeout::Turn);
    if let Some(mark) = Mark::find(|mark| seats[mark].is_empty()) {
        let is_known = table.latest.as_ref().is_some_and(|it| it.may_claim);
        consider(
            claim_opens(room, mark, &seats[mark], config).filter(|_| !is_known),
            Timeout::Claim,
        );
        consider(absence_ends(room, mark, &seats[mark], config), Timeout::Absence(mark));
    }
    consider(timers.start_at, Timeout::Start);
    consider(timers.stop_at, Timeout::Stop);
    next
}

/// When the absent player of `seat` runs out of time to come back. They then lose the game and
/// their offers, and if the room ends with a member, their seat.
pub fn absence_ends(room: &Room, mark: Mark, seat: &Seat, config: &Config) -> Option<Instant> {
    let (absence, rules) = (seat.absence().filter(|_| !room.members.is_free(mark))?, room.rules);
    let has_offer = room.offers.rematch().is_some_and(|offer| offer.by == mark);
    let matters = room.running().is_some() || has_offer || rules.ends_with_a_member();
    Some(absence.since + grace(room, mark, absence, config).filter(|_| matters)?)
}

/// When the game may be claimed from the absent player of `seat`.
pub fn claim_opens(room: &Room, mark: Mark, seat: &Seat, config: &Config) -> Option<Instant> {
    let (absence, rules) = (seat.absence().filter(|_| room.game_counts())?, room.rules);
    let grace = grace(room, mark, absence, config);
    Some(absence.since + rules.claim_after.filter(|&wait| Some(wait) < grace)?)
}

fn grace(room: &Room, mark: Mark, absence: &Absence, config: &Config) -> Option<Duration> {
    let grace = config.grace(room.rules, room.game_counts(), absence.is_web)?;
    // A short grace would give the game to whoever is the first to be back after a restart.
    let is_absent_since_restart = room.members.connection(mark).is_none();
    Some(if is_absent_since_restart { config.keep_time(room.rules) } else { grace })
}
