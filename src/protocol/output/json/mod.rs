//! The `json` style, for programs and the page. Types and fields may be added, and never removed or
//! changed. New fields go last, since a program may match the start of a line.

mod chat;
mod coach;
mod error;
mod game;
mod notation;
mod notice;
mod record;
mod snapshot;

use serde::Serialize;

use self::{
    chat::Chat,
    coach::CoachMessage,
    error::Error,
    game::{End, Start, State, Update},
    notation::board,
    notice::NoticeMessage,
    snapshot::SnapshotMessage,
};
use super::{event::Event, printer::Printer};
use crate::protocol::{Peek, RoomName, variant_name};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Waiting {
        room: Option<&'a str>,
        key: Option<String>,
    },
    Start(Start),
    State(State),
    Update(Update),
    End(End),
    Recap(End),
    Error(Error),
    RematchOffer {
        from: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        variant: Option<&'a str>,
    },
    Chat(Chat<'a>),
    Peek {
        key: Option<String>,
        room: Option<&'a str>,
        snapshot: Option<Box<SnapshotMessage<'a>>>,
    },
    Bye {
        reason: &'a str,
        text: &'a str,
    },
    Notice {
        text: &'a str,
    },
}

pub fn write(out: &mut Printer, event: &Event) {
    let you = out.viewer.you;
    match event {
        Event::Opening => {}
        Event::Waiting { room, key } => out.json(&Message::Waiting {
            room: room.as_ref().map(RoomName::as_str),
            key: key.map(|key| key.to_string()),
        }),
        Event::Start { view, key, .. } => {
            out.json(&Message::Start(Start::of(view, you, *key)));
            out.json(&Message::State(State::of(view, you)));
        }
        Event::Moved(view) | Event::Position(view) => {
            out.json(&Message::State(State::of(view, you)));
        }
        Event::Updated(view) => out.json(&Message::Update(Update::of(view))),
        Event::End(view, ending) => out.json(&Message::End(End::of(view, *ending))),
        Event::Recap(view, ending) => out.json(&Message::Recap(End::of(view, *ending))),
        // A second `end` would be counted twice, and a `state` would be taken for a turn.
        Event::FinalPosition(view, _) => {
            out.json(&Message::Notice {
                text: &format!("Game {} ended on {}.", view.number, board(&view.game)),
            });
        }
        Event::RematchOffer { from, change } => {
            let (from, variant) = (from.name.to_string(), change.map(variant_name));
            out.json(&Message::RematchOffer { from, variant });
        }
        Event::Chat(line) => out.json(&Message::Chat(Chat::of(line))),
        Event::Snapshot(snapshot, own) => out.json(&SnapshotMessage::of(snapshot, own.as_ref())),
        Event::Peek(peek, snapshot, own) => {
            let (key, room) = match peek {
                Peek::Seat(key) => (Some(key.to_string()), None),
                Peek::Room(name) => (None, Some(name.as_str())),
            };
            let snapshot = snapshot.as_ref().map(|it| SnapshotMessage::of(it, own.as_ref()).into());
            out.json(&Message::Peek { key, room, snapshot });
        }
        Event::Notice(notice) => {
            for text in notice.text(out.viewer).lines() {
                out.json(&Message::Notice { text });
            }
            // The object comes last, so a program that has read it has read the whole answer.
            if let Some(message) = CoachMessage::of(notice, out.viewer) {
                out.json(&message);
            } else if let Some(message) = NoticeMessage::of(notice) {
                out.json(&message);
            }
        }
        Event::Refused(refusal) => out.json(&Message::Error(Error::of(refusal, out.viewer))),
        Event::Bye(goodbye) => {
            out.json(&Message::Bye { reason: goodbye.reason(), text: goodbye.text() })
        }
    }
}
