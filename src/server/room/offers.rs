//! A room's variant, and what its players have proposed for the next game.

use crate::{
    game::{Mark, Variant},
    protocol::{Offer, Refusal},
};

pub struct Offers {
    /// The variant of the next game.
    variant: Variant,
    other_variant: Option<Offer>,
    rematch: Option<Offer>,
}

impl Offers {
    pub fn new(variant: Variant) -> Offers {
        Offers { variant, other_variant: None, rematch: None }
    }

    pub fn restore(
        variant: Variant,
        other_variant: Option<Offer>,
        rematch: Option<Offer>,
    ) -> Offers {
        Offers { variant, other_variant, rematch }
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn other_variant(&self) -> Option<Offer> {
        self.other_variant
    }

    pub fn rematch(&self) -> Option<Offer> {
        self.rematch
    }

    /// `by` chooses a variant. A change is an offer, until the opponent chooses the same.
    pub fn choose(&mut self, by: Mark, variant: Variant) {
        if variant == self.variant || self.other_variant == Some(Offer { by: by.other(), variant })
        {
            self.other_variant = None;
            self.agree(variant);
        } else {
            self.other_variant = Some(Offer { by, variant });
        }
    }

    /// Makes `variant` that of the next game.
    pub fn agree(&mut self, variant: Variant) {
        self.variant = variant;
        self.other_variant.take_if(|offer| offer.variant == variant);
        if let Some(offer) = &mut self.rematch {
            offer.variant = variant;
        }
    }

    /// A player who is left alone needs nobody to agree to their choice of variant.
    pub fn accept_other_variant(&mut self) {
        if let Some(offer) = self.other_variant {
            self.agree(offer.variant);
        }
    }

    pub fn decline_variant(&mut self) {
        self.other_variant = None;
    }

    /// Offers a rematch in the variant that `by` would like, or accepts the opponent's offer and
    /// returns its variant.
    pub fn ask_rematch(&mut self, by: Mark) -> Result<Option<Variant>, Refusal> {
        match self.rematch {
            Some(offer) if offer.by == by => return Err(Refusal::AlreadyOffered),
            Some(offer) => return Ok(Some(offer.variant)),
            None => {}
        }
        let own_choice = self.other_variant.filter(|offer| offer.by == by);
        self.rematch = own_choice.or(Some(Offer { by, variant: self.variant }));
        Ok(None)
    }

    /// Turns down the opponent's offer with its variant, and returns whether there was one.
    pub fn decline_rematch(&mut self, mark: Mark) -> bool {
        let declined = self.rematch.take_if(|offer| offer.by != mark);
        self.other_variant.take_if(|offer| Some(*offer) == declined);
        declined.is_some()
    }

    pub fn drop_rematch(&mut self) {
        self.rematch = None;
    }

    pub fn withdraw(&mut self, by: Mark) {
        self.other_variant.take_if(|offer| offer.by == by);
        self.rematch.take_if(|offer| offer.by == by);
    }

    pub fn swap_marks(&mut self) {
        for offer in [&mut self.other_variant, &mut self.rematch].into_iter().flatten() {
            offer.by = offer.by.other();
        }
    }
}
