//! The buffer that styles write on, which knows its reader and its line ends.

use std::{fmt, io};

use anstyle::AnsiColor;

use crate::{
    game::{Board, Cell, Mark},
    protocol::{Name, Style, board_text::letter},
};

/// The width of the terminal that the text is laid out for.
pub const COLUMNS: usize = 80;

/// Everything about a reader that changes how things are shown to them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    pub style: Style,
    pub color: bool,
    pub muted: bool,
    /// Their side in the game being shown. `None` for a spectator.
    pub you: Option<Mark>,
}

impl Viewer {
    /// A chosen name is free text, and so a way round `mute`.
    pub fn hides(self, mark: Mark, name: &Name) -> bool {
        self.muted && self.you != Some(mark) && matches!(name, Name::Chosen(_))
    }
}

pub struct Page<'a> {
    pub(super) viewer: Viewer,
    bytes: &'a mut Vec<u8>,
    crlf: bool,
}

// A board is dozens of tiny constant strings. Inlined, each is a store and not a call to `memcpy`.
impl<'a> Page<'a> {
    pub fn for_console(bytes: &'a mut Vec<u8>, style: Style) -> Page<'a> {
        Page { viewer: Viewer { style, ..Viewer::default() }, bytes, crlf: false }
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

    /// Starts a notice, to be ended by [`Page::line`].
    pub(super) fn star(&mut self) -> &mut Self {
        self.text("* ")
    }

    /// Writes each line of `text` as a notice.
    pub(super) fn notices(&mut self, text: &str) {
        for line in text.lines() {
            self.star().line(line);
        }
    }

    /// Writes `object` as one line of JSON.
    pub(super) fn json(&mut self, object: &impl serde::Serialize) {
        // Our objects hold only strings and numbers, and writing to a `Vec` cannot fail.
        let _ = serde_json::to_writer(&mut *self.bytes, object);
        self.line("");
    }

    /// Draws the three rows of a board.
    #[inline(always)]
    pub(super) fn rows(&mut self, board: Board, last_move: Option<Cell>, rows: &Rows) {
        for cell in Cell::ALL {
            self.text(if cell.column() == 1 { rows.left } else { rows.between });
            match board.get(cell) {
                None => self.bytes.push(rows.empty[cell.index()]),
                Some(mark) if self.viewer.color => {
                    let paint = paint(mark, last_move == Some(cell), board.is_in_line(cell));
                    self.value(format_args!("{paint}{}{paint:#}", letter(mark)));
                }
                Some(mark) => _ = self.text(letter(mark)),
            }
            if cell.column() == 3 {
                self.line(rows.right);
                if let Some(rule) = rows.rule {
                    self.line(rule);
                }
            }
        }
    }
}

/// How a style lays out the rows of a board.
pub(super) struct Rows {
    pub left: &'static str,
    pub between: &'static str,
    pub right: &'static str,
    /// A line under each row.
    pub rule: Option<&'static str>,
    /// What each cell shows while it is empty.
    pub empty: [u8; 9],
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
