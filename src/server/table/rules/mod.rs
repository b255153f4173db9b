//! The rules of a match: the clock, cancelling, forfeits, held seats, rematches, and what
//! follows an ending.
//!
//! This is a plain state machine. It is told what happened and when, answers with at most one
//! [`Change`], and says when it next needs a [`Rules::tick`].

mod hold;
mod kind;
mod terms;
#[cfg(test)]
mod tests;
mod turn_clock;

use std::{cmp::Reverse, time::Duration};

use tokio::time::Instant;

use self::{
    hold::{Claim, Hold},
    turn_clock::TurnClock,
};
pub use self::{
    kind::Kind,
    terms::{Basis, Terms},
};
use crate::{
    game::{AnyGame, ByMark, Mark, Move},
    protocol::{CLAIM_AFTER, Cause, Clock, Ending, Goodbye, Refusal, Score, Venue},
};

pub struct Rules {
    kind: Kind,
    /// Those of the latest game.
    terms: Terms,
    /// The match is one game long.
    once: bool,
    game: AnyGame,
    /// How many moves the game started with.
    given: u8,
    undos: u32,
    /// Both sides had moved before an undo, which cannot make the game one that may be cancelled.
    has_counted: bool,
    score: Score,
    is_rematch: bool,
    phase: Phase,
    /// Following has restarted this game, which it does only once.
    has_followed: bool,
    holds: ByMark<Option<Hold>>,
    /// When a stopping server gives up on the game.
    stop_at: Option<Instant>,
}

enum Phase {
    Playing(TurnClock),
    Over { ending: Ending, offer: Option<Mark>, departure: Option<Departure> },
}

/// When a player left the table for good.
#[derive(Clone, Copy, PartialEq)]
enum Departure {
    DuringGame,
    AfterGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Moved,
    /// This move has been taken back, with the answer to it.
    Undone(Move),
    /// The player on turn has this long left.
    Hurry(Duration),
    /// The clock has been paused, or runs again.
    Clock,
    SeatHeld(Mark, Duration),
    /// This side may now claim the game.
    ClaimOpened(Mark),
    Ended(Ending),
    RematchOffered(Mark),
    /// This side has said no to the other's offer.
    RematchDeclined(Mark),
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
    Turn,
    Claim(Mark),
    Seat(Mark),
    Stop,
}

impl Rules {
    /// A computer's game starts from its opening, whatever variant the terms have.
    pub fn new(kind: Kind, terms: Terms, once: bool, now: Instant) -> Rules {
        let game = match &kind {
            Kind::People(_) => AnyGame::new(terms.variant),
            Kind::Computer { opening, .. } => opening.clone(),
        };
        Rules {
            phase: Phase::Playing(start_turn(&kind, &game, terms, now)),
            given: game.move_count() as u8,
            undos: 0,
            has_counted: false,
            game,
            kind,
            terms,
            once,
            score: Score::default(),
            is_rematch: false,
            has_followed: false,
            holds: ByMark::default(),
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

    /// `None` in a game between people.
    pub fn undos(&self) -> Option<u32> {
        matches!(self.kind, Kind::Computer { .. }).then_some(self.undos)
    }

    pub fn running_game(&self) -> Option<&AnyGame> {
        matches!(self.phase, Phase::Playing(_)).then_some(&self.game)
    }

    /// How the last game ended, and who has asked for another.
    pub fn between_games(&self) -> Option<(Ending, Option<Mark>)> {
        let Phase::Over { ending, offer, .. } = self.phase else { return None };
        Some((ending, offer))
    }

    pub fn clock(&self, now: Instant) -> Clock {
        let Phase::Playing(turn) = self.phase else { return Clock::default() };
        let as_of = (!turn.is_paused()).then_some(now.into_std());
        Clock { per_move: self.terms.times.turn_timeout, left: turn.left(now), as_of }
    }

    pub fn score(&self) -> Score {
        self.score
    }

    pub fn is_rematch(&self) -> bool {
        self.is_rematch
    }

    /// A newcomer may be paired before they can type, so a game counts only once both have moved.
    pub fn may_be_cancelled(&self) -> bool {
        !self.has_counted && self.game.move_count() < usize::from(self.given) + 2
    }

    /// Whether the side whose seat is not held may claim the game.
    pub fn may_be_claimed(&self) -> bool {
        self.running_game().is_some() && self.holds().any(|(_, it)| it.claim == Claim::Open)
    }

    /// `None` while the players stay seated: the game is running, or a rematch may follow.
    pub fn after_game(&self) -> Option<AfterGame> {
        let Phase::Over { ending, departure, .. } = self.phase else { return None };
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
            // Between games, a seat is held only while somebody is there to come back to.
            _ if departure.is_some() || self.held_seats().count() == 2 => {
                AfterGame::OpponentLeft { forfeited: departure == Some(Departure::DuringGame) }
            }
            _ => return None,
        })
    }

    /// [`Rules::after_game`], once the table is no longer kept to show someone how the game ended.
    pub fn closing(&self) -> Option<AfterGame> {
        let is_kept = self.holds().any(|(_, it)| it.has_missed_the_ending);
        self.after_game().filter(|it| !(is_kept && matches!(it, AfterGame::OpponentLeft { .. })))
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
        if self.running_game().ok_or(Refusal::GameOver)?.next_mark() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.game.play(chosen)?;
        self.phase = Phase::Playing(start_turn(&self.kind, &self.game, self.terms, now));
        let end = self.game.outcome().and_then(|outcome| self.end(Ending::Played(outcome)));
        Ok(end.unwrap_or(Change::Moved))
    }

    /// Goes back to just before the last move of `mark`, whose turn then starts afresh.
    pub fn undo(&mut self, mark: Mark, now: Instant) -> Result<Change, Refusal> {
        self.running_game().and(self.undos()).ok_or(Refusal::NoUndo)?;
        let played = self.game.moves().enumerate().skip(self.given.into());
        let own = played.filter(|(index, _)| Mark::BOTH[index % 2] == mark);
        let (index, undone) = own.last().ok_or(Refusal::NothingToUndo)?;
        (self.has_counted, self.undos) = (!self.may_be_cancelled(), self.undos.saturating_add(1));
        self.game = self.game.rewound(index);
        self.phase = Phase::Playing(start_turn(&self.kind, &self.game, self.terms, now));
        Ok(Change::Undone(undone))
    }

    /// Pauses the clock or lets it run, unless that is so already.
    pub fn set_paused(&mut self, is_paused: bool, now: Instant) -> Option<Change> {
        let Phase::Playing(turn) = &mut self.phase else { return None };
        (turn.is_paused() != is_paused).then(|| {
            turn.toggle_pause(now);
            Change::Clock
        })
    }

    /// `mark` drops out of the game, or between games leaves the table.
    pub fn drop_out(&mut self, mark: Mark, cause: Cause) -> Option<Change> {
        if let Phase::Over { departure, .. } = &mut self.phase {
            *departure = departure.or((cause == Cause::Left).then_some(Departure::AfterGame));
            None
        } else if self.may_be_cancelled() {
            self.end(Ending::Cancelled(mark, cause))
        } else {
            self.end(Ending::Forfeited(mark, cause))
        }
    }

    /// `mark` has lost their connection, and drops out unless their seat is held.
    pub fn lose_connection(&mut self, mark: Mark, is_web: bool, now: Instant) -> Option<Change> {
        let is_held = match is_web {
            // A page comes back by itself, and a reload should not even cancel a game.
            true => !self.kind.is_public(),
            false => self.kind.room().is_some() && !self.may_be_cancelled(),
        };
        let Some(grace) = self.terms.times.reconnect_grace.filter(|_| is_held) else {
            return self.drop_out(mark, Cause::Left);
        };
        // A program may rely on the whole grace.
        let may_be_claimed = self.terms.is_friendly && grace > CLAIM_AFTER;
        let claim = if may_be_claimed { Claim::From(now + CLAIM_AFTER) } else { Claim::Never };
        self.holds[mark] = Some(Hold { until: now + grace, claim, has_missed_the_ending: false });
        if let Phase::Over { offer, .. } = &mut self.phase {
            *offer = None;
        }
        Some(Change::SeatHeld(mark, grace))
    }

    /// `mark` ends the game that their opponent has been missing from. That seat stays held.
    pub fn claim(&mut self, mark: Mark, now: Instant) -> Result<Change, Refusal> {
        let change = match self.running_game().and(self.holds[mark.other()]).map(|it| it.claim) {
            Some(Claim::Open) => self.drop_out(mark.other(), Cause::Left),
            Some(Claim::From(opens)) => return Err(Refusal::ClaimTooEarly(opens - now)),
            Some(Claim::Never) | None => None,
        };
        change.ok_or(Refusal::NothingToClaim)
    }

    pub fn is_held(&self, mark: Mark) -> bool {
        self.holds[mark].is_some()
    }

    /// The seat that has been held for longer comes first.
    pub fn held_seats(&self) -> impl DoubleEndedIterator<Item = Mark> + use<> {
        let mut holds = Mark::BOTH.map(|mark| self.holds[mark].map(|it| (it.until, mark)));
        holds.sort_by_key(|hold| hold.map(|(until, _)| until));
        holds.into_iter().flatten().map(|(_, mark)| mark)
    }

    /// Gives up a held seat to someone who has come without a key: the one with the best
    /// `likeness` to them, or else the one that has been held longest.
    pub fn retake_seat<L: Ord>(&mut self, likeness: impl Fn(Mark) -> L) -> Option<Mark> {
        let mark = self.held_seats().min_by_key(|&it| Reverse(likeness(it)))?;
        self.fill_seat(mark);
        Some(mark)
    }

    pub fn fill_seat(&mut self, mark: Mark) {
        self.holds[mark] = None;
    }

    /// Stops holding the seat of `mark`, who has then left.
    pub fn give_up_seat(&mut self, mark: Mark) -> Option<Change> {
        self.holds[mark] = None;
        self.drop_out(mark, Cause::Left)
    }

    /// Asks for a rematch or accepts one. A game that starts is on `terms`.
    pub fn ask_rematch(
        &mut self,
        mark: Mark,
        terms: Terms,
        now: Instant,
    ) -> Result<Change, Refusal> {
        let Phase::Over { offer, .. } = &mut self.phase else { return Err(Refusal::GameRunning) };
        match (offer.replace(mark), &self.kind) {
            (None, Kind::People(_)) => Ok(Change::RematchOffered(mark)),
            (Some(asker), _) if asker == mark => Err(Refusal::AlreadyOffered),
            // The computer never says no.
            (Some(_), _) | (None, Kind::Computer { .. }) => Ok(self.start_rematch(terms, now)),
        }
    }

    /// Turns down the other side's offer, if there is one.
    pub fn decline_rematch(&mut self, mark: Mark) -> Option<Change> {
        let Phase::Over { offer, .. } = &mut self.phase else { return None };
        offer.take_if(|asker| *asker != mark).map(|_| Change::RematchDeclined(mark))
    }

    pub fn start_rematch(&mut self, terms: Terms, now: Instant) -> Change {
        (self.is_rematch, self.has_followed) = (true, false);
        self.score.wins.swap();
        if let Kind::Computer { side, .. } = &mut self.kind {
            *side = side.other();
        }
        self.start_game(terms, now);
        Change::Rematch
    }

    /// Replaces a game in which nobody has moved with one of the variant that `terms` have, and
    /// returns whether it did. No player can do that again and again, or no game would start.
    pub fn change_variant(&mut self, terms: Terms, now: Instant) -> bool {
        let is_allowed = match terms.basis {
            Basis::Agreed => true,
            Basis::Followed => !self.has_followed,
            // Whoever only went along may still object.
            Basis::Disputed => self.terms.basis == Basis::Followed,
        };
        let is_replaceable = |it: &AnyGame| {
            it.variant() != terms.variant
                && it.move_count() == usize::from(self.given)
                && !self.has_counted
        };
        let changes = is_allowed
            && self.running_game().is_some_and(is_replaceable)
            && self.stop_at.is_none()
            && self.holds().count() == 0;
        if changes {
            self.has_followed |= terms.basis == Basis::Followed;
            self.start_game(terms, now);
        }
        changes
    }

    fn start_game(&mut self, terms: Terms, now: Instant) {
        (self.game, self.terms) = (self.kind.opening(terms.variant), terms);
        (self.given, self.undos, self.has_counted) = (self.game.move_count() as u8, 0, false);
        self.phase = Phase::Playing(start_turn(&self.kind, &self.game, terms, now));
    }

    pub fn stop_at(&mut self, deadline: Instant) {
        self.stop_at = Some(deadline);
    }

    pub fn is_stopping(&self) -> bool {
        self.stop_at.is_some()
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
            Timer::Turn => {
                let Phase::Playing(turn) = &mut self.phase else { return None };
                let warning = turn.take_warning().map(Change::Hurry);
                warning.or_else(|| self.drop_out(self.game.next_mark(), Cause::Timeout))
            }
            Timer::Claim(mark) => {
                self.holds[mark].as_mut()?.claim = Claim::Open;
                self.running_game().map(|_| Change::ClaimOpened(mark.other()))
            }
            Timer::Seat(mark) => self.give_up_seat(mark),
            Timer::Stop => self.abort(),
        }
    }

    fn next_timer(&self) -> Option<(Instant, Timer)> {
        let turn = match self.phase {
            Phase::Playing(turn) => turn.deadline().map(|at| (at, Timer::Turn)),
            Phase::Over { .. } => None,
        };
        let holds = self.holds().map(|(mark, hold)| match hold.claim {
            Claim::From(at) => (at, Timer::Claim(mark)),
            Claim::Never | Claim::Open => (hold.until, Timer::Seat(mark)),
        });
        let stop = self.stop_at.map(|at| (at, Timer::Stop));
        turn.into_iter().chain(holds).chain(stop).min_by_key(|&(at, _)| at)
    }

    fn holds(&self) -> impl Iterator<Item = (Mark, Hold)> {
        Mark::BOTH.into_iter().filter_map(|mark| Some((mark, self.holds[mark]?)))
    }

    /// The only way into [`Phase::Over`], which is why a game ends exactly once.
    fn end(&mut self, ending: Ending) -> Option<Change> {
        self.running_game()?;
        if let Some(outcome) = ending.outcome() {
            self.score.count(outcome);
        }
        for hold in [&mut self.holds.x, &mut self.holds.o].into_iter().flatten() {
            hold.has_missed_the_ending = true;
        }
        let has_left =
            matches!(ending, Ending::Forfeited(mark, Cause::Left) if self.holds[mark].is_none());
        let departure = has_left.then_some(Departure::DuringGame);
        self.phase = Phase::Over { ending, offer: None, departure };
        Some(Change::Ended(ending))
    }
}

/// The computer has no clock, since its wait for a search is not its own doing.
fn start_turn(kind: &Kind, game: &AnyGame, terms: Terms, now: Instant) -> TurnClock {
    let is_computers = matches!(kind, Kind::Computer { side, .. } if *side == game.next_mark());
    TurnClock::start(terms.times.turn_timeout.filter(|_| !is_computers), now)
}
