//! The object that shows a whole room.

use std::time::Instant;

use serde::Serialize;

use super::{
    chat::Chat,
    game::{Score, level},
    notation::{as_ultimate, board, marks_where, numbers, small_boards},
};
use crate::{
    game::{Level, Mark, Variant},
    protocol::{
        Cause, ChatText, GameNumber, Key, Offer, Phase, Presence, RoomName, WholeRoom,
        clock::whole_seconds,
    },
};

#[derive(Serialize)]
#[serde(tag = "type", rename = "snapshot")]
pub struct SnapshotMessage<'a> {
    kind: &'static str,
    room: Option<&'a RoomName>,
    kept: bool,
    saved: Option<bool>,
    phase: &'static str,
    you: Option<Mark>,
    key: Option<Key>,
    x: Option<String>,
    o: Option<String>,
    connected: Vec<Mark>,
    free: Vec<Mark>,
    level: Option<u8>,
    score: Score,
    game: Option<GameNumber>,
    variant: Variant,
    board: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    moves: Vec<u8>,
    turn: Option<Mark>,
    legal: Vec<u8>,
    seconds_left: Option<u64>,
    seconds_held: Option<u64>,
    paused: bool,
    away: bool,
    counts: bool,
    result: Option<GameResult>,
    rematch_offer: Option<Offer>,
    variant_offer: Option<Offer>,
    may_undo: bool,
    may_claim: bool,
    may_rematch: bool,
    may_join: bool,
    open_seat: Option<Mark>,
    next_level: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chat: Option<Vec<Chat<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms_left: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    registered: Vec<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<String>,
}

#[derive(Serialize)]
struct GameResult {
    winner: Option<Mark>,
    reason: &'static str,
    by: Option<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause>,
    line: Vec<u8>,
}

impl<'a> SnapshotMessage<'a> {
    pub fn of(whole: &WholeRoom<'a>, time: Instant) -> SnapshotMessage<'a> {
        let &WholeRoom { snapshot: now, seat, next_level, with_chat, hears_opponent } = whole;
        let (game, you) = (&now.game, seat.map(|it| it.mark));
        let (phase, ending) = match now.phase {
            Phase::Waiting => ("waiting", None),
            Phase::Playing => ("playing", None),
            Phase::Over(ending) => ("over", Some(ending)),
        };
        let (has_game, is_free) =
            (now.phase != Phase::Waiting, |it| now.seats[it] == Presence::Free);
        let name = |mark| (has_game || !is_free(mark)).then(|| now.names[mark].plain());
        let heard = now.chat.iter().filter(|(mark, _)| hears_opponent || you == Some(*mark));
        let line =
            |(mark, text): &'a (Mark, ChatText)| Chat::new(&now.names[*mark], Some(*mark), text);
        SnapshotMessage {
            kind: now.rules.kind,
            room: now.room.as_ref(),
            kept: now.is_kept,
            saved: now.is_saved,
            phase,
            you,
            key: seat.and_then(|it| it.key),
            x: name(Mark::X),
            o: name(Mark::O),
            connected: marks_where(|mark| now.is_connected(mark)),
            free: marks_where(is_free),
            level: level(now),
            score: Score::of(now),
            game: has_game.then_some(now.number),
            variant: game.variant(),
            board: board(game),
            boards: as_ultimate(game).map(small_boards),
            moves: numbers(game.moves()),
            turn: now.turn(),
            legal: now.turn().map_or(Vec::new(), |_| numbers(game.legal_moves())),
            seconds_left: now.clock.seconds_left(time),
            seconds_held: now.turn().and(now.held_until).map(|end| whole_seconds(end - time)),
            paused: now.clock.is_paused(),
            away: now.is_held_up(),
            counts: now.counts,
            result: ending.map(|ending| GameResult {
                winner: ending.winner(),
                reason: ending.reason(),
                by: ending.dropout(),
                cause: ending.dropout_and_cause().map(|(_, cause)| cause),
                line: numbers(game.winning_line()),
            }),
            rematch_offer: now.rematch_offer,
            variant_offer: now.variant_offer,
            may_undo: you.is_some_and(|you| now.may_undo(you)),
            may_claim: you.is_some() && now.may_claim,
            may_rematch: you.is_some() && now.may_rematch,
            may_join: now.open_seat.is_some(),
            open_seat: now.open_seat,
            next_level: next_level.filter(|_| now.may_rematch).map(Level::number),
            chat: (with_chat && you.is_some()).then(|| heard.map(line).collect()),
            ms_left: now.clock.ms_left(time),
            registered: marks_where(|it| name(it).and(now.names[it].account()).is_some()),
            challenge: you
                .filter(|_| now.is_open_challenge)
                .map(|it| now.names[it.other()].plain()),
        }
    }
}
