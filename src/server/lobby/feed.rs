//! What a table has told its spectators, kept until they have had it.
//!
//! A spectator who is too late for some of it skips to the present. They still get the ending of
//! the game that they were watching, and the board as it stands.

use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, OnceLock},
};

use crate::protocol::{Event, Notice, Snapshot};

const LENGTH: usize = 64;

/// An event, and how many came before it.
type Numbered = (u64, Event);
/// Filled when a game ends, and kept for as long as a spectator has yet to get that ending.
type EndingSlot = Arc<OnceLock<Numbered>>;

#[derive(Default)]
pub struct Feed {
    /// The latest events, each with the slot for its game's ending.
    recent: VecDeque<(Event, EndingSlot)>,
    told: u64,
    /// The latest start, move or ending.
    board: Option<Numbered>,
    ending: EndingSlot,
    /// Only the latest snapshot is kept, and a spectator gets it behind the events.
    snapshot: Option<Box<Snapshot>>,
    snapshots_told: u64,
}

/// How far one spectator has got.
pub struct Cursor {
    next: u64,
    ending: EndingSlot,
    snapshots_had: u64,
}

impl Cursor {
    pub fn ask_for_snapshot(&mut self) {
        self.snapshots_had = 0;
    }
}

impl Feed {
    /// The cursor of someone who knows every event so far, and has had no snapshot.
    pub fn present(&self) -> Cursor {
        Cursor { next: self.told, ending: self.ending.clone(), snapshots_had: 0 }
    }

    pub fn tell(&mut self, event: Event) {
        if let Event::Snapshot(snapshot, _) = event {
            self.snapshots_told += u64::from(self.snapshot.as_ref() != Some(&snapshot));
            self.snapshot = Some(snapshot);
            return;
        }
        let numbered = || (self.told, event.clone());
        match event {
            Event::Start { .. } => self.ending = EndingSlot::default(),
            Event::End(..) => _ = self.ending.set(numbered()),
            _ => {}
        }
        if let Event::Start { .. } | Event::Moved(_) | Event::End(..) = event {
            self.board = Some(numbered());
        }
        if self.recent.len() == LENGTH {
            self.recent.pop_front();
        }
        self.recent.push_back((event, self.ending.clone()));
        self.told += 1;
    }

    /// Frees the events, so that whoever has not had them skips.
    pub fn forget(&mut self) {
        self.recent = VecDeque::new();
    }

    pub fn has_news(&self, cursor: &Cursor) -> bool {
        self.has_events(cursor) || cursor.snapshots_had < self.snapshots_told
    }

    pub fn has_events(&self, cursor: &Cursor) -> bool {
        cursor.next < self.told
    }

    /// The latest snapshot, unless `cursor` has had it.
    pub fn take_snapshot(&self, cursor: &mut Cursor) -> Option<&Snapshot> {
        let had = mem::replace(&mut cursor.snapshots_had, self.snapshots_told);
        self.snapshot.as_deref().filter(|_| had < self.snapshots_told)
    }

    /// Tells the event at `cursor`, or skips to the present if that event is gone.
    pub fn step(&self, cursor: &mut Cursor, mut tell: impl FnMut(Event)) {
        let index = self.recent.len().checked_sub((self.told - cursor.next) as usize);
        let Some((event, ending)) = index.and_then(|index| self.recent.get(index)) else {
            return self.skip(cursor, tell);
        };
        (cursor.next, cursor.ending) = (cursor.next + 1, ending.clone());
        tell(event.clone());
    }

    /// Moves `cursor` to the present, and tells only the ending that it missed and the current
    /// board.
    pub fn skip(&self, cursor: &mut Cursor, mut tell: impl FnMut(Event)) {
        let Cursor { mut next, ending, .. } = mem::replace(cursor, self.present());
        if next < self.told {
            tell(Notice::Skipped.into());
        }
        for (number, event) in ending.get().into_iter().chain(&self.board) {
            if *number >= next {
                next = number + 1;
                tell(event.clone());
            }
        }
    }
}
