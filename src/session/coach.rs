//! The game that `review` and `retry` are about, and its review.

use std::sync::Arc;

use super::{ladder::Ladder, questions::Questions};
use crate::{
    game::{AnyGame, Level, Mark, Review, SearchBudget, SearchJob},
    protocol::{
        Cause, ComputerGame, Conclusion, Ending, GivenGame, Name, Notice, Refusal, ReviewAnswer,
        Snapshot,
    },
};

pub struct Coach {
    pub budget: SearchBudget,
    pub questions: Questions,
    pub ladder: Ladder,
    /// The latest game that was not cancelled.
    last_game: Option<FinishedGame>,
    /// A game from `review from`. It is reviewed in place of the last game, until another ends.
    given: Option<Box<GivenGame>>,
    /// Kept once it has been worked out. Boxed, since most players ask for none.
    review: Option<Box<Review>>,
}

pub struct FinishedGame {
    pub snapshot: Arc<Snapshot>,
    pub side: Option<Mark>,
    pub ending: Ending,
}

impl Coach {
    pub fn new(budget: SearchBudget) -> Coach {
        Coach {
            budget,
            questions: Questions::default(),
            ladder: Ladder::default(),
            last_game: None,
            given: None,
            review: None,
        }
    }

    pub fn remember(&mut self, snapshot: Arc<Snapshot>, side: Option<Mark>, ending: Ending) {
        self.last_game = Some(FinishedGame { snapshot, side, ending });
        (self.given, self.review) = (None, None);
    }

    pub fn last_game(&self) -> Option<&FinishedGame> {
        self.last_game.as_ref()
    }

    pub fn game_to_review(&self) -> Option<&AnyGame> {
        self.given.as_ref().map(|it| &it.game).or(self.last_game().map(|it| &it.snapshot.game))
    }

    pub fn has_given_game(&self) -> bool {
        self.given.is_some()
    }

    /// Makes `given` the game to review. With the same moves as the last game, it counts as that
    /// game.
    pub fn give(&mut self, given: GivenGame) -> Result<(), Refusal> {
        if given.game.move_count() == 0 {
            return Err(Refusal::NoMoves);
        } else if self.game_to_review() != Some(&given.game) {
            if !self.questions.is_empty() {
                return Err(Refusal::StillThinking);
            }
            self.review = None;
        }
        let is_last = self.last_game().is_some_and(|last| last.snapshot.game == given.game);
        self.given = (!is_last).then(|| given.into());
        Ok(())
    }

    /// The player's side in the game to review, if they played in it.
    pub fn side(&self) -> Option<Mark> {
        self.finished_game_to_review()?.side
    }

    /// The review if it is known, or else the search for it.
    pub fn review(&self) -> Option<SearchJob<Review>> {
        let known = self.review.as_deref().cloned().map(SearchJob::Done);
        known.or_else(|| Some(Review::of(self.game_to_review()?, self.budget)))
    }

    pub fn keep_review(&mut self, review: Review) {
        self.review = Some(review.into());
    }

    pub fn answer(&self, review: &Review, turn: Option<usize>) -> Notice {
        Notice::Review(Box::new(ReviewAnswer {
            review: review.clone(),
            number: self.finished_game_to_review().map(|it| it.snapshot.number),
            conclusion: match self.finished_game_to_review() {
                Some(last) => Conclusion::Ended(last.ending),
                None => Conclusion::Recorded(self.given.as_ref().and_then(|it| it.result)),
            },
            turn,
            retry: self.turn_to_retry(review),
            level: self.level(),
        }))
    }

    /// Where `retry` starts if it names no turn.
    pub fn turn_to_retry(&self, review: &Review) -> Option<usize> {
        review.move_to_retry(self.side()).filter(|_| self.may_have_played())
    }

    /// The game to review from just before `turn`, on the player's side, or else on the one to
    /// move.
    pub fn game_from(&self, turn: usize) -> Option<ComputerGame> {
        let opening = self.game_to_review()?.rewound(turn - 1);
        let side = self.side().unwrap_or(opening.next_mark());
        Some(ComputerGame { level: self.level(), side, opening, is_retry: true })
    }

    /// Whether `retry` is worth offering. Until a game of ultimate is searched, it always is.
    pub fn may_have_own_mistake(&self) -> bool {
        match self.known_review() {
            Some(review) => self.turn_to_retry(&review).is_some(),
            None => self.may_have_played(),
        }
    }

    /// The notice that suggests `review` to a player who has just lost. A player who made no
    /// mistake and only ran out of time gets none.
    pub fn offer_review(&self) -> Option<Notice> {
        if self.may_have_own_mistake() {
            return Some(Notice::OfferReview);
        }
        let Ending::Forfeited(loser, Cause::Resigned) = self.last_game()?.ending else {
            return None;
        };
        self.known_review()?.was_not_lost(loser).then_some(Notice::ResignedEarly)
    }

    /// Whether the player may have had a side in the game to review. Of a given game that is
    /// unknown.
    fn may_have_played(&self) -> bool {
        self.side().is_some() || self.has_given_game()
    }

    /// The game to review, if the player has played or watched it.
    fn finished_game_to_review(&self) -> Option<&FinishedGame> {
        self.last_game().filter(|_| !self.has_given_game())
    }

    /// The level at which the game was played, or `hard` if the computer had no part in it.
    fn level(&self) -> Level {
        let opponent = self
            .finished_game_to_review()
            .and_then(|it| Some(&it.snapshot.names[it.side?.other()]));
        if let Some(Name::Computer(level)) = opponent { *level } else { Level::HARD }
    }

    /// The review, if it needs no search.
    fn known_review(&self) -> Option<Review> {
        self.review()?.result()
    }
}
