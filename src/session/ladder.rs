//! Which level of the computer to suggest next.

use crate::{
    game::{Level, Mark, Variant},
    protocol::{Name, Notice, Snapshot},
};

const LOSSES_BEFORE_AN_EASIER_LEVEL: u8 = 2;

#[derive(Default)]
pub struct Ladder {
    /// The number of the level that the player met last, and the variant of that game.
    opponent: Option<(u8, Variant)>,
    /// Losses to that opponent since the last win.
    losses: u8,
    /// The level to suggest after the last game, and whether it is a harder one.
    suggestion: Option<(Level, bool)>,
}

impl Ladder {
    /// Notes how a game has ended in which the player had `side`.
    pub fn record(&mut self, now: &Snapshot, side: Mark, winner: Option<Mark>) {
        self.suggestion = None;
        let Name::Computer(level) = now.names[side.other()] else { return };
        let opponent = (level.number(), now.game.variant());
        if self.opponent.replace(opponent) != Some(opponent) || winner == Some(side) {
            self.losses = 0;
        }
        if winner == Some(side) {
            self.suggestion = level.above().map(|it| (it, true));
        } else if winner.is_some() {
            self.losses = self.losses.saturating_add(1);
            let is_too_hard = self.losses >= LOSSES_BEFORE_AN_EASIER_LEVEL;
            self.suggestion = level.below().filter(|_| is_too_hard).map(|it| (it, false));
        }
    }

    pub fn suggested_level(&self) -> Option<Level> {
        self.suggestion.map(|(level, _)| level)
    }

    /// The notice that closes a game after which a rematch may follow.
    pub fn closing_notice(&self) -> Notice {
        self.suggestion.map_or(Notice::OfferRematch, |(level, is_harder)| Notice::OfferLevel {
            level,
            is_harder,
        })
    }
}
