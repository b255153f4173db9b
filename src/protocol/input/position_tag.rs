//! The prefix that ties a move to the position that it answers, as in `@12.4 5`.

use crate::protocol::{GameNumber, Snapshot, trim::trim};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PositionTag {
    game: GameNumber,
    move_count: u64,
}

impl PositionTag {
    /// The tag that `text` starts with, and the rest.
    pub(super) fn split(text: &str) -> Option<(PositionTag, &str)> {
        let (tag, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (game, move_count) = tag.strip_prefix('@')?.split_once('.')?;
        Some((PositionTag { game: number(game)?, move_count: number(move_count)? }, trim(rest)))
    }

    pub fn names(self, now: &Snapshot) -> bool {
        self == PositionTag { game: now.number, move_count: now.game.move_count() as u64 }
    }
}

/// A number that is too large still makes a tag, which names no position.
fn number(digits: &str) -> Option<u64> {
    let is_number = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}
