//! What `invite` or `challenge` has fixed for a room's games.

use std::time::Duration;

use super::Room;
use crate::{
    game::{AnyGame, Mark},
    protocol::{AccountId, Name, Options, Phase, rules},
};

/// How long the room of a challenge is kept once nothing is left to do in it. Its result is in the
/// history, and a class that plays every day would otherwise use up its address's rooms.
const KEEP_FINISHED_CHALLENGE: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Terms {
    /// The position from which each game starts, unless the variant changes.
    pub opening: AnyGame,
    pub clock: Option<Duration>,
    pub challenge: Option<Challenge>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Challenge {
    /// No game has begun. A free seat is kept for the account whose name it has.
    Open,
    Begun,
}

impl Room {
    /// Sets up a new room, before its opener takes the side of `options`.
    pub fn set_terms(&mut self, Options { side, opening, clock }: Options, opponent: Option<Name>) {
        self.offers.agree(opening.variant());
        let challenge = opponent.map(|name| {
            self.names[side.other()] = name;
            Challenge::Open
        });
        self.terms = Some(Box::new(Terms { opening, clock, challenge }));
    }

    /// Makes this an ordinary room, in which no seat is kept for anyone.
    pub fn drop_terms(&mut self) {
        self.terms = None;
    }

    /// Whether the members keep the sides that they have come to.
    pub fn has_terms(&self) -> bool {
        self.terms.is_some()
    }

    /// The position from which the next game starts.
    pub fn opening(&self) -> AnyGame {
        let (variant, opening) = (self.offers.variant(), self.terms.as_ref().map(|it| &it.opening));
        opening
            .filter(|it| it.variant() == variant)
            .cloned()
            .unwrap_or_else(|| AnyGame::new(variant))
    }

    /// The time for each move that the room's opener has asked for.
    pub fn clock(&self) -> Option<Duration> {
        self.terms.as_ref()?.clock
    }

    /// Whether a game starts only while both members are connected.
    pub fn waits_for_both(&self) -> bool {
        self.rules.waits_for_both || self.clock().is_some()
    }

    pub fn challenge(&self) -> Option<Challenge> {
        self.terms.as_ref()?.challenge
    }

    pub fn is_open_challenge(&self) -> bool {
        self.challenge() == Some(Challenge::Open)
    }

    /// The account that has the seat of `mark`, or is challenged to take it.
    pub fn account_at(&self, mark: Mark) -> Option<AccountId> {
        self.names[mark]
            .account()
            .filter(|_| !self.members.is_free(mark) || self.is_open_challenge())
    }

    /// Whether the seat of `mark` is a guest's, which could become that of `account`.
    pub fn may_adopt(&self, mark: Mark, account: AccountId) -> bool {
        self.account_at(mark).is_none() && self.account_at(mark.other()) != Some(account)
    }

    /// How long the room is kept with nobody connected, if that is less than its rules say.
    pub fn short_keep_time(&self) -> Option<Duration> {
        let has_unseen_chat = Mark::find(|mark| self.chat.unseen_by(mark) > 0).is_some();
        let is_done = matches!(self.phase, Phase::Over(_))
            && self.offers.rematch().is_none()
            && !has_unseen_chat;
        (is_done && self.challenge().is_some()).then_some(KEEP_FINISHED_CHALLENGE)
    }

    /// A game begins. With a clock, nobody can leave it for days, so a named room's rules apply.
    pub(super) fn begin_terms(&mut self) {
        let Some(terms) = &mut self.terms else { return };
        terms.challenge = terms.challenge.and(Some(Challenge::Begun));
        if terms.clock.is_some() {
            self.rules = &rules::NAMED;
        }
    }
}
