//! The commands for the coach. Each opens a question, which is answered when its search ends.

use std::sync::Arc;

use super::{
    coach::Coach,
    display::Display,
    place::Place,
    profile::Profile,
    questions::Question,
    request::{Handled, Request},
};
use crate::{
    game::{Advice, Hint, Review, SearchJob, ultimate},
    protocol::{Event, GivenGame, Notice, Refusal, Route, given_game},
};

/// Borrows the parts of a session that asking the coach needs.
pub struct CoachCommands<'a> {
    pub place: &'a Place,
    pub profile: &'a Profile,
    pub coach: &'a mut Coach,
    pub display: &'a mut Display,
}

impl CoachCommands<'_> {
    pub fn hint(&mut self) -> Handled {
        let game = &self.place.running().ok_or(Refusal::NoHint)?.game;
        self.ask(Question::Hint, Hint::of(game, self.coach.budget).map(Advice::Hint))
    }

    pub fn candidates(&mut self, game: Arc<ultimate::Game>) -> Handled {
        if !self.place.may_get_advice() {
            self.show(Notice::Candidates(game, None));
            return Ok(None);
        }
        let job = ultimate::candidates(*game.position(), self.coach.budget);
        self.ask(Question::Candidates, job.map(|all| Advice::Candidates(game, all)))
    }

    /// Reviews `game`, or else the last one. A given game may also be reviewed during a game
    /// against the computer.
    pub fn review(&mut self, game: Option<GivenGame>, turn: Option<u8>) -> Handled {
        if game.is_none() && !self.coach.has_given_game() && self.place.running().is_some() {
            return Err(Refusal::GameRunning);
        } else if !self.place.may_get_advice() {
            return Err(Refusal::NoAdvice);
        } else if let Some(game) = game {
            self.coach.give(game)?;
        }
        self.ask_about_review(Question::Review(self.checked(turn)?))
    }

    pub fn retry(&mut self, turn: Option<u8>) -> Handled {
        if self.place.running().is_some() {
            return Err(Refusal::GameRunning);
        }
        self.coach.questions.drop_retry();
        match self.checked(turn)? {
            Some(turn) if self.coach.questions.is_empty() => self.play_from(turn),
            turn => self.ask_about_review(Question::Retry(turn)),
        }
    }

    /// Answers the open questions with the result of their search.
    pub fn answer(&mut self, advice: Advice) -> Handled {
        let questions = self.coach.questions.close();
        match advice {
            Advice::Hint(hint) => {
                let number = self.place.running().ok_or(Refusal::NoHint)?.number;
                self.show(Notice::Hint(number, hint));
            }
            // A game against a person may have begun during the search.
            Advice::Candidates(game, all) => {
                self.show(Notice::Candidates(game, self.place.may_get_advice().then_some(all)));
            }
            Advice::Review(review) => return self.answer_with(review, &questions),
        }
        Ok(None)
    }

    fn answer_with(&mut self, review: Review, questions: &[Question]) -> Handled {
        self.coach.keep_review(review.clone());
        let mut handled = Ok(None);
        for &question in questions {
            if let Question::Review(turn) = question {
                let answer = Event::from(self.coach.answer(&review, turn));
                self.display.show_as(self.coach.side(), &answer, self.profile, self.place);
                // The next game may have begun during the search.
                self.display.show_running_game(self.profile, self.place);
            } else if let Question::Retry(turn) = question {
                handled = self.retry_after(&review, turn);
            }
        }
        handled
    }

    fn retry_after(&mut self, review: &Review, turn: Option<usize>) -> Handled {
        if self.place.running().is_some() {
            return Err(Refusal::GameRunning);
        }
        let start = turn.or(self.coach.turn_to_retry(review)).ok_or(Refusal::NoMistake)?;
        if turn.is_none() && review.first_mistake(self.coach.side()).is_none() {
            self.show(Notice::NoDecisiveTurn);
        }
        self.play_from(start)
    }

    fn play_from(&self, turn: usize) -> Handled {
        let setup = self.coach.game_from(turn).ok_or(Refusal::NoFinishedGame)?;
        Ok(Some(Request::Go(Route::Computer(setup))))
    }

    /// `turn`, if there is a game to review and it has that turn.
    fn checked(&self, turn: Option<u8>) -> Result<Option<usize>, Refusal> {
        given_game::checked_turn(self.coach.game_to_review().ok_or(Refusal::NoFinishedGame)?, turn)
    }

    fn ask_about_review(&mut self, question: Question) -> Handled {
        let job = self.coach.review().ok_or(Refusal::NoFinishedGame)?;
        self.ask(question, job.map(Advice::Review))
    }

    fn ask(&mut self, question: Question, job: SearchJob<Advice>) -> Handled {
        match (self.coach.questions.open(question)?, job) {
            (true, SearchJob::Done(advice)) => return self.answer(advice),
            (true, job) => self.coach.questions.set_job(job),
            (false, _) => {}
        }
        Ok(None)
    }

    fn show(&mut self, notice: Notice) {
        self.display.show(notice, self.profile, self.place);
    }
}
