//! The answers to `hint`, `review` and `analyze` as data.

use serde::Serialize;

use super::notation::{cells, numbers, small_boards, small_boards_throughout};
use crate::{
    game::{
        self, Game, Hint, Mark, Move, Outcome, Review, Verdict,
        review::{self, mistakes},
        solver::{self, best_moves, forecast},
        ultimate,
    },
    protocol::{
        GameNumber, Notice, ReviewAnswer, Viewer, outcome_name,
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
        game: Option<GameNumber>,
        moves: Vec<u8>,
        mistakes: Vec<Mistake>,
        forecast: &'static str,
        chances: Vec<u8>,
        board: String,
        largest: Option<usize>,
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
        game: Option<GameNumber>,
        moves: Vec<u8>,
        mistakes: Vec<SearchedMistake>,
        chances: Vec<u8>,
        board: String,
        boards: Vec<String>,
        largest: Option<usize>,
    },
    Analyze {
        board: String,
        verdict: &'static str,
        #[serde(flatten)]
        solution: Option<Solution>,
        #[serde(skip_serializing_if = "Option::is_none")]
        candidates: Option<Vec<Candidate>>,
    },
    #[serde(rename = "analyze")]
    SearchedAnalysis {
        board: String,
        verdict: &'static str,
        boards: String,
        moves: Vec<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        candidates: Option<Vec<Candidate>>,
    },
}

#[derive(Serialize)]
pub struct Solution {
    best: Vec<u8>,
    forecast: &'static str,
}

#[derive(Serialize)]
pub struct Candidate {
    r#move: u8,
    chance: u8,
    forecast: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Mistake {
    number: usize,
    mark: Mark,
    played: u8,
    before: &'static str,
    after: &'static str,
    instead: Vec<u8>,
    reasons: Vec<Reason>,
}

#[derive(Serialize)]
pub struct SearchedMistake {
    number: usize,
    mark: Mark,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<u8>,
}

impl CoachMessage {
    pub fn of(notice: &Notice, viewer: Viewer) -> Option<CoachMessage> {
        Some(match notice {
            Notice::Hint(number, hint) => CoachMessage::of_hint(*number, hint, viewer),
            Notice::Review(answer) => CoachMessage::of_review(answer, viewer),
            Notice::Analysis { board, may_advise } => {
                let game = Game::reaching(*board).filter(|_| *may_advise);
                CoachMessage::Analyze {
                    board: board.to_string(),
                    verdict: match board.verdict() {
                        Verdict::Win(mark) => outcome_name(Outcome::Win(mark)),
                        Verdict::Draw => outcome_name(Outcome::Draw),
                        Verdict::Unfinished => "unfinished",
                        Verdict::Impossible => "impossible",
                    },
                    solution: game.map(Solution::of),
                    candidates: game.map(|it| candidates(&solver::candidates(it))),
                }
            }
            Notice::Candidates(game, all) => CoachMessage::SearchedAnalysis {
                board: cells(game),
                verdict: game.position().outcome().map_or("unfinished", outcome_name),
                boards: small_boards(game),
                moves: numbers(game.moves().iter().copied()),
                candidates: all.as_deref().filter(|it| !it.is_empty()).map(candidates),
            },
            _ => return None,
        })
    }

    fn of_hint(number: GameNumber, hint: &Hint, viewer: Viewer) -> CoachMessage {
        match hint {
            Hint::Solved(game) => CoachMessage::Hint {
                game: number,
                board: game.board().to_string(),
                solution: Solution::of(*game),
                reasons: reasons(advice::merits(*game, viewer)),
            },
            Hint::Searched(game, estimate) => CoachMessage::SearchedHint {
                game: number,
                board: cells(game),
                best: numbers([estimate.best()]),
                forecast: estimate.proved.map(outcome_name),
                chance: estimate.chance,
                playouts: estimate.moves_rated,
                reasons: advice::why_best(game, estimate).into_iter().flat_map(reasons).collect(),
                reply: estimate.reply().map(|it| Move::from(it).number()),
            },
        }
    }

    fn of_review(answer: &ReviewAnswer, viewer: Viewer) -> CoachMessage {
        let (chances, largest) =
            (answer.review.chances(), answer.review.mistakes_by_size().first().copied());
        match &answer.review {
            Review::Solved(game) => CoachMessage::Review {
                game: answer.number,
                moves: numbers(game.moves().iter().copied()),
                mistakes: mistakes(game).iter().map(|it| Mistake::of(it, viewer)).collect(),
                forecast: outcome_name(forecast(*game)),
                chances,
                board: game.board().to_string(),
                largest,
            },
            Review::Searched(review) => CoachMessage::SearchedReview {
                game: answer.number,
                moves: numbers(review.game.moves().iter().copied()),
                mistakes: review.mistakes().iter().map(SearchedMistake::of).collect(),
                chances,
                board: cells(&review.game),
                boards: small_boards_throughout(&review.game),
                largest,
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
            mark: mistake.mark(),
            played: mistake.played.position(),
            before: outcome_name(mistake.before),
            after: outcome_name(mistake.after),
            instead: numbers(mistake.instead.iter().copied()),
            reasons: reasons(advice::flaws(mistake, viewer)),
        }
    }
}

impl SearchedMistake {
    fn of(mistake: &ultimate::Mistake) -> SearchedMistake {
        let [reasons, instead_reasons] = advice::why_worse(mistake).map(reasons);
        SearchedMistake {
            number: mistake.number(),
            mark: mistake.mark(),
            played: Move::from(mistake.played()).number(),
            instead: numbers([mistake.instead()]),
            chance_before: mistake.before,
            chance_after: mistake.after,
            reasons,
            instead_reasons,
            reply: mistake.reply().map(|it| Move::from(it).number()),
        }
    }
}

fn candidates(all: &[game::Candidate]) -> Vec<Candidate> {
    let candidate = |it: &game::Candidate| Candidate {
        r#move: it.chosen.number(),
        chance: it.chance,
        forecast: it.proved.map(outcome_name),
    };
    all.iter().map(candidate).collect()
}

/// The line breaks in an explanation are only there for a terminal.
fn reasons(all: Vec<Explanation>) -> Vec<Reason> {
    let reason = |it: Explanation| Reason {
        code: it.code,
        text: it.text.replace('\n', " "),
        line: numbers(it.line),
    };
    all.into_iter().map(reason).collect()
}
