//! The `json` style, for programs and the page. Types and fields may be added, and never removed or
//! changed. New fields go last, since a program may match the start of a line.

mod account;
mod chat;
mod coach;
mod error;
mod game;
mod notation;
mod notice;
mod record;
mod snapshot;

use std::{num::NonZeroU8, time::Instant};

use serde::Serialize;

use self::{
    account::AccountMessage,
    chat::Chat,
    coach::CoachMessage,
    error::Error,
    game::{End, Start, State, Update},
    notation::board,
    notice::NoticeMessage,
    snapshot::SnapshotMessage,
};
use super::{
    event::{Event, WholeRoom},
    notice::{Notice, PeekAnswer},
    printer::Printer,
};
use crate::{
    game::Variant,
    protocol::{Key, Peek, RoomName},
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Waiting {
        room: Option<&'a RoomName>,
        key: Option<Key>,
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
        variant: Option<Variant>,
    },
    Chat(Chat<'a>),
    Peek {
        key: Option<Key>,
        room: Option<&'a RoomName>,
        snapshot: Option<Box<SnapshotMessage<'a>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        unread: Option<NonZeroU8>,
    },
    Bye {
        reason: &'a str,
        text: &'a str,
    },
    Notice {
        text: &'a str,
    },
}

pub fn write(out: &mut Printer, event: &Event, time: Instant) {
    let you = out.viewer.you;
    match *event {
        Event::Opening => {}
        Event::Waiting(room, key) => out.json(&Message::Waiting { room, key }),
        Event::Start(now, key) => {
            out.json(&Message::Start(Start::of(now, you, key)));
            out.json(&Message::State(State::of(now, you, time)));
        }
        Event::Moved(now) | Event::Position(now) => {
            out.json(&Message::State(State::of(now, you, time)));
        }
        Event::Updated(now) => out.json(&Message::Update(Update::of(now, time))),
        Event::End(now, ending) => out.json(&Message::End(End::of(now, ending))),
        Event::Recap(now, ending) => out.json(&Message::Recap(End::of(now, ending))),
        // A second `end` would be counted twice, and a `state` would be taken for a turn.
        Event::FinalPosition(now, _) => {
            let text = &format!("Game {} ended on {}.", now.number, board(&now.game));
            out.json(&Message::Notice { text });
        }
        Event::RematchOffer(now, offer) => {
            let from = now.names[offer.by].plain();
            out.json(&Message::RematchOffer { from, variant: now.rematch_change() });
        }
        Event::Chat(line) => out.json(&Message::Chat(Chat::of(line))),
        Event::Snapshot(ref whole) => out.json(&SnapshotMessage::of(whole, time)),
        Event::Notice(Notice::Peek(ref answer)) => out.json(&peek(answer, time)),
        Event::Notice(ref notice) => {
            for text in notice.text(out.viewer).lines() {
                out.json(&Message::Notice { text });
            }
            // The object comes last, so a program that has read it has read the whole answer.
            if let Some(message) = CoachMessage::of(notice, out.viewer) {
                out.json(&message);
            } else if let Some(message) = NoticeMessage::of(notice) {
                out.json(&message);
            } else if let Notice::Account(notice) = notice
                && let Some(message) = AccountMessage::of(notice)
            {
                out.json(&message);
            }
        }
        Event::Refused(ref refusal) => out.json(&Message::Error(Error::of(refusal, out.viewer))),
        Event::Bye(goodbye) => {
            out.json(&Message::Bye { reason: goodbye.reason(), text: goodbye.text() })
        }
    }
}

fn peek(PeekAnswer { peek, snapshot, seat, unread }: &PeekAnswer, time: Instant) -> Message<'_> {
    let (key, room) = match peek {
        Peek::Seat(key) => (Some(*key), None),
        Peek::Room(name) => (None, Some(name)),
        Peek::Game(_) => (None, None),
    };
    let whole = |snapshot| WholeRoom {
        snapshot,
        seat: *seat,
        next_level: None,
        with_chat: false,
        hears_opponent: false,
    };
    let snapshot = snapshot.as_deref().map(|it| SnapshotMessage::of(&whole(it), time).into());
    Message::Peek { key, room, snapshot, unread: NonZeroU8::new(*unread) }
}
