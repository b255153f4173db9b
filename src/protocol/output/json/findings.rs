//! The answers to `hint`, `review` and `analyze` as data.

use serde::Serialize;

use super::{Letter, positions};
use crate::{
    game::{
        Game, Outcome, Verdict,
        review::{self, mistakes},
        solver::{best_moves, forecast},
    },
    protocol::{GameNumber, Notice, outcome_name},
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Finding {
    Hint {
        game: GameNumber,
        board: String,
        #[serde(flatten)]
        advice: Advice,
    },
    Review {
        game: GameNumber,
        moves: Vec<u8>,
        mistakes: Vec<Mistake>,
        forecast: &'static str,
    },
    Analyze {
        board: String,
        verdict: &'static str,
        #[serde(flatten)]
        advice: Option<Advice>,
    },
}

#[derive(Serialize)]
pub struct Advice {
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
}

impl Finding {
    pub fn of(notice: &Notice) -> Option<Finding> {
        Some(match notice {
            Notice::Hint(view) => Finding::Hint {
                game: view.number,
                board: view.game.board().to_string(),
                advice: Advice::of(view.game),
            },
            Notice::Review(view) => Finding::Review {
                game: view.number,
                moves: positions(view.game.moves()),
                mistakes: mistakes(&view.game, view.given).iter().map(Mistake::of).collect(),
                forecast: outcome_name(forecast(view.game)),
            },
            Notice::Analysis { board, may_advise } => Finding::Analyze {
                board: board.to_string(),
                verdict: match board.verdict() {
                    Verdict::Win(mark) => outcome_name(Outcome::Win(mark)),
                    Verdict::Draw => outcome_name(Outcome::Draw),
                    Verdict::Unfinished => "unfinished",
                    Verdict::Impossible => "impossible",
                },
                advice: Game::reaching(*board).filter(|_| *may_advise).map(Advice::of),
            },
            _ => return None,
        })
    }
}

impl Advice {
    fn of(game: Game) -> Advice {
        Advice { best: positions(&best_moves(game)), forecast: outcome_name(forecast(game)) }
    }
}

impl Mistake {
    fn of(mistake: &review::Mistake) -> Mistake {
        Mistake {
            number: mistake.number(),
            mark: mistake.mark().letter(),
            played: mistake.played.position(),
            before: outcome_name(mistake.before),
            after: outcome_name(mistake.after),
            instead: positions(&mistake.instead),
        }
    }
}
