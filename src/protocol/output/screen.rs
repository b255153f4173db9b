//! One connection's screen: each event in its viewer's style, and the prompt kept in its place.

use super::{
    event::Event,
    json, narration,
    page::{COLUMNS, Page, Viewer},
};
use crate::protocol::Style;

/// How many rows of an 80 by 24 terminal are free below a classic board and its prompt.
const FREE_ROWS: u8 = 13;

pub struct Screen {
    pub viewer: Viewer,
    /// The cursor stands after a prompt that has not been answered.
    at_prompt: bool,
    /// Roughly how far the latest board has scrolled up.
    rows_since_board: u8,
}

impl Screen {
    pub fn new(style: Style) -> Screen {
        Screen {
            viewer: Viewer { style, ..Viewer::default() },
            at_prompt: false,
            rows_since_board: 0,
        }
    }

    pub fn show(&mut self, event: &Event, out: &mut Vec<u8>) {
        match event {
            Event::Start { you, .. } => self.viewer.you = *you,
            // It shows nothing, so it must not interrupt the prompt either.
            Event::Renamed(_) => return,
            _ => {}
        }
        let from = out.len();
        let mut page = Page::for_network(out, self.viewer);
        if std::mem::take(&mut self.at_prompt) {
            page.line("");
        }
        match self.viewer.style {
            Style::Classic | Style::Grid => narration::write(&mut page, event),
            Style::Json => json::write(&mut page, event),
        }
        self.rows_since_board = match event {
            Event::Start { .. } | Event::Moved(_) | Event::Position(_) | Event::End(..) => 0,
            _ => self.rows_since_board.saturating_add(rows(&out[from..])),
        };
    }

    pub fn board_is_out_of_view(&self) -> bool {
        self.viewer.style != Style::Json && self.rows_since_board > FREE_ROWS
    }

    /// Shows the prompt, unless the cursor stands after it already.
    pub fn prompt(&mut self, out: &mut Vec<u8>) {
        if !self.at_prompt && self.viewer.style != Style::Json {
            Page::for_network(out, self.viewer).text(self.viewer.style.text().prompt());
            self.at_prompt = true;
        }
    }

    /// A line has come. The client has echoed its Enter, so the answer needs no new line.
    pub fn line_typed(&mut self) {
        self.at_prompt = false;
        self.rows_since_board = self.rows_since_board.saturating_add(1);
    }

    pub fn set_style(&mut self, style: Style, out: &mut Vec<u8>) {
        // A program echoes no Enter, and looks for a line that starts with a brace.
        if style == Style::Json && self.viewer.style != Style::Json {
            Page::for_network(out, self.viewer).line("");
        }
        self.viewer.style = style;
    }
}

fn rows(text: &[u8]) -> u8 {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let rows = lines.map(|line| line.trim_ascii_end().len().div_ceil(COLUMNS).max(1));
    rows.sum::<usize>().try_into().unwrap_or(u8::MAX)
}
