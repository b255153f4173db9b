//! A picture of the screen, and the bytes that turn one picture into the next.

use std::{io::Write, mem};

use super::wrap::TextRow;
use crate::game::Mark;

/// Up to this many unchanged cells cost fewer bytes to repeat than to skip.
const LONGEST_REPEAT: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paint {
    #[default]
    Plain,
    Strong,
    Selected,
    Legal,
    Hint,
    Mark(Mark),
    Winning(Mark),
}

/// The rows above the input line.
#[derive(Clone, Default)]
pub struct Frame {
    rows: Vec<Row>,
    has_color: bool,
    status_row: Option<usize>,
}

/// Terminals agree only on the width of ASCII, so non-ASCII text comes last in a row and has no
/// paint. Before that text, each byte is one cell.
#[derive(Clone, Default, PartialEq)]
struct Row {
    text: String,
    /// The paints of the first cells. The others are plain.
    paints: Vec<Paint>,
    continues: bool,
}

impl Paint {
    fn is_reversed(self) -> bool {
        matches!(self, Paint::Selected | Paint::Hint | Paint::Winning(_))
    }

    /// Each colour has a contrast of at least 3.5 to both white and black, and blue and orange stay
    /// apart in the common kinds of colour blindness.
    fn escape(self) -> &'static str {
        match self {
            Paint::Plain => "\x1b[m",
            Paint::Strong => "\x1b[0;1m",
            Paint::Selected => "\x1b[0;7m",
            Paint::Legal => "\x1b[0;38;5;28m",
            Paint::Hint => "\x1b[0;7;38;5;28m",
            Paint::Mark(Mark::X) => "\x1b[0;1;38;5;32m",
            Paint::Mark(Mark::O) => "\x1b[0;1;38;5;166m",
            Paint::Winning(Mark::X) => "\x1b[0;7;38;5;32m",
            Paint::Winning(Mark::O) => "\x1b[0;7;38;5;166m",
        }
    }
}

impl Frame {
    pub(super) fn new(height: usize, has_color: bool) -> Frame {
        Frame { rows: vec![Row::default(); height], has_color, status_row: None }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Writes over the cells from `column` on. Text that is not ASCII has to be the last that is
    /// put in its row. A row below the frame is dropped.
    pub(super) fn put(&mut self, row: usize, column: usize, text: &str, paint: Paint) {
        let Some(row) = self.rows.get_mut(row) else { return };
        let end = column + text.len();
        row.text.extend((row.text.len()..end).map(|_| ' '));
        row.text.replace_range(column..end, text);
        if self.has_color && (paint != Paint::Plain || column < row.paints.len()) {
            row.paints.resize(row.paints.len().max(end), Paint::Plain);
            row.paints[column..end].fill(paint);
        }
    }

    pub(super) fn put_status(&mut self, row: usize, status: &str) {
        self.status_row = Some(row);
        self.put(row, 0, status, Paint::Strong);
    }

    /// Replaces the status, and appends what makes that change.
    pub(super) fn update_status(&mut self, status: &str, out: &mut Vec<u8>) {
        let Some(row) = self.status_row else { return };
        let (old, mut pen) = (mem::take(&mut self.rows[row]), Pen::new(out));
        self.put_status(row, status);
        self.rows[row].write_changes(&old, row, &mut pen);
        pen.set_paint(Paint::Plain);
    }

    /// Puts `rows` one below the other.
    pub(super) fn put_rows(&mut self, top: usize, column: usize, rows: &[TextRow]) {
        for (row, TextRow { text, continues }) in (top..self.height()).zip(rows) {
            self.put(row, column, text, Paint::Plain);
            self.rows[row].continues = *continues;
        }
    }

    /// Appends the bytes that turn `shown` into this frame, or a full redraw if `shown` is `None`.
    /// They move the cursor and reset the colours, but touch no row below the frame.
    pub fn write_changes(&self, shown: Option<&Frame>, out: &mut Vec<u8>) {
        let mut pen = Pen::new(out);
        // A terminal joins two rows only if they are written in one go.
        let shown = shown.filter(|it| it.joined_rows().eq(self.joined_rows()));
        if shown.is_none() && self.height() > 0 {
            pen.move_to(self.height() - 1, 0);
            pen.out.extend(b"\x1b[1J\x1b[K");
        }
        let blank = Row::default();
        for (index, row) in self.rows.iter().enumerate() {
            let old = shown.and_then(|it| it.rows.get(index)).unwrap_or(&blank);
            if row.continues
                && index > 0
                && pen.at == Some((index - 1, self.rows[index - 1].text.len()))
            {
                pen.at = Some((index, 0));
            }
            if old != row {
                row.write_changes(old, index, &mut pen);
            }
        }
        pen.set_paint(Paint::Plain);
    }

    fn joined_rows(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().enumerate().filter(|(_, row)| row.continues)
    }
}

impl Row {
    fn write_changes(&self, old: &Row, index: usize, pen: &mut Pen) {
        let (cells, old_cells) = (self.ascii_cells(), old.ascii_cells());
        let (rest, old_rest) = (&self.text[cells..], &old.text[old_cells..]);
        let (kept, rest_is_kept) = (cells.min(old_cells), (cells, rest) == (old_cells, old_rest));
        if old.text.len() > kept && !rest_is_kept {
            pen.move_to(index, kept);
            pen.set_paint(Paint::Plain);
            pen.out.extend(b"\x1b[K");
        }
        for column in 0..cells {
            let before = if column < kept { old.cell(column) } else { (b' ', Paint::Plain) };
            if self.cell(column) != before {
                let start = pen.column_in(index).filter(|&at| {
                    at <= column
                        && column - at <= LONGEST_REPEAT
                        && (at..column).all(|it| pen.suits(self.cell(it)))
                });
                (start.unwrap_or(column)..=column)
                    .for_each(|it| pen.draw(index, it, self.cell(it)));
            }
        }
        if !rest.is_empty() && !rest_is_kept {
            pen.move_to(index, cells);
            pen.set_paint(Paint::Plain);
            pen.out.extend(rest.as_bytes());
            pen.at = None;
        }
    }

    /// How many leading bytes are one cell each. That leaves out the byte just before non-ASCII
    /// text, which may be followed by a combining accent.
    fn ascii_cells(&self) -> usize {
        self.text
            .bytes()
            .position(|it| !it.is_ascii())
            .map_or(self.text.len(), |at| at.saturating_sub(1))
    }

    fn cell(&self, column: usize) -> (u8, Paint) {
        let (byte, paint) = (self.text.as_bytes()[column], self.paints.get(column).copied());
        (byte, paint.filter(|it| byte != b' ' || it.is_reversed()).unwrap_or_default())
    }
}

/// The terminal's cursor and colours, so that neither is set without need.
struct Pen<'a> {
    out: &'a mut Vec<u8>,
    /// The row and the column, if they are known.
    at: Option<(usize, usize)>,
    paint: Paint,
}

// Writing to a `Vec` cannot fail.
impl Pen<'_> {
    fn new(out: &mut Vec<u8>) -> Pen<'_> {
        Pen { out, at: None, paint: Paint::Plain }
    }

    fn draw(&mut self, row: usize, column: usize, (byte, paint): (u8, Paint)) {
        self.move_to(row, column);
        if !self.suits((byte, paint)) {
            self.set_paint(paint);
        }
        self.out.push(byte);
        self.at = Some((row, column + 1));
    }

    /// A space looks the same in every paint that is not reversed.
    fn suits(&self, (byte, paint): (u8, Paint)) -> bool {
        paint == self.paint || byte == b' ' && !paint.is_reversed() && !self.paint.is_reversed()
    }

    fn column_in(&self, row: usize) -> Option<usize> {
        self.at.filter(|at| at.0 == row).map(|at| at.1)
    }

    fn move_to(&mut self, row: usize, column: usize) {
        let _ = match self.column_in(row) {
            Some(at) if at == column => Ok(()),
            Some(at) if at < column => write!(self.out, "\x1b[{}C", column - at),
            _ => write!(self.out, "\x1b[{};{}H", row + 1, column + 1),
        };
        self.at = Some((row, column));
    }

    fn set_paint(&mut self, paint: Paint) {
        if paint != self.paint {
            self.out.extend(paint.escape().as_bytes());
            self.paint = paint;
        }
    }
}
