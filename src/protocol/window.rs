//! The size of a player's terminal.

use std::fmt;

/// Never zero, and never larger than a screen has a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowSize {
    columns: u8,
    rows: u8,
}

impl WindowSize {
    pub const DEFAULT: WindowSize = WindowSize { columns: 80, rows: 24 };
    /// The smallest window that holds a board.
    pub const MIN: WindowSize = WindowSize { columns: 40, rows: 20 };
    const MAX: WindowSize = WindowSize { columns: 200, rows: 60 };

    /// Zero is what a client sends for a size that it does not know.
    pub fn clamped(columns: u16, rows: u16) -> WindowSize {
        let clamp = |given, default, max: u8| {
            if given == 0 { default } else { u16::min(given, max.into()) as u8 }
        };
        let (default, max) = (WindowSize::DEFAULT, WindowSize::MAX);
        WindowSize {
            columns: clamp(columns, default.columns, max.columns),
            rows: clamp(rows, default.rows, max.rows),
        }
    }

    /// `40x20`, or `40 20`.
    pub fn parse(text: &str) -> Option<WindowSize> {
        let (columns, rows) = text.split_once(['x', 'X', '×']).or(text.split_once(' '))?;
        Some(WindowSize::clamped(columns.trim().parse().ok()?, rows.trim().parse().ok()?))
    }

    pub fn columns(self) -> usize {
        self.columns.into()
    }

    pub fn rows(self) -> usize {
        self.rows.into()
    }

    pub fn holds(self, other: WindowSize) -> bool {
        self.columns >= other.columns && self.rows >= other.rows
    }
}

impl fmt::Display for WindowSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}
