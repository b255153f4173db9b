//! The rules of a match: the clock, cancelling, forfeits, held seats and rematches.
//!
//! This is a plain state machine. It is told what happened and when, answers with at most one
//! [`Change`], and says when it next needs a [`Rules::tick`].

use std::time::Duration;

use tokio::time::Instant;

use crate::{
    game::{ByMark, Cell, Game, Mark, Outcome},
    protocol::{Cause, Ending, Refusal, Score},
};

pub struct Rules {
    turn_timeout: Option<Duration>,
    /// How long a lost player's seat is held. Only rooms hold seats.
    seat_grace: Option<Duration>,
    game: Game,
    score: Score,
    phase: Phase,
    /// When a stopping server gives up on the game.
    stop_at: Option<Instant>,
}

enum Phase {
    Playing { turn_began: Instant, warned: bool, held_until: ByMark<Option<Instant>> },
    Over { ending: Ending, offer: Option<Mark> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Moved,
    /// The player on turn has this long left.
    Hurry(Duration),
    SeatHeld(Mark, Duration),
    Ended(Ending),
    RematchOffered(Mark),
    /// A new game has begun, with the marks swapped.
    Rematch,
}

#[derive(Clone, Copy)]
enum Timer {
    Warning,
    Turn,
    Seat(Mark),
    Stop,
}

impl Phase {
    fn new_game(now: Instant) -> Phase {
        Phase::Playing { turn_began: now, warned: false, held_until: ByMark::default() }
    }
}

impl Rules {
    pub fn new(
        turn_timeout: Option<Duration>,
        seat_grace: Option<Duration>,
        now: Instant,
    ) -> Rules {
        let (game, score, phase) = (Game::new(), Score::default(), Phase::new_game(now));
        Rules { turn_timeout, seat_grace, game, score, phase, stop_at: None }
    }

    pub fn game(&self) -> Game {
        self.game
    }

    pub fn score(&self) -> Score {
        self.score
    }

    /// `None` while a game is running.
    pub fn ending(&self) -> Option<Ending> {
        match self.phase {
            Phase::Playing { .. } => None,
            Phase::Over { ending, .. } => Some(ending),
        }
    }

    /// Whether leaving now would lose a game.
    pub fn is_under_way(&self) -> bool {
        self.ending().is_none() && self.game.both_have_moved()
    }

    pub fn is_stopping(&self) -> bool {
        self.stop_at.is_some()
    }

    /// A refused move changes nothing.
    pub fn play(&mut self, mark: Mark, cell: Cell, now: Instant) -> Result<Change, Refusal> {
        let Phase::Playing { turn_began, warned, .. } = &mut self.phase else {
            return Err(Refusal::GameOver);
        };
        if self.game.next_mark() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.game.play(cell)?;
        (*turn_began, *warned) = (now, false);
        let end = self.game.outcome().and_then(|outcome| self.end(Ending::Played(outcome)));
        Ok(end.unwrap_or(Change::Moved))
    }

    /// `mark` drops out of the game, if one is running.
    pub fn drop_out(&mut self, mark: Mark, cause: Cause) -> Option<Change> {
        if self.game.both_have_moved() {
            self.end(Ending::Forfeited(mark, cause))
        } else {
            self.end(Ending::Cancelled(mark, cause))
        }
    }

    /// Like dropping out, except that the seat is held where seats are.
    pub fn lose_connection(&mut self, mark: Mark, now: Instant) -> Option<Change> {
        match (&mut self.phase, self.seat_grace) {
            (Phase::Playing { held_until, .. }, Some(grace)) if self.game.both_have_moved() => {
                held_until[mark] = Some(now + grace);
                Some(Change::SeatHeld(mark, grace))
            }
            _ => self.drop_out(mark, Cause::Left),
        }
    }

    /// Gives up a held seat to someone who has come back: one that `is_theirs`, or else the one
    /// that has been held longest.
    pub fn retake_seat(&mut self, is_theirs: impl Fn(Mark) -> bool) -> Option<Mark> {
        let Phase::Playing { held_until, .. } = &mut self.phase else { return None };
        let held = Mark::BOTH.into_iter().filter(|&mark| held_until[mark].is_some());
        let mark = held.min_by_key(|&mark| (!is_theirs(mark), held_until[mark]))?;
        held_until[mark] = None;
        Some(mark)
    }

    pub fn ask_rematch(&mut self, mark: Mark, now: Instant) -> Result<Change, Refusal> {
        let Phase::Over { offer, .. } = &mut self.phase else { return Err(Refusal::GameRunning) };
        match offer.replace(mark) {
            None => Ok(Change::RematchOffered(mark)),
            Some(asker) if asker == mark => Err(Refusal::AlreadyOffered),
            Some(_) => {
                (self.game, self.phase) = (Game::new(), Phase::new_game(now));
                self.score.wins.swap();
                Ok(Change::Rematch)
            }
        }
    }

    pub fn stop_at(&mut self, deadline: Instant) {
        self.stop_at = Some(deadline);
    }

    /// Ends the game, if one is running, with no result.
    pub fn abort(&mut self) -> Option<Change> {
        self.end(Ending::Aborted)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.next_timer().map(|(at, _)| at)
    }

    /// Acts on the earliest timer, if it is due.
    pub fn tick(&mut self, now: Instant) -> Option<Change> {
        match self.next_timer().filter(|&(at, _)| at <= now)?.1 {
            Timer::Warning => {
                if let Phase::Playing { warned, .. } = &mut self.phase {
                    *warned = true;
                }
                Some(Change::Hurry(self.turn_timeout? / 4))
            }
            Timer::Turn => self.drop_out(self.game.next_mark(), Cause::Timeout),
            Timer::Seat(mark) => self.drop_out(mark, Cause::Left),
            Timer::Stop => self.abort(),
        }
    }

    fn next_timer(&self) -> Option<(Instant, Timer)> {
        let Phase::Playing { turn_began, warned, held_until } = self.phase else { return None };
        let clock = self.turn_timeout.map(|timeout| match warned {
            false => (turn_began + (timeout - timeout / 4), Timer::Warning),
            true => (turn_began + timeout, Timer::Turn),
        });
        let [x, o] = Mark::BOTH.map(|mark| Some((held_until[mark]?, Timer::Seat(mark))));
        let stop = self.stop_at.map(|at| (at, Timer::Stop));
        [clock, x, o, stop].into_iter().flatten().min_by_key(|&(at, _)| at)
    }

    /// The only way out of [`Phase::Playing`], which is why a game ends exactly once.
    fn end(&mut self, ending: Ending) -> Option<Change> {
        if self.ending().is_some() {
            return None;
        }
        match ending.outcome() {
            Some(Outcome::Win(mark)) => self.score.wins[mark] += 1,
            Some(Outcome::Draw) => self.score.draws += 1,
            None => {}
        }
        self.phase = Phase::Over { ending, offer: None };
        Some(Change::Ended(ending))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::MoveError;

    const MINUTE: Duration = Duration::from_secs(60);

    fn after(positions: &str, now: Instant) -> Rules {
        let mut rules = Rules::new(Some(4 * MINUTE), Some(MINUTE), now);
        for &cell in Game::after(positions).moves() {
            rules.play(rules.game.next_mark(), cell, now).unwrap();
        }
        rules
    }

    #[test]
    fn dropping_out_cancels_until_both_have_moved_and_then_loses() {
        let ending = |positions| after(positions, Instant::now()).drop_out(Mark::X, Cause::Left);
        assert_eq!(ending("5"), Some(Change::Ended(Ending::Cancelled(Mark::X, Cause::Left))));
        assert_eq!(ending("51"), Some(Change::Ended(Ending::Forfeited(Mark::X, Cause::Left))));
        assert_eq!(ending("14253"), None);
    }

    #[test]
    fn an_illegal_move_changes_neither_the_game_nor_the_clock() {
        let now = Instant::now();
        let mut rules = after("5", now);
        assert_eq!(rules.play(Mark::X, Cell::ALL[0], now + MINUTE), Err(Refusal::NotYourTurn));
        assert_eq!(rules.play(Mark::O, Cell::ALL[4], now + MINUTE), Err(MoveError::Taken.into()));
        assert_eq!((rules.game(), rules.deadline()), (Game::after("5"), Some(now + 3 * MINUTE)));
    }

    #[test]
    fn a_late_tick_still_fires_the_timers_in_order() {
        let now = Instant::now();
        let mut rules = after("51", now);
        assert_eq!(rules.tick(now + 2 * MINUTE), None);
        let ticks: Vec<_> = std::iter::from_fn(|| rules.tick(now + 60 * MINUTE)).collect();
        let timeout = Ending::Forfeited(Mark::X, Cause::Timeout);
        assert_eq!(ticks, [Change::Hurry(MINUTE), Change::Ended(timeout)]);
    }

    #[test]
    fn with_two_seats_held_a_known_name_gets_its_own_and_anyone_else_the_oldest() {
        let now = Instant::now();
        let both_lost = || {
            let mut rules = after("51", now);
            rules.lose_connection(Mark::O, now);
            rules.lose_connection(Mark::X, now + MINUTE / 2);
            rules
        };
        assert_eq!(both_lost().retake_seat(|mark| mark == Mark::X), Some(Mark::X));
        let mut rules = both_lost();
        let taken: Vec<_> = std::iter::from_fn(|| rules.retake_seat(|_| false)).collect();
        assert_eq!(taken, [Mark::O, Mark::X]);
    }
}
