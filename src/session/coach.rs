//! A player's last game and open question: `hint`, `review` or `retry`, which may need a search.

use crate::{
    game::{Advice, Hint, Level, Mark, Review, SearchBudget, SearchJob},
    protocol::{Cause, Challenge, Ending, Notice, Refusal, View},
};

pub struct Coach {
    budget: SearchBudget,
    /// The latest game that was not cancelled.
    last_game: Option<FinishedGame>,
    question: Option<Question>,
    /// The search for the open question, until it is taken to be run.
    job: Option<SearchJob<Advice>>,
}

pub struct FinishedGame {
    pub view: View,
    pub side: Option<Mark>,
    pub ending: Ending,
    /// Kept once it has been worked out.
    review: Option<Review>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Hint,
    Review,
    Retry,
    ReviewThenRetry,
}

/// What becomes of a question at once.
pub enum Response {
    Advice(Advice),
    /// The advice needs a search. A long one is announced with a notice.
    Searching(Option<Notice>),
}

impl Coach {
    pub fn new(budget: SearchBudget) -> Coach {
        Coach { budget, last_game: None, question: None, job: None }
    }

    pub fn remember(&mut self, view: View, side: Option<Mark>, ending: Ending) {
        self.last_game = Some(FinishedGame { view, side, ending, review: None });
    }

    pub fn last_game(&self) -> Option<&FinishedGame> {
        self.last_game.as_ref()
    }

    pub fn question(&self) -> Option<Question> {
        self.question
    }

    /// Opens a question. A hint is about the `running` game, and the others need there to be none.
    pub fn ask(&mut self, question: Question, running: Option<&View>) -> Result<Response, Refusal> {
        let job = match (self.question, question, running) {
            (Some(Question::Review), Question::Retry, _) => {
                self.question = Some(Question::ReviewThenRetry);
                return Ok(Response::Searching(None));
            }
            (Some(_), ..) => return Err(Refusal::StillThinking),
            (None, Question::Hint, Some(view)) => {
                Hint::of(&view.game, self.budget).map(Advice::Hint)
            }
            (None, Question::Hint, None) => return Err(Refusal::NoHint),
            (None, _, Some(_)) => return Err(Refusal::GameRunning),
            (None, _, None) => self.review().ok_or(Refusal::NoFinishedGame)?.map(Advice::Review),
        };
        self.question = Some(question);
        if let SearchJob::Done(advice) = job {
            return Ok(Response::Advice(advice));
        }
        self.job = Some(job);
        Ok(Response::Searching((question != Question::Hint).then_some(Notice::Reviewing)))
    }

    pub fn take_job(&mut self) -> Option<SearchJob<Advice>> {
        self.job.take()
    }

    /// Closes the open question, which `advice` answers, and returns it.
    pub fn answer(&mut self, advice: &Advice) -> Option<Question> {
        let question = self.drop_question()?;
        if let (Advice::Review(review), Some(last)) = (advice, &mut self.last_game) {
            last.review = Some(review.clone());
        }
        Some(question)
    }

    pub fn drop_question(&mut self) -> Option<Question> {
        self.job = None;
        self.question.take()
    }

    /// Drops a `retry` that waits for its search. A review that was asked for still comes.
    pub fn drop_retry(&mut self) {
        match self.question {
            Some(Question::Retry) => _ = self.drop_question(),
            Some(Question::ReviewThenRetry) => self.question = Some(Question::Review),
            Some(Question::Hint | Question::Review) | None => {}
        }
    }

    /// The game from just before the player's mistake, once the last game has been reviewed.
    pub fn retry(&self) -> Option<Challenge> {
        let last = self.last_game()?;
        let (side, review) = last.side.zip(last.review.as_ref())?;
        Some(Challenge { level: Level::HARD, side, opening: review.turning_point(side)? })
    }

    /// Says why `retry` starts where it does, unless that is at a mistake.
    pub fn explain_retry(&self) -> Option<Notice> {
        let last = self.last_game()?;
        last.review.as_ref()?.has_no_decisive_move(last.side?).then_some(Notice::NoDecisiveTurn)
    }

    /// Whether `retry` is worth offering. Until a game of ultimate is searched, it always is.
    pub fn may_have_own_mistake(&self) -> bool {
        self.last_game().and_then(|last| last.side).is_some_and(|side| {
            self.known_review().is_none_or(|review| review.turning_point(side).is_some())
        })
    }

    /// The notice for a player who has just lost. If only the clock did that, there is none.
    pub fn offer_review(&self) -> Option<Notice> {
        if self.may_have_own_mistake() {
            return Some(Notice::OfferReview);
        }
        let Ending::Forfeited(loser, Cause::Resigned) = self.last_game()?.ending else {
            return None;
        };
        self.known_review()?.was_not_lost(loser).then_some(Notice::ResignedEarly)
    }

    fn review(&self) -> Option<SearchJob<Review>> {
        let FinishedGame { view, review, .. } = self.last_game()?;
        let search = || Review::of(&view.game, self.budget);
        Some(review.clone().map_or_else(search, SearchJob::Done))
    }

    /// The review of the last game, if it needs no search.
    fn known_review(&self) -> Option<Review> {
        self.review()?.result()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{AnyGame, Variant},
        session::tests::view,
    };

    #[test]
    fn a_review_is_searched_once_and_only_a_retry_may_wait_behind_it() {
        let mut coach = Coach::new(SearchBudget::DEFAULT);
        assert_eq!(coach.ask(Question::Review, None).err(), Some(Refusal::NoFinishedGame));
        let view = View { game: AnyGame::new(Variant::Ultimate), ..view("") };
        coach.remember(view, Some(Mark::X), Ending::Aborted);

        assert!(matches!(coach.ask(Question::Review, None), Ok(Response::Searching(Some(_)))));
        assert_eq!(coach.ask(Question::Review, None).err(), Some(Refusal::StillThinking));
        assert!(matches!(coach.ask(Question::Retry, None), Ok(Response::Searching(None))));
        let advice = coach.take_job().unwrap().finish();
        assert_eq!(coach.answer(&advice), Some(Question::ReviewThenRetry));
        assert!(matches!(coach.ask(Question::Review, None), Ok(Response::Advice(_))));
    }
}
