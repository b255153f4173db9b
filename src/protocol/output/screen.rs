//! One connection's screen: each event in its style, and the prompt kept in its place.

use std::mem;

use super::{
    event::Event,
    game_text, json, narration,
    page::{COLUMNS, Page, Viewer},
};
use crate::{
    game::{Mark, Variant},
    protocol::{NextMove, Style},
};

/// How many rows of an 80 by 24 terminal are free below a classic board and its prompt.
const FREE_ROWS: u8 = 13;
/// Room for the most that one move shows.
const BYTES_PER_MOVE: usize = 640;

pub struct Screen {
    style: Style,
    color: bool,
    muted: bool,
    cursor: Cursor,
    /// Roughly how far the board has scrolled up, while a game runs.
    rows_since_board: Option<u8>,
    output: Vec<u8>,
}

/// Where the next byte will appear on the client's terminal.
#[derive(Clone, Copy, PartialEq)]
enum Cursor {
    LineStart,
    /// After a prompt that has not been answered.
    AtPrompt,
    /// There is no prompt, but the player has had time to start typing.
    Unknown,
}

impl Screen {
    pub fn new(style: Style) -> Screen {
        Screen {
            style,
            color: false,
            muted: false,
            cursor: Cursor::LineStart,
            rows_since_board: None,
            output: Vec::new(),
        }
    }

    /// What has been shown, and not yet taken away to be sent.
    pub fn output(&mut self) -> &mut Vec<u8> {
        &mut self.output
    }

    /// `you` is the viewer's side in the game that `event` is about.
    pub fn show(&mut self, event: &Event, you: Option<Mark>, next: NextMove) {
        if let Event::Renamed(_) = event {
            // It shows nothing, so it must not interrupt the prompt either.
            return;
        }
        let shows_a_board = matches!(event, Event::Start { .. } | Event::Moved(_) | Event::End(..));
        let needs_a_new_line = match mem::replace(&mut self.cursor, Cursor::LineStart) {
            Cursor::LineStart => false,
            Cursor::AtPrompt => true,
            // A notice reads well enough after half a word, and empty lines push the board away.
            Cursor::Unknown => shows_a_board && self.style != Style::Json,
        };
        let from = self.output.len();
        let mut page = self.page(you, next);
        if needs_a_new_line {
            page.line("");
        }
        match page.viewer.style {
            Style::Classic | Style::Grid => narration::write(&mut page, event),
            Style::Json => json::write(&mut page, event),
        }
        self.rows_since_board = match event {
            Event::Start { view, .. } | Event::Moved(view) | Event::Position(view) => {
                Some(match view.game.variant() {
                    Variant::Standard => 0,
                    Variant::Ultimate => game_text::ultimate::EXTRA_ROWS,
                })
            }
            Event::End(..) => None,
            _ => self.rows_since_board.map(|it| it.saturating_add(rows(&self.output[from..]))),
        };
    }

    pub fn board_is_out_of_view(&self) -> bool {
        self.style != Style::Json && self.rows_since_board > Some(FREE_ROWS)
    }

    /// Shows the prompt, unless the cursor stands after it already.
    pub fn prompt(&mut self, next: NextMove) {
        if self.cursor != Cursor::AtPrompt && self.style != Style::Json {
            game_text::prompt(&mut self.page(None, next));
            self.cursor = Cursor::AtPrompt;
        }
    }

    /// A line has come. The client has echoed its Enter, so the answer needs no new line.
    pub fn line_typed(&mut self) {
        self.cursor = Cursor::LineStart;
        self.rows_since_board = self.rows_since_board.map(|it| it.saturating_add(1));
    }

    /// Output has gone to the client, who may type at any moment.
    pub fn sent(&mut self) {
        if self.cursor == Cursor::LineStart {
            self.cursor = Cursor::Unknown;
        }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn set_style(&mut self, style: Style) {
        // A program echoes no Enter, and looks for a line that starts with a brace.
        if style == Style::Json && self.style != Style::Json {
            self.page(None, NextMove::Standard).line("");
        }
        self.style = style;
    }

    pub fn set_color(&mut self, on: bool) {
        self.color = on;
    }

    pub fn is_muted(&self) -> bool {
        self.muted
    }

    pub fn toggle_mute(&mut self) {
        self.muted = !self.muted;
    }

    fn page(&mut self, you: Option<Mark>, next: NextMove) -> Page<'_> {
        if self.output.capacity() == 0 {
            self.output.reserve(BYTES_PER_MOVE);
        }
        let Screen { style, color, muted, .. } = *self;
        Page::for_network(&mut self.output, Viewer { style, color, muted, you, next })
    }
}

fn rows(text: &[u8]) -> u8 {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let rows = lines.map(|line| line.trim_ascii_end().len().div_ceil(COLUMNS).max(1));
    rows.sum::<usize>().try_into().unwrap_or(u8::MAX)
}
