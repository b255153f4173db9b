//! Tracks how long a player has been silent: outside a game between people, and while their first
//! move is due.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{
    activity::{Activity, Role},
    config::SessionConfig,
};
use crate::{
    deadline::earliest,
    protocol::{Goodbye, Limit},
};

/// Someone who has waited for longer than this is probably looking at another window.
const LONG_WAIT: Duration = Duration::from_secs(10);

pub struct IdleTracker {
    config: Arc<SessionConfig>,
    /// The idle timeout does not apply, as in an invitation.
    is_exempt: bool,
    /// Set when input pauses, and cleared by input or a move.
    idle_deadline: Option<Instant>,
    /// How long the player has delayed first moves, over any number of games, since their last
    /// line.
    delay: Duration,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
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
    pub fn new(config: Arc<SessionConfig>) -> IdleTracker {
        IdleTracker {
            config,
            is_exempt: false,
            idle_deadline: None,
            delay: Duration::ZERO,
            state: State::Present,
        }
    }

    pub fn set_exempt(&mut self, is_exempt: bool) {
        self.is_exempt = is_exempt;
    }

    pub fn reset_idle_timer(&mut self) {
        self.idle_deadline = None;
    }

    /// Any line shows that the player is there, but does not end their wait for somebody else.
    pub fn line_received(&mut self) {
        self.delay = Duration::ZERO;
        if !matches!(self.state, State::Waiting { .. }) {
            self.state = State::Present;
        }
    }

    pub fn stop_waiting(&mut self) {
        self.state = State::Present;
    }

    /// Brings both timers up to `now`. Returns when to call again, or fails after the idle timeout.
    pub fn tick(&mut self, activity: &Activity, now: Instant) -> Result<Option<Instant>, Goodbye> {
        if let State::Delaying { as_of } = self.state {
            self.delay += now - as_of;
        }
        let is_starting = activity.side().is_some() && activity.may_be_cancelled();
        self.state = match (activity.is_on_turn(), self.state) {
            _ if !is_starting && activity.waiting_in().is_none() => State::Present,
            (true, State::Away) | (false, State::Waiting { .. }) => self.state,
            (true, _) => State::Delaying { as_of: now },
            (false, _) => State::Waiting { since: now },
        };
        let away =
            self.config.away_timeout.filter(|_| matches!(self.state, State::Delaying { .. }));
        let away = away.map(|timeout| now + timeout.saturating_sub(self.delay));
        let may_time_out = !self.is_exempt
            && (activity.view().is_none()
                || activity.is_on_turn() && activity.is_playing(Role::AgainstComputer));
        let Some(timeout) = self.config.idle_timeout.filter(|_| may_time_out) else {
            return Ok(away);
        };
        match *self.idle_deadline.get_or_insert(now + timeout) {
            deadline if now < deadline => Ok(earliest(away, Some(deadline))),
            _ => Err(Goodbye::Limit(Limit::Idle)),
        }
    }

    /// Marks the player as away if they have delayed for too long.
    pub fn mark_away_if_due(&mut self) {
        if matches!(self.state, State::Delaying { .. })
            && self.config.away_timeout.is_some_and(|timeout| self.delay >= timeout)
        {
            self.state = State::Away;
        }
    }

    pub fn is_away(&self) -> bool {
        matches!(self.state, State::Away)
    }

    pub fn has_waited_long(&self, now: Instant) -> bool {
        matches!(self.state, State::Waiting { since } if now - since > LONG_WAIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Mark,
        protocol::Style,
        session::tests::{config, view},
    };

    #[test]
    fn delays_add_up_over_games_without_the_time_in_the_queue_and_a_line_ends_the_absence() {
        let (mut idle, start) = (IdleTracker::new(config(Style::Classic)), Instant::now());
        let at = |seconds| start + Duration::from_secs(seconds);
        let to_move = Activity::InGame { view: view(""), side: Some(Mark::X), key: None };
        assert_eq!(idle.tick(&to_move, start), Ok(Some(at(30))));
        idle.tick(&Activity::Waiting { room: None, key: None }, at(20)).unwrap();
        assert_eq!(idle.tick(&to_move, at(50)), Ok(Some(at(60))));
        idle.mark_away_if_due();
        assert!(!idle.is_away());
        idle.tick(&to_move, at(60)).unwrap();
        idle.mark_away_if_due();
        assert!(idle.is_away());
        idle.line_received();
        assert!(!idle.is_away());
    }
}
