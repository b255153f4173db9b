//! The players' latest chat, kept for a member who has not seen it.

use std::sync::Arc;

use crate::{
    game::{ByMark, Mark},
    protocol::ChatText,
};

const MAX_LINES: usize = 20;
const MAX_BYTES: usize = 2000;

#[derive(Default)]
pub struct RecentChat {
    /// Oldest first. Every snapshot of the room shares these.
    lines: Arc<[(Mark, ChatText)]>,
    /// How many of the last lines each member may not have seen.
    unseen: ByMark<u8>,
}

impl RecentChat {
    pub fn restore(lines: &[(Mark, ChatText)], unseen: ByMark<u8>) -> RecentChat {
        RecentChat { lines: lines.into(), unseen }
    }

    pub fn push(&mut self, speaker: Mark, text: ChatText) {
        let mut lines = [&self.lines[..], &[(speaker, text)]].concat();
        let bytes = |(_, text): &(Mark, ChatText)| text.as_str().len();
        while lines.len() > MAX_LINES || MAX_BYTES < lines.iter().map(bytes).sum() {
            lines.remove(0);
        }
        self.lines = lines.into();
        self.note_seen(speaker);
        self.unseen[speaker.other()] = self.unseen[speaker.other()].saturating_add(1);
    }

    /// A line may have been written to a dead link, so it counts as seen only once its reader has
    /// moved, spoken or hung up.
    pub fn note_seen(&mut self, reader: Mark) {
        self.unseen[reader] = 0;
    }

    /// `leaver` has given up their seat, and its next member has seen none of what remains.
    pub fn remove_lines_of(&mut self, leaver: Mark) {
        self.lines = self.lines.iter().filter(|(speaker, _)| *speaker != leaver).cloned().collect();
        (self.unseen[leaver], self.unseen[leaver.other()]) = (self.lines.len() as u8, 0);
    }

    pub fn lines(&self) -> &Arc<[(Mark, ChatText)]> {
        &self.lines
    }

    /// How many of the last lines `reader` may not have seen.
    pub fn unseen_by(&self, reader: Mark) -> u8 {
        self.unseen[reader]
    }

    /// How many of the first lines `reader` has seen.
    pub fn seen_by(&self, reader: Mark) -> usize {
        self.lines.len().saturating_sub(self.unseen[reader].into())
    }

    pub fn swap_marks(&mut self) {
        self.lines = self.lines.iter().map(|(mark, text)| (mark.other(), text.clone())).collect();
        self.unseen.swap();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_20_lines_are_kept_as_far_as_they_fit_2000_bytes() {
        for (letter, length, kept) in [("a", 1, 20), ("a", 100, 20), ("a", 101, 19), ("😀", 200, 2)]
        {
            let mut chat = RecentChat::default();
            (0..300)
                .for_each(|_| chat.push(Mark::X, ChatText::parse(&letter.repeat(length)).unwrap()));
            assert_eq!(Mark::BOTH.map(|it| chat.seen_by(it)), [kept, 0]);
        }
    }
}
