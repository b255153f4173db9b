//! The answers to `hint`, `review` and `analyze` as data.

use serde::Serialize;

use super::{
    Letter,
    notation::{cells, numbers, small_boards_throughout},
};
use crate::{
    game::{
        Advice, Game, Hint, Move, Outcome, Review, Verdict,
        review::{self, mistakes},
        solver::{best_moves, forecast},
        ultimate,
    },
    protocol::{
        GameNumber, Notice, Viewer, outcome_name,
        output::advice::{self, Explanation},
    },
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CoachMessage {
    Hint {
        game: GameNumber,
        board: String,
        #[serde(flatten)]
        solution: Solution,
        reasons: Vec<Reason>,
    },
    Review {
        game: GameNumber,
        moves: Vec<u8>,
        mistakes: Vec<Mistake>,
        forecast: &'static str,
        chances: Vec<u8>,
        board: String,
    },
    #[serde(rename = "hint")]
    SearchedHint {
        game: GameNumber,
        board: String,
        best: Vec<u8>,
        forecast: Option<&'static str>,
        chance: u8,
        playouts: u32,
        reasons: Vec<Reason>,
        reply: Option<u8>,
    },
    #[serde(rename = "review")]
    SearchedReview {
        game: GameNumber,
        moves: Vec<u8>,
        mistakes: Vec<Setback>,
        chances: Vec<u8>,
        board: String,
        boards: Vec<String>,
    },
    Analyze {
        board: String,
        verdict: &'static str,
        #[serde(flatten)]
        solution: Option<Solution>,
    },
}

#[derive(Serialize)]
pub struct Solution {
    best: Vec<u8>,
    forecast: &'static str,
}

#[derive(Serialize)]
pub struct Mistake {
    number: usize,
    mark: Letter,
    played: u8,
    before: &'static str,
    after: &'static str,
    instead: Vec<u8>,
    reasons: Vec<Reason>,
}

#[derive(Serialize)]
pub struct Setback {
    number: usize,
    mark: Letter,
    played: u8,
    instead: Vec<u8>,
    chance_before: u8,
    chance_after: u8,
    reasons: Vec<Reason>,
    instead_reasons: Vec<Reason>,
    reply: Option<u8>,
}

#[derive(Serialize)]
pub struct Reason {
    code: &'static str,
    text: String,
}

impl CoachMessage {
    pub fn of(notice: &Notice, viewer: Viewer) -> Option<CoachMessage> {
        Some(match notice {
            Notice::Advice(number, advice) => CoachMessage::of_advice(*number, advice, viewer),
            Notice::Analysis { board, may_advise } => CoachMessage::Analyze {
                board: board.to_string(),
                verdict: match board.verdict() {
                    Verdict::Win(mark) => outcome_name(Outcome::Win(mark)),
                    Verdict::Draw => outcome_name(Outcome::Draw),
                    Verdict::Unfinished => "unfinished",
                    Verdict::Impossible => "impossible",
                },
                solution: Game::reaching(*board).filter(|_| *may_advise).map(Solution::of),
            },
            _ => return None,
        })
    }

    fn of_advice(number: GameNumber, advice: &Advice, viewer: Viewer) -> CoachMessage {
        match advice {
            Advice::Hint(Hint::Solved(game)) => CoachMessage::Hint {
                game: number,
                board: game.board().to_string(),
                solution: Solution::of(*game),
                reasons: reasons(advice::merits(*game, viewer)),
            },
            Advice::Hint(Hint::Searched(game, estimate)) => CoachMessage::SearchedHint {
                game: number,
                board: cells(game),
                best: numbers([estimate.best]),
                forecast: estimate.proved.map(outcome_name),
                chance: estimate.chance,
                playouts: estimate.playouts,
                reasons: advice::why_best(game, estimate).into_iter().flat_map(reasons).collect(),
                reply: estimate.reply.map(|it| Move::from(it).number()),
            },
            Advice::Review(Review::Solved(game)) => CoachMessage::Review {
                game: number,
                moves: numbers(game.moves().iter().copied()),
                mistakes: mistakes(game).iter().map(|it| Mistake::of(it, viewer)).collect(),
                forecast: outcome_name(forecast(*game)),
                chances: review::chances(game),
                board: game.board().to_string(),
            },
            Advice::Review(Review::Searched(review)) => CoachMessage::SearchedReview {
                game: number,
                moves: numbers(review.game.moves().iter().copied()),
                mistakes: review.worst_setback(viewer.you).iter().map(Setback::of).collect(),
                chances: review.chances.clone(),
                board: cells(&review.game),
                boards: small_boards_throughout(&review.game),
            },
        }
    }
}

impl Solution {
    fn of(game: Game) -> Solution {
        Solution { best: numbers(best_moves(game)), forecast: outcome_name(forecast(game)) }
    }
}

impl Mistake {
    fn of(mistake: &review::Mistake, viewer: Viewer) -> Mistake {
        Mistake {
            number: mistake.number(),
            mark: mistake.mark().letter(),
            played: mistake.played.position(),
            before: outcome_name(mistake.before),
            after: outcome_name(mistake.after),
            instead: numbers(mistake.instead.iter().copied()),
            reasons: reasons(advice::flaws(mistake, viewer)),
        }
    }
}

impl Setback {
    fn of(setback: &ultimate::Setback) -> Setback {
        let [reasons, instead_reasons] = advice::why_worse(setback).map(reasons);
        Setback {
            number: setback.number(),
            mark: setback.mark().letter(),
            played: Move::from(setback.played).number(),
            instead: numbers([setback.instead]),
            chance_before: setback.before,
            chance_after: setback.after,
            reasons,
            instead_reasons,
            reply: setback.reply.map(|it| Move::from(it).number()),
        }
    }
}

/// The line breaks in an explanation are only there for a terminal.
fn reasons(all: Vec<Explanation>) -> Vec<Reason> {
    all.into_iter().map(|it| Reason { code: it.code, text: it.text.replace('\n', " ") }).collect()
}
