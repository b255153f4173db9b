//! The `json` style, for programs. Types and fields may be added, and never removed or changed.
//! New fields go last, since a program may match the start of a line.

mod coach;
mod notation;

use serde::Serialize;

use self::{
    coach::CoachMessage,
    notation::{as_ultimate, board, numbers, small_boards},
};
use super::{event::Event, page::Page};
use crate::{
    game::{BoardError, Mark},
    protocol::{Ending, GameNumber, MoveError, Refusal, Speaker, Venue, View, variant_name},
};

type Letter = &'static str;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Waiting {
        room: Option<&'a str>,
        key: Option<String>,
    },
    Start {
        game: GameNumber,
        you: Option<Letter>,
        x: String,
        o: String,
        key: Option<String>,
        variant: &'a str,
    },
    State {
        game: GameNumber,
        board: String,
        turn: Letter,
        you: Option<Letter>,
        moves: Vec<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        boards: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        legal: Option<Vec<u8>>,
        seconds_left: Option<u64>,
    },
    End(End),
    Recap(End),
    Error {
        code: &'a str,
        text: &'a str,
    },
    RematchOffer {
        from: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        variant: Option<&'a str>,
    },
    Chat {
        from: String,
        mark: Option<Letter>,
        text: &'a str,
    },
    Bye {
        reason: &'a str,
        text: &'a str,
    },
    Notice {
        text: &'a str,
    },
}

#[derive(Serialize)]
struct End {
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
}

impl End {
    fn of(view: &View, ending: Ending) -> End {
        End {
            game: view.number,
            board: board(&view.game),
            winner: ending.winner().map(Mark::letter),
            reason: ending.reason(),
            moves: numbers(view.game.moves()),
            by: ending.dropout().map(Mark::letter),
            boards: as_ultimate(&view.game).map(small_boards),
            undos: view.undos,
        }
    }
}

pub fn write(page: &mut Page, event: &Event) {
    let you = page.viewer.you.map(Mark::letter);
    let state = |view: &View| Message::State {
        game: view.number,
        board: board(&view.game),
        turn: view.game.next_mark().letter(),
        you,
        moves: numbers(view.game.moves()),
        boards: as_ultimate(&view.game).map(small_boards),
        legal: as_ultimate(&view.game).map(|game| numbers(game.position().legal_moves())),
        seconds_left: view.clock.seconds_left(),
    };
    match event {
        Event::Opening | Event::Updated(_) => {}
        Event::Waiting(Venue::Public) => page.json(&Message::Waiting { room: None, key: None }),
        Event::Waiting(Venue::Room(room)) => {
            let key = page.viewer.key.map(|key| key.to_string());
            page.json(&Message::Waiting { room: Some(room.as_str()), key });
        }
        Event::Start { view, key, .. } => {
            let key = key.map(|key| key.to_string());
            let (x, o) = (view.names.x.to_string(), view.names.o.to_string());
            let variant = variant_name(view.game.variant());
            page.json(&Message::Start { game: view.number, you, x, o, key, variant });
            page.json(&state(view));
        }
        Event::Moved(view) | Event::Position(view) => page.json(&state(view)),
        Event::End(view, ending) => page.json(&Message::End(End::of(view, *ending))),
        Event::Recap(view, ending) => page.json(&Message::Recap(End::of(view, *ending))),
        // A second `end` would be counted twice, and a `state` would be taken for a turn.
        Event::FinalPosition(view, _) => {
            page.json(&Message::Notice {
                text: &format!("Game {} ended on {}.", view.number, board(&view.game)),
            });
        }
        Event::RematchOffer { from, change } => {
            let (from, variant) = (from.name.to_string(), change.map(variant_name));
            page.json(&Message::RematchOffer { from, variant });
        }
        Event::Chat { from, text, .. } => {
            let mark = match from {
                Speaker::Player(seated) => Some(seated.mark.letter()),
                Speaker::Spectator(_) => None,
            };
            page.json(&Message::Chat { from: from.name().to_string(), mark, text: text.as_str() });
        }
        Event::Notice(notice) => {
            for text in notice.text(page.viewer).lines() {
                page.json(&Message::Notice { text });
            }
            // The object comes last, so a program that has read it has read the whole answer.
            if let Some(message) = CoachMessage::of(notice, page.viewer) {
                page.json(&message);
            }
        }
        Event::Refused(refusal) => {
            let code = match refusal {
                Refusal::Move(MoveError::NotAMove | MoveError::Board(BoardError::Missing)) => {
                    "not_a_move"
                }
                Refusal::Move(MoveError::OutOfRange) => "out_of_range",
                Refusal::Move(MoveError::Taken) => "taken",
                Refusal::Move(MoveError::Board(_)) => "wrong_board",
                Refusal::Stale => "stale",
                _ => "refused",
            };
            page.json(&Message::Error { code, text: &refusal.text(page.viewer) });
        }
        Event::Bye(goodbye) => {
            page.json(&Message::Bye { reason: goodbye.reason(), text: goodbye.text() })
        }
    }
}
