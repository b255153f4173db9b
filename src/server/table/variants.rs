//! Which variant a table plays: ultimate only when both of its players have chosen it.

use std::mem;

use tokio::time::Instant;

use super::Table;
use crate::{
    game::{Mark, Variant},
    protocol::{Ending, Event, Notice},
};

/// For two choices. The computer has none, and follows its player.
pub fn agreed(choices: [Option<Variant>; 2]) -> Variant {
    match choices {
        [Some(x), Some(o)] if x != o => Variant::Standard,
        [x, o] => x.or(o).unwrap_or_default(),
    }
}

impl Table {
    /// That of a game that would start now.
    pub(super) fn next_variant(&self) -> Variant {
        agreed(self.choices())
    }

    /// One of the players has made a new choice.
    pub(super) fn reconsider_variant(&mut self) {
        let (view, variant) = (self.view(), self.next_variant());
        // If one player could do this alone, they could keep the other's game from ever starting.
        let is_unanimous = self.choices().into_iter().flatten().all(|it| it == variant);
        if !(is_unanimous && self.rules.make_way_for(variant, Instant::now())) {
            return self.propose_ultimate();
        }
        self.record_end(&view, Ending::VariantChanged);
        self.tell_all(Event::End(view, Ending::VariantChanged));
        for mark in Mark::BOTH {
            if let Some(session) = self.seats[mark].session() {
                session.rejoin();
            }
        }
        self.announce_start();
    }

    /// If just one has chosen it, tells the other. Once in a game, or it would be chat with no limit.
    pub(super) fn propose_ultimate(&mut self) {
        let fan = match self.choices() {
            [Some(Variant::Ultimate), Some(Variant::Standard)] => Mark::X,
            [Some(Variant::Standard), Some(Variant::Ultimate)] => Mark::O,
            _ => return,
        };
        self.seats[fan].tell(Notice::UltimateTakesBoth);
        if self.rules.kind().is_public() && self.rules.may_be_cancelled() {
            self.seats[fan].tell(Notice::OfferNewGame);
        }
        if !mem::replace(&mut self.has_proposed, true) {
            let fan = self.seated(fan);
            self.seats[fan.mark.other()].tell(Notice::UltimateProposed(fan));
        }
    }

    fn choices(&self) -> [Option<Variant>; 2] {
        Mark::BOTH.map(|mark| self.seats[mark].variant())
    }
}
