//! The last game, and what a player can learn from it.

use super::Session;
use crate::{
    game::{Level, Mark, Outcome, review::mistakes, solver::forecast},
    protocol::{Cause, Challenge, Ending, Notice, Refusal, View},
};

/// What `board`, `review` and `retry` go back to.
pub struct Finished {
    pub view: View,
    pub side: Option<Mark>,
    pub ending: Ending,
}

impl Session {
    /// The player has lost. If only the clock did that, there is nothing to learn.
    pub fn offer_review(&mut self) {
        if self.retry().is_ok() {
            self.tell(Notice::OfferReview);
        } else if let Ok(Finished {
            view, ending: Ending::Forfeited(loser, Cause::Resigned), ..
        }) = self.last_game()
            && forecast(view.game) != Outcome::Win(loser.other())
        {
            self.tell(Notice::ResignedEarly);
        }
    }

    pub(super) fn review(&mut self) -> Result<(), Refusal> {
        let last = self.last_game()?;
        let (review, side) = (Notice::Review(last.view.clone()), last.side);
        self.screen.show(&review.into(), side);
        Ok(())
    }

    /// The game that starts just before the player's first mistake.
    pub(super) fn retry(&self) -> Result<Challenge, Refusal> {
        let Finished { view, side, .. } = self.last_game()?;
        let first =
            mistakes(&view.game, view.given).into_iter().find(|it| Some(it.mark()) == *side);
        let first = first.ok_or(Refusal::NoMistake)?;
        Ok(Challenge { level: Level::Hard, side: first.mark(), opening: first.position })
    }

    pub(super) fn last_game(&self) -> Result<&Finished, Refusal> {
        match self.activity.view() {
            Some(_) => Err(Refusal::GameRunning),
            None => self.finished.as_deref().ok_or(Refusal::NoFinishedGame),
        }
    }
}
