//! `hint`, `review` and `retry`, whose answers may take the computer a while.
//!
//! A session has one [`Question`] at a time. Its driver has the [`Session::thought`] for it worked
//! out, and brings the answer to [`Session::advise`].

use super::{Request, Session};
use crate::{
    game::{Advice, Hint, Level, Mark, Review, SearchBudget, SearchJob},
    protocol::{Cause, Challenge, Destination, Ending, Notice, Refusal, View},
};

/// What `board`, `review` and `retry` go back to.
pub struct Finished {
    pub view: View,
    pub side: Option<Mark>,
    pub ending: Ending,
    /// Kept once it has been worked out.
    pub review: Option<Review>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Hint,
    Review,
    Retry,
    ReviewThenRetry,
}

impl Finished {
    fn review(&self, budget: SearchBudget) -> SearchJob<Review> {
        let anew = || Review::of(&self.view.game, self.view.given, budget);
        self.review.clone().map_or_else(anew, SearchJob::Done)
    }

    /// Until a search has been made, any player may have one.
    fn has_own_mistake(&self, budget: SearchBudget) -> bool {
        self.side.is_some_and(|side| {
            self.review(budget).result().is_none_or(|review| review.turning_point(side).is_some())
        })
    }
}

impl Session {
    /// The player has lost. If only the clock did that, there is nothing to learn.
    pub fn offer_review(&mut self) {
        let Ok(last) = self.last_game() else { return };
        if last.has_own_mistake(self.terms.search_budget) {
            self.tell(Notice::OfferReview);
        } else if let Ending::Forfeited(loser, Cause::Resigned) = last.ending
            && last
                .review(self.terms.search_budget)
                .result()
                .is_some_and(|review| review.was_not_lost(loser))
        {
            self.tell(Notice::ResignedEarly);
        }
    }

    pub fn has_question(&self) -> bool {
        self.question.is_some()
    }

    /// The work that the open question needs.
    pub fn thought(&self) -> Option<SearchJob<Advice>> {
        Some(match self.question? {
            Question::Hint => {
                Hint::of(&self.activity.view()?.game, self.terms.search_budget).map(Advice::Hint)
            }
            _ => self.finished.as_ref()?.review(self.terms.search_budget).map(Advice::Review),
        })
    }

    /// Answers the open question.
    pub fn advise(&mut self, advice: Advice) -> Option<Request> {
        let question = self.question.take()?;
        let Advice::Review(review) = &advice else {
            let number = self.activity.view()?.number;
            self.show(&Notice::Advice(number, advice).into(), self.activity.side());
            return None;
        };
        let last = self.finished.as_mut()?;
        last.review = Some(review.clone());
        let (number, side) = (last.view.number, last.side);
        if question != Question::Retry {
            self.show(&Notice::Advice(number, advice).into(), side);
            // The next game may have begun meanwhile.
            self.show_running_game();
        }
        if question == Question::Review {
            return None;
        }
        self.retry().map_err(|refusal| self.tell(refusal)).ok()
    }

    /// Answers at once if that takes no search.
    pub(super) fn ask(&mut self, question: Question) -> Result<Option<Request>, Refusal> {
        match (self.question, question) {
            (None, Question::Hint) => {}
            (None, _) => _ = self.last_game()?,
            (Some(Question::Review), Question::Retry) => {
                self.question = Some(Question::ReviewThenRetry);
                return Ok(None);
            }
            (Some(_), _) => return Err(Refusal::StillThinking),
        }
        self.question = Some(question);
        match self.thought().and_then(SearchJob::result) {
            Some(advice) => return Ok(self.advise(advice)),
            None if question == Question::Hint => {}
            None => self.tell(Notice::Reviewing),
        }
        Ok(None)
    }

    /// A game has ended, so the open question would be about another than the player meant.
    pub(super) fn drop_question(&mut self) {
        if self.question.take().is_some() {
            self.tell(Refusal::EndedMeanwhile);
        }
    }

    pub(super) fn has_own_mistake(&self) -> bool {
        self.last_game().is_ok_and(|it| it.has_own_mistake(self.terms.search_budget))
    }

    pub(super) fn last_game(&self) -> Result<&Finished, Refusal> {
        match self.activity.view() {
            Some(_) => Err(Refusal::GameRunning),
            None => self.finished.as_deref().ok_or(Refusal::NoFinishedGame),
        }
    }

    fn retry(&self) -> Result<Request, Refusal> {
        let last = self.last_game()?;
        let (side, review) = last.side.zip(last.review.as_ref()).ok_or(Refusal::NoMistake)?;
        let opening = review.turning_point(side).ok_or(Refusal::NoMistake)?;
        Ok(Request::Go(Destination::Computer(Challenge { level: Level::Hard, side, opening })))
    }
}
