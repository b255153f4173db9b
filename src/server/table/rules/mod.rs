//! The rules of a match: the clock, cancelling, forfeits, held seats, rematches, and what
//! follows an ending.
//!
//! This is a plain state machine. It is told what happened and when, answers with at most one
//! [`Change`], and says when it next needs a [`Rules::tick`].

mod kind;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, time::Duration};

use tokio::time::Instant;

pub use self::kind::Kind;
use crate::{
    game::{AnyGame, ByMark, Mark, Move, Variant},
    protocol::{Cause, Ending, Goodbye, Refusal, Score, Venue},
    server::config::Config,
};

pub struct Rules {
    kind: Kind,
    turn_timeout: Option<Duration>,
    /// How long a lost player's seat is held. Only rooms hold seats.
    seat_grace: Option<Duration>,
    /// The match is one game long.
    once: bool,
    game: AnyGame,
    /// How many moves the game started with.
    given: u8,
    score: Score,
    is_rematch: bool,
    phase: Phase,
    held_until: ByMark<Option<Instant>>,
    /// When a stopping server gives up on the game.
    stop_at: Option<Instant>,
}

enum Phase {
    Playing { turn_began: Instant, warned: bool },
    Over { ending: Ending, offer: Option<Mark>, someone_left: bool },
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

/// What follows an ending, when no rematch can.
#[derive(Debug, PartialEq, Eq)]
pub enum AfterGame {
    /// The first game was cancelled under this side, or its opponent is away. This side waits at
    /// its venue again.
    Rejoin(Mark, Venue),
    /// A rematch or a game against the computer was cancelled, so nobody has a place to go back to.
    Idle,
    /// One player has gone. The other knows that already if it `forfeited` the game.
    OpponentLeft {
        forfeited: bool,
    },
    Disconnect(Goodbye),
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
        Phase::Playing { turn_began: now, warned: false }
    }
}

impl Rules {
    /// Two people start a new game of the `agreed` variant. A computer's game starts from its
    /// opening.
    pub fn new(kind: Kind, agreed: Variant, config: &Config, now: Instant) -> Rules {
        let game = match &kind {
            Kind::People(_) => AnyGame::new(agreed),
            Kind::Computer { opening, .. } => opening.clone(),
        };
        Rules {
            turn_timeout: config.turn_timeout,
            seat_grace: kind.room().and(config.reconnect_grace),
            once: config.once,
            given: game.move_count() as u8,
            game,
            kind,
            score: Score::default(),
            is_rematch: false,
            phase: Phase::new_game(now),
            held_until: ByMark::default(),
            stop_at: None,
        }
    }

    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// The latest game, whether or not it is over.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    pub fn given(&self) -> u8 {
        self.given
    }

    pub fn running_game(&self) -> Option<&AnyGame> {
        matches!(self.phase, Phase::Playing { .. }).then_some(&self.game)
    }

    /// How the last game ended, and who has asked for another.
    pub fn between_games(&self) -> Option<(Ending, Option<Mark>)> {
        let Phase::Over { ending, offer, .. } = self.phase else { return None };
        Some((ending, offer))
    }

    pub fn score(&self) -> Score {
        self.score
    }

    pub fn is_rematch(&self) -> bool {
        self.is_rematch
    }

    /// A newcomer may be paired before they can type, so a game counts only once both have moved.
    pub fn may_be_cancelled(&self) -> bool {
        self.game.move_count() < usize::from(self.given) + 2
    }

    /// `None` while the players stay seated: the game is running, or a rematch may follow.
    pub fn after_game(&self) -> Option<AfterGame> {
        let Phase::Over { ending, someone_left, .. } = self.phase else { return None };
        Some(match (ending, &self.kind) {
            _ if self.stop_at.is_some() => AfterGame::Disconnect(Goodbye::Stopping),
            (Ending::Aborted, _) => AfterGame::Disconnect(Goodbye::Fault),
            (Ending::Cancelled(by, cause), Kind::People(venue))
                if !self.is_rematch || cause == Cause::Away =>
            {
                AfterGame::Rejoin(by.other(), venue.clone())
            }
            (Ending::Cancelled(..), _) => AfterGame::Idle,
            _ if self.once => AfterGame::Disconnect(Goodbye::GameOver),
            (Ending::Forfeited(_, Cause::Left), _) => AfterGame::OpponentLeft { forfeited: true },
            // Between games, a seat is held only while somebody is there to come back to.
            _ if someone_left || self.held_seats().count() == 2 => {
                AfterGame::OpponentLeft { forfeited: false }
            }
            _ => return None,
        })
    }

    pub fn allow_chat(&self) -> Result<(), Refusal> {
        match self.kind {
            Kind::People(_) => Ok(()),
            Kind::Computer { .. } => Err(Refusal::NobodyToHear),
        }
    }

    /// Nobody loses a game by asking for another.
    pub fn allow_moving_on(&self) -> Result<(), Refusal> {
        if self.running_game().is_some() && !self.may_be_cancelled() {
            Err(Refusal::GameUnderWay)
        } else if self.stop_at.is_some() {
            Err(Refusal::Stopping)
        } else {
            Ok(())
        }
    }

    /// A refused move changes nothing.
    pub fn play(&mut self, mark: Mark, chosen: Move, now: Instant) -> Result<Change, Refusal> {
        let Phase::Playing { turn_began, warned } = &mut self.phase else {
            return Err(Refusal::GameOver);
        };
        if self.game.next_mark() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.game.play(chosen)?;
        (*turn_began, *warned) = (now, false);
        let end = self.game.outcome().and_then(|outcome| self.end(Ending::Played(outcome)));
        Ok(end.unwrap_or(Change::Moved))
    }

    /// `mark` drops out of the game, or between games leaves the table.
    pub fn drop_out(&mut self, mark: Mark, cause: Cause) -> Option<Change> {
        if let Phase::Over { someone_left, .. } = &mut self.phase {
            *someone_left |= cause == Cause::Left;
            None
        } else if self.may_be_cancelled() {
            self.end(Ending::Cancelled(mark, cause))
        } else {
            self.end(Ending::Forfeited(mark, cause))
        }
    }

    /// `mark` has lost their connection. A room holds their seat, and elsewhere they drop out.
    pub fn lose_connection(&mut self, mark: Mark, now: Instant) -> Option<Change> {
        let Some(grace) = self.seat_grace.filter(|_| !self.may_be_cancelled()) else {
            return self.drop_out(mark, Cause::Left);
        };
        self.held_until[mark] = Some(now + grace);
        if let Phase::Over { offer, .. } = &mut self.phase {
            *offer = None;
        }
        Some(Change::SeatHeld(mark, grace))
    }

    pub fn held_seats(&self) -> impl Iterator<Item = Mark> {
        Mark::BOTH.into_iter().filter(|&mark| self.held_until[mark].is_some())
    }

    /// Gives up a held seat to someone who has come without a key: the one with the best
    /// `likeness` to them, or else the one that has been held longest.
    pub fn retake_seat<L: Ord>(&mut self, likeness: impl Fn(Mark) -> L) -> Option<Mark> {
        let mark =
            self.held_seats().min_by_key(|&it| (Reverse(likeness(it)), self.held_until[it]))?;
        self.fill_seat(mark);
        Some(mark)
    }

    pub fn fill_seat(&mut self, mark: Mark) {
        self.held_until[mark] = None;
    }

    /// Asks for a rematch or accepts one. A game that starts is of `variant`.
    pub fn ask_rematch(
        &mut self,
        mark: Mark,
        variant: Variant,
        now: Instant,
    ) -> Result<Change, Refusal> {
        let Phase::Over { offer, .. } = &mut self.phase else { return Err(Refusal::GameRunning) };
        match (offer.replace(mark), &self.kind) {
            (None, Kind::People(_)) => Ok(Change::RematchOffered(mark)),
            (Some(asker), _) if asker == mark => Err(Refusal::AlreadyOffered),
            // The computer never says no.
            (Some(_), _) | (None, Kind::Computer { .. }) => Ok(self.start_rematch(variant, now)),
        }
    }

    pub fn start_rematch(&mut self, variant: Variant, now: Instant) -> Change {
        self.start_game(variant, now);
        self.is_rematch = true;
        self.score.wins.swap();
        if let Kind::Computer { side, .. } = &mut self.kind {
            *side = side.other();
        }
        Change::Rematch
    }

    /// Replaces a game in which nobody has moved with one of `variant`, and returns whether it did.
    pub fn change_variant(&mut self, variant: Variant, now: Instant) -> bool {
        let is_replaceable =
            |it: &AnyGame| it.variant() != variant && it.move_count() == usize::from(self.given);
        let changes = self.running_game().is_some_and(is_replaceable) && self.stop_at.is_none();
        if changes {
            self.start_game(variant, now);
        }
        changes
    }

    fn start_game(&mut self, variant: Variant, now: Instant) {
        self.game = self.kind.opening(variant);
        (self.given, self.phase) = (self.game.move_count() as u8, Phase::new_game(now));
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
        let clock = match (&self.phase, self.turn_timeout) {
            // The computer has no clock, since its wait for a search is not its own doing.
            _ if matches!(self.kind, Kind::Computer { side, .. } if side == self.game.next_mark()) => {
                None
            }
            (&Phase::Playing { turn_began, warned }, Some(timeout)) => Some(match warned {
                false => (turn_began + (timeout - timeout / 4), Timer::Warning),
                true => (turn_began + timeout, Timer::Turn),
            }),
            _ => None,
        };
        let [x, o] = Mark::BOTH.map(|mark| Some((self.held_until[mark]?, Timer::Seat(mark))));
        let stop = self.stop_at.map(|at| (at, Timer::Stop));
        [clock, x, o, stop].into_iter().flatten().min_by_key(|&(at, _)| at)
    }

    /// The only way into [`Phase::Over`], which is why a game ends exactly once.
    fn end(&mut self, ending: Ending) -> Option<Change> {
        self.running_game()?;
        if let Some(outcome) = ending.outcome() {
            self.score.count(outcome);
        }
        self.phase = Phase::Over { ending, offer: None, someone_left: false };
        Some(Change::Ended(ending))
    }
}
