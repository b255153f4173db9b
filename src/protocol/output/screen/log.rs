//! The text on a screen: recent notices and chat, and the long answer that is being read.

use std::collections::VecDeque;

use crate::protocol::{
    Event, Viewer,
    output::narration::{self, Known},
};

/// Room for the chat that a room keeps, and the notices that come with it.
const MAX_BYTES: usize = 3000;
/// What an entry takes besides its text.
const ENTRY_BYTES: usize = 40;

#[derive(Default)]
pub struct Log {
    /// Oldest first.
    entries: VecDeque<Entry>,
    known: Known,
}

pub(super) struct Entry {
    pub text: Box<str>,
    pub is_chat: bool,
    /// The player has done nothing since this came.
    pub is_new: bool,
}

/// An answer that is read from its start, and so is kept apart from the log.
pub struct Page {
    pub(super) text: Box<str>,
    /// Whether the text may replace the board when it does not fit below the board.
    pub may_cover: bool,
}

impl Log {
    pub fn push(&mut self, event: &Event, viewer: Viewer) {
        let (text, is_chat) =
            (text_of(event, viewer, &mut self.known), matches!(event, Event::Chat(_)));
        if text.is_empty() {
            return;
        }
        self.entries.push_back(Entry { text: text.into(), is_chat, is_new: true });
        let bytes = |entry: &Entry| ENTRY_BYTES + entry.text.len();
        while self.entries.len() > 1 && MAX_BYTES < self.entries.iter().map(bytes).sum() {
            self.entries.pop_front();
        }
    }

    pub fn mark_read(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.is_new = false);
    }

    pub fn drop_chat(&mut self) {
        self.entries.retain(|entry| !entry.is_chat);
    }

    /// All of the log, as a page. Nothing is new after that.
    pub fn history(&mut self) -> Page {
        self.mark_read();
        Page { text: self.text(|_| true).into(), may_cover: true }
    }

    pub(super) fn text(&self, is_wanted: impl Fn(&Entry) -> bool) -> String {
        self.entries.iter().filter(|it| is_wanted(it)).map(|it| &*it.text).collect()
    }
}

impl Page {
    pub fn of(event: &Event, viewer: Viewer, may_cover: bool) -> Page {
        Page { text: text_of(event, viewer, &mut Known::default()).into(), may_cover }
    }
}

/// The lines that a scrolling style would print, without tabs and escape sequences. A host's
/// message of the day may have both.
pub(super) fn text_of(event: &Event, viewer: Viewer, known: &mut Known) -> String {
    let printed = viewer.print(|out| narration::write(out, event, known)).replace('\t', " ");
    let mut in_escape = false;
    let is_text = |&c: &char| {
        let was_in_escape = in_escape;
        in_escape = c == '\x1b' || in_escape && c != '\n' && !c.is_ascii_alphabetic();
        c == '\n' || !was_in_escape && !c.is_control()
    };
    printed.chars().filter(is_text).collect()
}
