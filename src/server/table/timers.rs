//! Every deadline of a table. The task asks which is due next.

use std::time::Duration;

use tokio::time::Instant;

use super::{
    seat::{Absence, Seat},
    turn_clock::TurnClock,
};
use crate::{
    game::{ByMark, Mark},
    protocol::{Clock, Ending},
    server::{
        config::Config,
        room::{Room, Tenure},
    },
};

/// After this many cancelled games in a row, the next starts only after [`START_DELAY`], so that
/// leaving and joining over and over cannot send the other player a game each time.
const CANCELLATIONS_BEFORE_A_DELAY: u8 = 3;
const START_DELAY: Duration = Duration::from_millis(250);

pub struct Timers {
    per_move: Option<Duration>,
    /// Set while a game runs with somebody connected.
    pub turn: Option<TurnClock>,
    cancellations: u8,
    pub start_at: Option<Instant>,
    /// When a stopping server gives up on the game.
    pub stop_at: Option<Instant>,
}

#[derive(Clone, Copy)]
pub enum Timeout {
    Turn,
    /// The game may be claimed from this absent player.
    Claim(Mark),
    Absence(Mark),
    Start,
    Stop,
}

impl Timers {
    pub fn new(per_move: Option<Duration>) -> Timers {
        Timers { per_move, turn: None, cancellations: 0, start_at: None, stop_at: None }
    }

    /// The computer has no clock, since its wait for a search is not its own doing.
    pub fn start_turn(&mut self, seat: &Seat, now: Instant) {
        let allowed = self.per_move.filter(|_| !matches!(seat, Seat::Computer(_)));
        self.turn = Some(TurnClock::start(allowed, now));
    }

    pub fn clock(&self) -> Clock {
        self.turn.map(|turn| turn.reading(self.per_move)).unwrap_or_default()
    }

    pub fn game_ended(&mut self, ending: Ending) {
        let is_cancelled = matches!(ending, Ending::Cancelled(..));
        self.cancellations = if is_cancelled { self.cancellations.saturating_add(1) } else { 0 };
        self.start_at = (self.cancellations >= CANCELLATIONS_BEFORE_A_DELAY)
            .then(|| Instant::now() + START_DELAY);
    }

    pub fn last_game_was_cancelled(&self) -> bool {
        self.cancellations > 0
    }

    pub fn next(
        &self,
        room: &Room,
        seats: &ByMark<Seat>,
        config: &Config,
    ) -> Option<(Instant, Timeout)> {
        let mut next: Option<(Instant, Timeout)> = None;
        let mut consider = |deadline: Option<Instant>, timeout| {
            if let Some(at) = deadline.filter(|&at| next.is_none_or(|(first, _)| at < first)) {
                next = Some((at, timeout));
            }
        };
        consider(self.turn.and_then(|turn| turn.deadline()), Timeout::Turn);
        for mark in Mark::BOTH {
            if let Some(absence) = seats[mark].absence() {
                let claim = claim_opens(room, mark, &seats[mark], config);
                consider(claim.filter(|_| !absence.may_be_claimed), Timeout::Claim(mark));
                consider(absence_ends(room, mark, &seats[mark], config), Timeout::Absence(mark));
            }
        }
        consider(self.start_at, Timeout::Start);
        consider(self.stop_at, Timeout::Stop);
        next
    }
}

/// When the absence of `mark` costs them the game, or in a public game their seat.
pub fn absence_ends(room: &Room, mark: Mark, seat: &Seat, config: &Config) -> Option<Instant> {
    let (absence, rules) = (seat.absence().filter(|_| !room.is_free(mark))?, room.rules());
    let matters = room.running().is_some() || rules.tenure == Tenure::OneMatch;
    Some(absence.since + grace(room, mark, absence, config).filter(|_| matters)?)
}

/// When the game may be claimed from the absent player of `seat`.
pub fn claim_opens(room: &Room, mark: Mark, seat: &Seat, config: &Config) -> Option<Instant> {
    let (absence, rules) = (seat.absence().filter(|_| room.game_counts())?, room.rules());
    let grace = grace(room, mark, absence, config);
    Some(absence.since + rules.claim_after.filter(|&wait| Some(wait) < grace)?)
}

fn grace(room: &Room, mark: Mark, absence: &Absence, config: &Config) -> Option<Duration> {
    let grace = room.rules().grace(config, room.game_counts(), absence.is_web)?;
    // A short grace would give the game to whoever is the first to be back after a restart.
    let was_cut_off_by_restart = room.guests()[mark].is_none();
    Some(if was_cut_off_by_restart { room.rules().keep(config) } else { grace })
}
