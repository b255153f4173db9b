//! The objects that show a game.

use std::time::Instant;

use serde::Serialize;

use super::notation::{as_ultimate, board, marks_where, numbers, small_boards};
use crate::{
    game::{ByMark, Mark, Variant},
    protocol::{Ending, GameNumber, Key, Name, Presence, Snapshot},
};

#[derive(Serialize)]
pub struct Start {
    game: GameNumber,
    you: Option<Mark>,
    #[serde(flatten)]
    names: Names,
    key: Option<Key>,
    variant: Variant,
    level: Option<u8>,
    score: Score,
    cut_off: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    registered: Vec<Mark>,
}

#[derive(Serialize)]
pub struct State {
    game: GameNumber,
    board: String,
    turn: Mark,
    you: Option<Mark>,
    moves: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    seconds_left: Option<u64>,
    legal: Vec<u8>,
    counts: bool,
    may_undo: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms_left: Option<u64>,
}

#[derive(Serialize)]
pub struct Update {
    game: GameNumber,
    #[serde(flatten)]
    names: Names,
    seconds_left: Option<u64>,
    paused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms_left: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    registered: Vec<Mark>,
}

#[derive(Serialize)]
pub struct End {
    game: GameNumber,
    board: String,
    winner: Option<Mark>,
    reason: &'static str,
    moves: Vec<u8>,
    by: Option<Mark>,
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
    pub fn of(now: &Snapshot, you: Option<Mark>, key: Option<Key>) -> Start {
        Start {
            game: now.number,
            you,
            names: Names::of(&now.names),
            key,
            variant: now.game.variant(),
            level: level(now),
            score: Score::of(now),
            cut_off: marks_where(|mark| now.seats[mark] == Presence::Absent),
            registered: registered(&now.names),
        }
    }
}

impl State {
    pub fn of(now: &Snapshot, you: Option<Mark>, time: Instant) -> State {
        State {
            game: now.number,
            board: board(&now.game),
            turn: now.game.next_mark(),
            you,
            moves: numbers(now.game.moves()),
            boards: as_ultimate(&now.game).map(small_boards),
            seconds_left: now.clock.seconds_left(time),
            legal: numbers(now.game.legal_moves()),
            counts: now.counts,
            may_undo: you.is_some_and(|you| now.may_undo(you)),
            ms_left: now.clock.ms_left(time),
        }
    }
}

impl Update {
    pub fn of(now: &Snapshot, time: Instant) -> Update {
        Update {
            game: now.number,
            names: Names::of(&now.names),
            seconds_left: now.clock.seconds_left(time),
            paused: now.clock.is_paused(),
            ms_left: now.clock.ms_left(time),
            registered: registered(&now.names),
        }
    }
}

impl End {
    pub fn of(now: &Snapshot, ending: Ending) -> End {
        End {
            game: now.number,
            board: board(&now.game),
            winner: ending.winner(),
            reason: ending.reason(),
            moves: numbers(now.game.moves()),
            by: ending.dropout(),
            boards: as_ultimate(&now.game).map(small_boards),
            undos: now.rules.has_computer.then_some(now.undos),
            line: numbers(now.game.winning_line()),
            score: Score::of(now),
        }
    }
}

impl Names {
    pub fn of(names: &ByMark<Name>) -> Names {
        Names { x: names.x.plain(), o: names.o.plain() }
    }
}

impl Score {
    pub fn of(Snapshot { score, .. }: &Snapshot) -> Score {
        Score { x: score.wins.x, o: score.wins.o, draws: score.draws }
    }
}

/// The sides whose names are those of accounts.
pub fn registered(names: &ByMark<Name>) -> Vec<Mark> {
    marks_where(|mark| names[mark].account().is_some())
}

/// The computer's level, if it has a seat.
pub fn level(now: &Snapshot) -> Option<u8> {
    Mark::BOTH.into_iter().find_map(|mark| match now.names[mark] {
        Name::Computer(level) => Some(level.number()),
        _ => None,
    })
}
