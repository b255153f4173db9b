//! Appends text to the output of one viewer.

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
    pub is_bell_off: bool,
    pub is_coach_off: bool,
    /// The server is for members only, and the reader is a guest.
    pub must_log_in: bool,
    /// The reader's side in the game being shown. `None` for a spectator.
    pub you: Option<Mark>,
    /// The next move of the reader's game, or else the first of the variant that they have chosen.
    pub next: NextMove,
}

impl Viewer {
    /// Whether `mute` hides this name. A chosen name is free text, and could be used as chat.
    pub fn hides(self, mark: Mark, name: &Name) -> bool {
        self.muted
            && self.you != Some(mark)
            && matches!(name, Name::Chosen(_) | Name::Registered(..))
    }

    /// What `write` prints for this viewer, without colour.
    pub(super) fn print(self, write: impl FnOnce(&mut Printer)) -> String {
        let mut bytes = Vec::new();
        write(&mut Printer::new(&mut bytes, Viewer { color: false, ..self }));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// `you`, `X` or `O`.
    pub fn calls(self, mark: Mark) -> &'static str {
        if self.you == Some(mark) { "you" } else { mark.letter() }
    }
}

pub struct Printer<'a> {
    pub(super) viewer: Viewer,
    bytes: &'a mut Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>, viewer: Viewer) -> Printer<'a> {
        Printer { viewer, bytes }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    /// Writes `text` and ends the line with CR LF.
    pub fn line(&mut self, text: &str) -> &mut Self {
        self.text(text).text("\r\n")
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

    /// Starts a notice, to be ended by [`Printer::line`]. A screen reader would speak the star.
    pub(super) fn notice_prefix(&mut self) -> &mut Self {
        if self.viewer.style == Style::Words { self } else { self.text("* ") }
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

    /// Draws the empty board of `layout`, and then the marks over it.
    pub(super) fn board(&mut self, board: Board, last_move: Option<Cell>, layout: &Layout) {
        let start = self.bytes.len();
        self.text(layout.empty);
        // Marks are placed from the end, since a mark in colour moves all that follows it.
        for (cell, mark) in board.marks_backwards() {
            let at = start + layout.offsets[cell.index()];
            if self.viewer.color {
                let paint = paint(mark, last_move == Some(cell), board.is_in_line(cell));
                self.bytes.splice(at..=at, format!("{paint}{mark}{paint:#}").into_bytes());
            } else {
                self.bytes[at] = mark.letter().as_bytes()[0];
            }
        }
    }
}

/// How a style draws a board.
pub(super) struct Layout {
    empty: &'static str,
    /// Where each cell is in `empty`.
    offsets: [usize; 9],
}

impl Layout {
    /// `empty` has three rows of one length, which may each end in a rule. `columns` are the places
    /// of the three cells in a row.
    pub const fn new(empty: &'static str, [a, b, c]: [usize; 3]) -> Layout {
        let (second, third) = (empty.len() / 3, empty.len() / 3 * 2);
        let offsets =
            [a, b, c, second + a, second + b, second + c, third + a, third + b, third + c];
        Layout { empty, offsets }
    }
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
