//! Which variant a player would like, and the notices about ultimate that they get only once.

use std::mem;

use crate::{
    game::{Outcome, Variant},
    protocol::{Ending, Notice},
};

const DRAWS_BEFORE_THE_OFFER: u8 = 2;

pub struct VariantPreference {
    default: Variant,
    chosen: Option<Variant>,
    /// Draws in a row. The count stops at the offer of ultimate, so that the offer comes once.
    draws: u8,
    knows_the_rules: bool,
}

impl VariantPreference {
    pub fn new(default: Variant) -> VariantPreference {
        VariantPreference { default, chosen: None, draws: 0, knows_the_rules: false }
    }

    pub fn variant(&self) -> Variant {
        self.chosen.unwrap_or(self.default)
    }

    pub fn chosen(&self) -> Option<Variant> {
        self.chosen
    }

    /// Returns whether the preference has changed.
    pub fn choose(&mut self, variant: Variant) -> bool {
        self.chosen.replace(variant).unwrap_or(self.default) != variant
    }

    /// Sets the variant of a player who makes no choice.
    pub fn set_default(&mut self, variant: Variant) {
        self.default = variant;
    }

    /// Returns the rules, at the first game of ultimate that the player sees.
    pub fn game_started(&mut self, variant: Variant) -> Option<Notice> {
        (variant == Variant::Ultimate && !mem::replace(&mut self.knows_the_rules, true))
            .then_some(Notice::UltimateRules)
    }

    /// Returns the offer of ultimate, if this game was the player's second draw in a row.
    pub fn game_ended(&mut self, variant: Variant, ending: Ending) -> Option<Notice> {
        if self.draws == DRAWS_BEFORE_THE_OFFER {
            return None;
        }
        let is_draw = ending.outcome() == Some(Outcome::Draw) && variant == Variant::Standard;
        self.draws = if is_draw { self.draws + 1 } else { 0 };
        (self.draws == DRAWS_BEFORE_THE_OFFER && self.variant() == Variant::Standard)
            .then_some(Notice::OfferUltimate)
    }
}

#[cfg(test)]
mod tests {
    use super::{Variant::*, *};

    #[test]
    fn a_choice_outranks_the_default() {
        let mut preference = VariantPreference::new(Standard);
        preference.set_default(Ultimate);
        assert_eq!(preference.variant(), Ultimate);
        assert_eq!([Standard, Standard].map(|it| preference.choose(it)), [true, false]);
        preference.set_default(Ultimate);
        assert_eq!(preference.variant(), Standard);
    }
}
