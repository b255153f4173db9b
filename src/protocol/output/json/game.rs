//! The objects that show a game.

use serde::Serialize;

use super::notation::{Letter, as_ultimate, board, marks_where, numbers, small_boards};
use crate::{
    game::{ByMark, Mark},
    protocol::{Ending, GameNumber, Key, Name, View, variant_name},
};

#[derive(Serialize)]
pub struct Start {
    game: GameNumber,
    you: Option<Letter>,
    #[serde(flatten)]
    names: Names,
    key: Option<String>,
    variant: &'static str,
    level: Option<u8>,
    score: Score,
    cut_off: Vec<Letter>,
}

#[derive(Serialize)]
pub struct State {
    game: GameNumber,
    board: String,
    turn: Letter,
    you: Option<Letter>,
    moves: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    seconds_left: Option<u64>,
    legal: Vec<u8>,
    counts: bool,
    may_undo: bool,
}

#[derive(Serialize)]
pub struct Update {
    game: GameNumber,
    #[serde(flatten)]
    names: Names,
    seconds_left: Option<u64>,
    paused: bool,
}

#[derive(Serialize)]
pub struct End {
    game: GameNumber,
    board: String,
    winner: Option<Letter>,
    reason: &'static str,
    moves: Vec<u8>,
    by: Option<Letter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undos: Option<u32>,
    line: Vec<u8>,
    score: Score,
}

#[derive(Serialize)]
pub struct Names {
    x: String,
    o: String,
}

#[derive(Serialize)]
pub struct Score {
    x: u32,
    o: u32,
    draws: u32,
}

impl Start {
    pub fn of(view: &View, you: Option<Mark>, key: Option<Key>) -> Start {
        Start {
            game: view.number,
            you: you.map(Mark::letter),
            names: Names::of(&view.names),
            key: key.map(|key| key.to_string()),
            variant: variant_name(view.game.variant()),
            level: level(view),
            score: Score::of(view),
            cut_off: marks_where(|mark| view.is_absent[mark]),
        }
    }
}

impl State {
    pub fn of(view: &View, you: Option<Mark>) -> State {
        State {
            game: view.number,
            board: board(&view.game),
            turn: view.game.next_mark().letter(),
            you: you.map(Mark::letter),
            moves: numbers(view.game.moves()),
            boards: as_ultimate(&view.game).map(small_boards),
            seconds_left: view.clock.seconds_left(),
            legal: numbers(view.game.legal_moves()),
            counts: !view.may_be_cancelled,
            may_undo: you.is_some_and(|you| view.may_undo(you)),
        }
    }
}

impl Update {
    pub fn of(view: &View) -> Update {
        Update {
            game: view.number,
            names: Names::of(&view.names),
            seconds_left: view.clock.seconds_left(),
            paused: view.clock.as_of.is_none(),
        }
    }
}

impl End {
    pub fn of(view: &View, ending: Ending) -> End {
        End {
            game: view.number,
            board: board(&view.game),
            winner: ending.winner().map(Mark::letter),
            reason: ending.reason(),
            moves: numbers(view.game.moves()),
            by: ending.dropout().map(Mark::letter),
            boards: as_ultimate(&view.game).map(small_boards),
            undos: view.undos,
            line: numbers(view.game.winning_line()),
            score: Score::of(view),
        }
    }
}

impl Names {
    pub fn of(names: &ByMark<Name>) -> Names {
        Names { x: names.x.to_string(), o: names.o.to_string() }
    }
}

impl Score {
    pub fn of(View { score, .. }: &View) -> Score {
        Score { x: score.wins.x, o: score.wins.o, draws: score.draws }
    }
}

/// The computer's level, if it has a seat.
pub fn level(view: &View) -> Option<u8> {
    Mark::BOTH.into_iter().find_map(|mark| match view.names[mark] {
        Name::Computer(level) => Some(level.number()),
        _ => None,
    })
}
