//! Tracks how long a player has been silent: outside a game between people, and while their first
//! move is due.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{config::SessionConfig, place::Place, profile::Profile};
use crate::{
    deadline::earliest,
    protocol::{Goodbye, Limit, Notice, OwnSeat, Snapshot},
};

/// Someone who has waited for longer than this is probably looking at another window.
pub const LONG_WAIT: Duration = Duration::from_secs(10);
/// How long a guest has to log in, on a server that is for members only.
const LOGIN_TIME: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct IdleTracker {
    /// When the player is closed as idle. Input or a move clears it, and the next tick sets it
    /// anew.
    idle_deadline: Option<Instant>,
    /// Whether `idle_deadline` is the end of the [`LOGIN_TIME`], which input does not extend.
    awaits_login: bool,
    /// How long the player has delayed first moves, over any number of games, since their last
    /// line.
    delay: Duration,
    /// The player has been told that they will soon be away.
    is_warned: bool,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Present,
    /// Waiting for an opponent, or for the opponent's first move.
    Waiting {
        since: Instant,
    },
    /// The player's own first move is due. `delay` counts up to `as_of`.
    Delaying {
        as_of: Instant,
    },
    Away,
}

impl IdleTracker {
    pub fn reset_idle_timer(&mut self) {
        self.idle_deadline.take_if(|_| !self.awaits_login);
    }

    /// Any line shows that the player is there, but does not end their wait for somebody else.
    pub fn line_received(&mut self) {
        (self.delay, self.is_warned) = (Duration::ZERO, false);
        if !matches!(self.state, State::Waiting { .. }) {
            self.state = State::Present;
        }
    }

    pub fn stop_waiting(&mut self) {
        self.state = State::Present;
    }

    /// Brings both timers up to `now`. Returns when to call again, or fails after the idle timeout.
    pub fn tick(
        &mut self,
        place: &Place,
        profile: &Profile,
        now: Instant,
    ) -> Result<Option<Instant>, Goodbye> {
        if let State::Delaying { as_of } = self.state {
            self.delay += now - as_of;
        }
        self.state = match (place.is_on_turn(), self.state) {
            _ if !place.may_be_cancelled() && !awaits_an_opponent(place) => State::Present,
            (true, State::Away) | (false, State::Waiting { .. }) => self.state,
            (true, _) => State::Delaying { as_of: now },
            (false, _) => State::Waiting { since: now },
        };
        self.is_warned &= matches!(self.state, State::Delaying { .. });
        let away = self.time_until_away(&profile.config).map(|left| now + left);
        if away == Some(now) {
            self.state = State::Away;
        }
        if self.awaits_login != profile.must_log_in() {
            (self.awaits_login, self.idle_deadline) = (profile.must_log_in(), None);
        }
        let (timeout, limit) = match profile.config.idle_timeout {
            _ if self.awaits_login => (LOGIN_TIME, Limit::NoLogin),
            Some(timeout) if may_time_out(place) => (timeout, Limit::Idle),
            _ => {
                self.idle_deadline = None;
                return Ok(away);
            }
        };
        match *self.idle_deadline.get_or_insert(now + timeout) {
            deadline if now < deadline => Ok(earliest(away, Some(deadline))),
            _ => Err(Goodbye::Limit(limit)),
        }
    }

    /// When to warn a player who will soon be away, as of the latest tick. Only a public game has
    /// the warning, since being away cancels no other.
    pub fn warning_due(
        &self,
        place: &Place,
        config: &SessionConfig,
        now: Instant,
    ) -> Option<Instant> {
        let (left, timeout) = self.time_until_away(config).zip(config.away_timeout)?;
        let is_public = place.own_game().is_some_and(|it| it.rules.is_public);
        (is_public && !self.is_warned).then(|| now + left.saturating_sub(timeout / 3))
    }

    pub fn warn(&mut self, config: &SessionConfig) -> Option<Notice> {
        self.is_warned = true;
        self.time_until_away(config).map(Notice::MoveSoon)
    }

    fn time_until_away(&self, config: &SessionConfig) -> Option<Duration> {
        let is_delaying = matches!(self.state, State::Delaying { .. });
        Some(config.away_timeout.filter(|_| is_delaying)?.saturating_sub(self.delay))
    }

    pub fn is_away(&self) -> bool {
        matches!(self.state, State::Away)
    }

    pub fn has_waited_long(&self, now: Instant) -> bool {
        matches!(self.state, State::Waiting { since } if now - since > LONG_WAIT)
    }
}

fn awaits_an_opponent(place: &Place) -> bool {
    let is_alone = |(now, seat): (&Arc<Snapshot>, OwnSeat)| !now.is_connected(seat.mark.other());
    place.waiting().is_some()
        || place.has_asked_for_rematch() && place.snapshot().zip(place.seat()).is_some_and(is_alone)
}

/// Silence is normal for a spectator, in a room that keeps its seats, and while a clock or an
/// opponent decides how long a move takes.
fn may_time_out(place: &Place) -> bool {
    match place {
        Place::Menu | Place::Queue { .. } => true,
        Place::Room { now, seat } if seat.is_none() || now.rules.keeps_seats() => false,
        Place::Room { now, .. } => {
            now.turn().is_none() || now.rules.has_computer && place.is_on_turn()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Mark,
        protocol::Style,
        session::tests::{config, in_game},
    };

    #[test]
    fn delays_add_up_over_games_without_the_time_in_the_queue_and_a_line_ends_the_absence() {
        let (mut idle, start) = (IdleTracker::default(), Instant::now());
        let profile = Profile::new(1, &config(Style::Classic));
        let at = |seconds| start + Duration::from_secs(seconds);
        let to_move = in_game("", Some(Mark::X));
        assert_eq!(idle.tick(&to_move, &profile, start), Ok(Some(at(30))));
        idle.tick(&Place::Queue { key: None }, &profile, at(20)).unwrap();
        assert_eq!(idle.tick(&to_move, &profile, at(50)), Ok(Some(at(60))));
        assert!(!idle.is_away());
        idle.tick(&to_move, &profile, at(60)).unwrap();
        assert!(idle.is_away());
        idle.line_received();
        assert!(!idle.is_away());
    }
}
