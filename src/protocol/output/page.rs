//! The buffer that styles write on, which knows its reader and its line ends.

use std::{fmt, io};

use anstyle::AnsiColor;

use crate::{
    game::{Board, Cell, Mark},
    protocol::{Name, NextMove, Style},
};

/// The width of the terminal that the text is laid out for.
pub const COLUMNS: usize = 80;

/// How many of `count` items can have a row each within `rows`, if the others share rows, with
/// `per_shared_row` in each.
pub fn items_with_own_row(count: usize, rows: usize, per_shared_row: usize) -> usize {
    (0..=count).rfind(|own| own + (count - own).div_ceil(per_shared_row) <= rows).unwrap_or(0)
}

/// Everything about a reader that changes how things are shown to them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    pub style: Style,
    pub color: bool,
    pub muted: bool,
    /// The reader's side in the game being shown. `None` for a spectator.
    pub you: Option<Mark>,
    /// The next move of the reader's game, or else the first of the variant that they have chosen.
    pub next: NextMove,
}

impl Viewer {
    /// Whether `mute` hides this name. A chosen name is free text, and could be used as chat.
    pub fn hides(self, mark: Mark, name: &Name) -> bool {
        self.muted && self.you != Some(mark) && matches!(name, Name::Chosen(_))
    }

    /// `you`, `X` or `O`.
    pub fn calls(self, mark: Mark) -> &'static str {
        if self.you == Some(mark) { "you" } else { mark.letter() }
    }
}

pub struct Page<'a> {
    pub(super) viewer: Viewer,
    bytes: &'a mut Vec<u8>,
    crlf: bool,
}

// A board is dozens of tiny constant strings. Inlined, each is a store and not a call to `memcpy`.
impl<'a> Page<'a> {
    pub fn for_console(bytes: &'a mut Vec<u8>, style: Style, next: NextMove) -> Page<'a> {
        Page { viewer: Viewer { style, next, ..Viewer::default() }, bytes, crlf: false }
    }

    pub(super) fn for_network(bytes: &'a mut Vec<u8>, viewer: Viewer) -> Page<'a> {
        Page { viewer, bytes, crlf: true }
    }

    #[inline(always)]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    /// Writes `text` and ends the line.
    #[inline(always)]
    pub fn line(&mut self, text: &str) -> &mut Self {
        self.text(text);
        if self.crlf { self.text("\r\n") } else { self.text("\n") }
    }

    pub(super) fn value(&mut self, value: impl fmt::Display) -> &mut Self {
        // Writing to a `Vec` cannot fail.
        let _ = io::Write::write_fmt(self.bytes, format_args!("{value}"));
        self
    }

    /// Writes `text`, which stands for `mark`, in colour if the viewer wants that.
    pub(super) fn marked(
        &mut self,
        text: &str,
        mark: Mark,
        is_last_move: bool,
        is_in_line: bool,
    ) -> &mut Self {
        let paint = paint(mark, is_last_move, is_in_line);
        if self.viewer.color {
            self.value(format_args!("{paint}{text}{paint:#}"))
        } else {
            self.text(text)
        }
    }

    /// How many bytes the line that is being written has so far.
    pub(super) fn column(&self) -> usize {
        self.bytes.iter().rev().take_while(|&&byte| byte != b'\n').count()
    }

    /// Starts a notice, to be ended by [`Page::line`].
    pub(super) fn notice_prefix(&mut self) -> &mut Self {
        self.text("* ")
    }

    /// Writes each line of `text` as a notice.
    pub fn notices(&mut self, text: &str) {
        for line in text.lines() {
            self.notice_prefix().line(line);
        }
    }

    /// Writes `object` as one line of JSON.
    pub(super) fn json(&mut self, object: &impl serde::Serialize) {
        // Our objects hold only strings and numbers, and writing to a `Vec` cannot fail.
        let _ = serde_json::to_writer(&mut *self.bytes, object);
        self.line("");
    }

    /// Draws the three rows of a board: as they are when empty, and then the marks over them.
    #[inline(always)]
    pub(super) fn rows(&mut self, board: Board, last_move: Option<Cell>, rows: &Rows) {
        let start = self.bytes.len();
        for row in &rows.empty {
            self.line(row);
            if let Some(rule) = rows.rule {
                self.line(rule);
            }
        }
        let row_length = (self.bytes.len() - start) / 3;
        // Marks are placed from the end, since a mark in colour moves all that follows it.
        for &cell in Cell::ALL.iter().rev() {
            let at = start + cell.index() / 3 * row_length + rows.columns[cell.index() % 3];
            match board.get(cell) {
                None => {}
                Some(mark) if self.viewer.color => self.paint(at, board, cell, mark, last_move),
                Some(mark) => self.bytes[at] = mark.letter().as_bytes()[0],
            }
        }
    }

    #[inline(never)]
    fn paint(&mut self, at: usize, board: Board, cell: Cell, mark: Mark, last_move: Option<Cell>) {
        let paint = paint(mark, last_move == Some(cell), board.is_in_line(cell));
        self.bytes.splice(at..=at, format!("{paint}{mark}{paint:#}").into_bytes());
    }
}

/// How a style lays out the rows of a board.
pub(super) struct Rows {
    pub empty: [&'static str; 3],
    /// The columns of the three cells in each row.
    pub columns: [usize; 3],
    /// A line under each row.
    pub rule: Option<&'static str>,
}

/// Cyan and yellow stay apart in the common kinds of colour blindness, and the last move and the
/// winning line do not depend on hue at all.
fn paint(mark: Mark, is_last_move: bool, is_in_line: bool) -> anstyle::Style {
    let color = match mark {
        Mark::X => AnsiColor::Cyan,
        Mark::O => AnsiColor::Yellow,
    };
    let paint = color.on_default().bold();
    let paint = if is_last_move { paint.underline() } else { paint };
    if is_in_line { paint.invert() } else { paint }
}
