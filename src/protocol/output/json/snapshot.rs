//! The object that shows a whole room.

use serde::Serialize;

use super::{
    chat::Chat,
    game::{Score, level},
    notation::{Letter, as_ultimate, board, marks_where, numbers, small_boards},
};
use crate::{
    game::{Level, Mark},
    protocol::{self, GameNumber, OwnSeat, Phase, RoomName, Snapshot, variant_name},
};

#[derive(Serialize)]
#[serde(tag = "type", rename = "snapshot")]
pub struct SnapshotMessage<'a> {
    kind: &'static str,
    room: Option<&'a str>,
    kept: bool,
    saved: Option<bool>,
    phase: &'static str,
    you: Option<Letter>,
    key: Option<String>,
    x: Option<String>,
    o: Option<String>,
    connected: Vec<Letter>,
    free: Vec<Letter>,
    level: Option<u8>,
    score: Score,
    game: Option<GameNumber>,
    variant: &'static str,
    board: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    moves: Vec<u8>,
    turn: Option<Letter>,
    legal: Vec<u8>,
    seconds_left: Option<u64>,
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
    open_seat: Option<Letter>,
    next_level: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chat: Option<Vec<Chat<'a>>>,
}

#[derive(Serialize)]
struct GameResult {
    winner: Option<Letter>,
    reason: &'static str,
    by: Option<Letter>,
    line: Vec<u8>,
}

#[derive(Serialize)]
struct Offer {
    by: Letter,
    variant: &'static str,
}

impl<'a> SnapshotMessage<'a> {
    pub fn of(snapshot: &'a Snapshot, own: Option<&'a OwnSeat>) -> SnapshotMessage<'a> {
        let Snapshot { view, is_free, .. } = snapshot;
        let (game, you) = (&view.game, own.map(|it| it.mark));
        let (phase, ending) = match snapshot.phase {
            Phase::Waiting => ("waiting", None),
            Phase::Playing => ("playing", None),
            Phase::Over(ending) => ("over", Some(ending)),
        };
        let (has_game, is_playing) =
            (snapshot.phase != Phase::Waiting, snapshot.phase == Phase::Playing);
        let name = |mark| (has_game || !is_free[mark]).then(|| view.names[mark].to_string());
        let offer = |protocol::Offer { by, variant }| Offer {
            by: by.letter(),
            variant: variant_name(variant),
        };
        SnapshotMessage {
            kind: view.kind.name(),
            room: snapshot.room.as_ref().map(RoomName::as_str),
            kept: snapshot.is_kept,
            saved: snapshot.is_saved,
            phase,
            you: you.map(Mark::letter),
            key: own.and_then(|it| it.key).map(|key| key.to_string()),
            x: name(Mark::X),
            o: name(Mark::O),
            connected: marks_where(|mark| !is_free[mark] && !view.is_absent[mark]),
            free: marks_where(|mark| is_free[mark]),
            level: level(view),
            score: Score::of(view),
            game: has_game.then_some(view.number),
            variant: variant_name(game.variant()),
            board: board(game),
            boards: as_ultimate(game).map(small_boards),
            moves: numbers(game.moves()),
            turn: is_playing.then(|| game.next_mark().letter()),
            legal: if is_playing { numbers(game.legal_moves()) } else { Vec::new() },
            seconds_left: view.clock.seconds_left(),
            paused: view.clock.left.is_some() && view.clock.as_of.is_none(),
            away: snapshot.is_away,
            counts: !view.may_be_cancelled,
            result: ending.map(|ending| GameResult {
                winner: ending.winner().map(Mark::letter),
                reason: ending.reason(),
                by: ending.dropout().map(Mark::letter),
                line: numbers(game.winning_line()),
            }),
            rematch_offer: snapshot.rematch_offer.map(offer),
            variant_offer: snapshot.variant_offer.map(offer),
            may_undo: is_playing && you.is_some_and(|you| view.may_undo(you)),
            may_claim: you.is_some() && view.may_be_claimed,
            may_rematch: you.is_some() && snapshot.may_rematch,
            may_join: snapshot.open_seat.is_some(),
            open_seat: snapshot.open_seat.map(Mark::letter),
            next_level: own.and_then(|it| it.next_level).map(Level::number),
            chat: own.and_then(|it| it.chat.as_ref()).map(|it| it.iter().map(Chat::of).collect()),
        }
    }
}
