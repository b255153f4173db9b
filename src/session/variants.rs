//! Which variant a player would like, and what they are told about the other.

use super::{
    Request, Session,
    activity::{Activity, Role},
};
use crate::{
    game::{Outcome, Variant},
    protocol::{Ending, Event, NextMove, Notice, Style, View},
};

const DRAWS_BEFORE_THE_OFFER: u8 = 2;

#[derive(Default)]
pub struct Taste {
    /// What the player has typed, if anything. Until then, the host's setting counts.
    chosen: Option<Variant>,
    /// In a row. It stops at the offer, which is why that comes once.
    draws: u8,
    knows_the_rules: bool,
}

impl Session {
    /// What the player would like next.
    pub fn variant(&self) -> Variant {
        self.taste.chosen.unwrap_or(self.terms.variant)
    }

    /// The player is back in their seat, with the choice that they had made there.
    pub fn resume_variant(&mut self, variant: Variant) {
        self.taste.chosen.get_or_insert(variant);
    }

    /// A program is never sent a game that it has not asked for, since it may not know the rules.
    pub fn may_watch(&self, variant: Variant) -> bool {
        self.screen.style() != Style::Json || variant == self.variant()
    }

    pub fn start_watching(&mut self, view: View) {
        let variant = view.game.variant();
        if self.may_watch(variant) {
            self.tell(Event::start_watching(view));
        } else {
            self.rest_at_table(Role::Spectator);
            self.tell(Notice::NotShown(variant));
        }
    }

    pub(super) fn choose(&mut self, variant: Variant) -> Option<Request> {
        let is_news = variant != self.variant();
        self.taste.chosen = Some(variant);
        self.tell(Notice::VariantSet(variant));
        if matches!(self.activity, Activity::Resting) {
            self.tell(Notice::OfferNewGame);
        }
        is_news.then_some(Request::ChoseVariant)
    }

    /// In the game that is on the screen, or else in the one that is to come.
    pub(super) fn next_move(&self) -> NextMove {
        match self.activity.view() {
            Some(view) => NextMove::of(&view.game),
            None => NextMove::first_in(self.variant()),
        }
    }

    /// A game has started.
    pub(super) fn explain_rules(&mut self, variant: Variant) {
        if variant == Variant::Ultimate && !self.taste.knows_the_rules {
            self.taste.knows_the_rules = true;
            self.tell(Notice::UltimateRules);
        }
    }

    /// The player's own game has ended.
    pub(super) fn count_draws(&mut self, variant: Variant, ending: Ending) {
        let is_boring = ending.outcome() == Some(Outcome::Draw) && variant == Variant::Standard;
        if self.taste.draws < DRAWS_BEFORE_THE_OFFER {
            self.taste.draws = if is_boring { self.taste.draws + 1 } else { 0 };
            if self.taste.draws == DRAWS_BEFORE_THE_OFFER && self.variant() == Variant::Standard {
                self.tell(Notice::OfferUltimate);
            }
        }
    }
}
