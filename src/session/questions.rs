//! A player's open questions to the coach, and the search that they wait for.

use crate::{
    game::{Advice, SearchJob},
    protocol::Refusal,
};

/// How many questions may wait for the search of one review. Their answers all come at once.
const MAX_QUESTIONS: usize = 4;

/// `Review` and `Retry` may name a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Hint,
    Candidates,
    Review(Option<usize>),
    Retry(Option<usize>),
}

/// Boxed, since most players never ask anything.
#[derive(Default)]
pub struct Questions(Option<Box<Search>>);

struct Search {
    /// The questions that the search will answer. There is at least one.
    questions: Vec<Question>,
    /// The search, until the driver takes it.
    job: Option<SearchJob<Advice>>,
}

impl Question {
    fn needs_the_review(self) -> bool {
        matches!(self, Question::Review(_) | Question::Retry(_))
    }
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn has_hint(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.questions[0] == Question::Hint)
    }

    /// Opens `question`, and returns whether it needs a new search. Different questions about one
    /// review share its search.
    pub fn open(&mut self, question: Question) -> Result<bool, Refusal> {
        let Some(search) = &mut self.0 else {
            self.0 = Some(Box::new(Search { questions: vec![question], job: None }));
            return Ok(true);
        };
        let open = &mut search.questions;
        let may_share = question.needs_the_review() && open[0].needs_the_review();
        if !may_share || open.contains(&question) || open.len() == MAX_QUESTIONS {
            return Err(Refusal::StillThinking);
        }
        open.push(question);
        Ok(false)
    }

    /// Keeps the search for the open questions.
    pub fn set_job(&mut self, job: SearchJob<Advice>) {
        if let Some(search) = &mut self.0 {
            search.job = Some(job);
        }
    }

    pub fn take_job(&mut self) -> Option<SearchJob<Advice>> {
        self.0.as_mut()?.job.take()
    }

    /// Closes all questions, and returns them.
    pub fn close(&mut self) -> Vec<Question> {
        self.0.take().map_or(Vec::new(), |it| it.questions)
    }

    /// Closes the question for a hint, and returns whether that was open.
    pub fn drop_hint(&mut self) -> bool {
        self.has_hint() && self.0.take().is_some()
    }

    /// Drops a `retry` that waits for its search. A review that was asked for still comes.
    pub fn drop_retry(&mut self) {
        self.0.take_if(|search| {
            search.questions.retain(|it| !matches!(it, Question::Retry(_)));
            search.questions.is_empty()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::{Question::*, *};

    #[test]
    fn only_a_few_different_questions_about_a_review_share_a_search() {
        let (mut questions, refused) = (Questions::default(), Err(Refusal::StillThinking));
        assert_eq!(questions.open(Review(None)), Ok(true));
        for question in [Review(None), Hint, Candidates] {
            assert_eq!(questions.open(question), refused);
        }
        let shared = [Review(Some(1)), Retry(None), Review(Some(2))];
        assert_eq!(shared.map(|it| questions.open(it)), [Ok(false), Ok(false), Ok(false)]);
        assert_eq!(questions.open(Review(Some(3))), refused);
        questions.drop_retry();
        assert_eq!(questions.close(), [Review(None), Review(Some(1)), Review(Some(2))]);

        assert_eq!([Candidates, Review(None)].map(|it| questions.open(it)), [Ok(true), refused]);
    }
}
