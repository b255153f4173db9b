//! The `json` style, for programs. Types and fields may be added, and never removed or changed.
//! New fields go last, since a program may match the start of a line.

mod findings;

use serde::Serialize;

use self::findings::Finding;
use super::{event::Event, page::Page};
use crate::{
    game::{Cell, Mark},
    protocol::{GameNumber, MoveError, Refusal, Speaker, Venue, View},
};

type Letter = &'static str;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Waiting {
        room: Option<&'a str>,
    },
    Start {
        game: GameNumber,
        you: Option<Letter>,
        x: String,
        o: String,
        key: Option<String>,
    },
    State {
        game: GameNumber,
        board: String,
        turn: Letter,
        you: Option<Letter>,
        moves: Vec<u8>,
    },
    End {
        game: GameNumber,
        board: String,
        winner: Option<Letter>,
        reason: &'a str,
        moves: Vec<u8>,
        by: Option<Letter>,
    },
    Error {
        code: &'a str,
        text: &'a str,
    },
    RematchOffer {
        from: String,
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

pub fn write(page: &mut Page, event: &Event) {
    let you = page.viewer.you.map(Mark::letter);
    let board = |view: &View| view.game.board().to_string();
    let state = |view: &View| {
        let (turn, moves) = (view.game.next_mark().letter(), positions(view.game.moves()));
        Message::State { game: view.number, board: board(view), turn, you, moves }
    };
    match event {
        Event::Opening | Event::Renamed(_) => {}
        Event::Waiting(Venue::Public) => page.json(&Message::Waiting { room: None }),
        Event::Waiting(Venue::Room(room)) => {
            page.json(&Message::Waiting { room: Some(room.as_str()) });
        }
        Event::Start { view, key, .. } => {
            let key = key.map(|key| key.to_string());
            let (x, o) = (view.names.x.to_string(), view.names.o.to_string());
            page.json(&Message::Start { game: view.number, you, x, o, key });
            page.json(&state(view));
        }
        Event::Moved(view) | Event::Position(view) => page.json(&state(view)),
        Event::End(view, ending) => page.json(&Message::End {
            game: view.number,
            board: board(view),
            winner: ending.winner().map(Mark::letter),
            reason: ending.reason(),
            moves: positions(view.game.moves()),
            by: ending.dropout().map(Mark::letter),
        }),
        // A second `end` would be counted twice, and a `state` would be taken for a turn.
        Event::Recap(view, _) => {
            page.json(&Message::Notice {
                text: &format!("Game {} ended on {}.", view.number, board(view)),
            });
        }
        Event::RematchOffer { from } => {
            page.json(&Message::RematchOffer { from: from.name.to_string() })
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
            // It comes last, so a program that has read it has read the whole answer.
            if let Some(finding) = Finding::of(notice) {
                page.json(&finding);
            }
        }
        Event::Refused(refusal) => {
            let code = match refusal {
                Refusal::Move(MoveError::NotAMove) => "not_a_move",
                Refusal::Move(MoveError::OutOfRange) => "out_of_range",
                Refusal::Move(MoveError::Taken) => "taken",
                _ => "refused",
            };
            page.json(&Message::Error { code, text: &refusal.text(page.viewer.style) });
        }
        Event::Bye(goodbye) => {
            page.json(&Message::Bye { reason: goodbye.reason(), text: goodbye.text() })
        }
    }
}

fn positions(cells: &[Cell]) -> Vec<u8> {
    cells.iter().map(|cell| cell.position()).collect()
}
