//! Output that goes line by line: where the client's cursor stands, and how far the board has
//! scrolled away.

use std::time::Instant;

use super::{
    event::Event,
    game_text, json, narration,
    printer::{COLUMNS, Printer, Viewer},
};
use crate::{game::Variant, protocol::Style};

/// How many rows of an 80 by 24 terminal are free below a classic board and its prompt.
const FREE_ROWS: u8 = 13;

#[derive(Default)]
pub struct LineView {
    cursor: Cursor,
    /// Roughly how far the board has scrolled up, while a game runs.
    rows_since_board: Option<u8>,
    known: narration::Known,
}

/// Where the next byte will appear on the client's terminal.
#[derive(Clone, Copy, Default, PartialEq)]
enum Cursor {
    #[default]
    LineStart,
    /// After a prompt that has not been answered.
    AtPrompt,
    /// There is no prompt, but the player has had time to start typing.
    Unknown,
}

impl LineView {
    /// Appends `event` to `output`, in the viewer's style. A clock shows what is left at `time`.
    pub fn show(&mut self, output: &mut Vec<u8>, event: &Event, viewer: Viewer, time: Instant) {
        if matches!(event, Event::Updated(_)) && viewer.style != Style::Json {
            // As text an update shows nothing, so it must not interrupt the prompt either.
            return;
        }
        let shows_a_board = matches!(event, Event::Start(..) | Event::Moved(_) | Event::End(..));
        let needs_a_new_line = match self.cursor {
            Cursor::LineStart => false,
            Cursor::AtPrompt => true,
            // A notice reads well enough after half a word, and empty lines push the board away.
            Cursor::Unknown => shows_a_board && viewer.style != Style::Json,
        };
        self.cursor = Cursor::LineStart;
        let from = output.len();
        if needs_a_new_line {
            self.start_line(output);
        }
        match viewer.style {
            Style::Json => json::write(&mut Printer::new(output, viewer), event, time),
            _ => narration::write(&mut Printer::new(output, viewer), event, &mut self.known),
        }
        self.rows_since_board = match event {
            Event::Start(now, _) | Event::Moved(now) | Event::Position(now) => {
                Some(match now.game.variant() {
                    Variant::Standard => 0,
                    Variant::Ultimate => game_text::ultimate::EXTRA_ROWS,
                })
            }
            Event::End(..) => None,
            _ => self.rows_since_board.map(|it| it.saturating_add(rows(&output[from..]))),
        };
    }

    pub fn start_line(&mut self, output: &mut Vec<u8>) {
        Printer::new(output, Viewer::default()).line("");
        self.cursor = Cursor::LineStart;
    }

    pub fn board_is_out_of_view(&self, style: Style) -> bool {
        style.repeats_the_board() && self.rows_since_board > Some(FREE_ROWS)
    }

    pub fn needs_a_prompt(&self, style: Style) -> bool {
        !matches!(style, Style::Json | Style::Screen) && self.cursor != Cursor::AtPrompt
    }

    pub fn prompt(&mut self, output: &mut Vec<u8>, viewer: Viewer) {
        game_text::prompt(&mut Printer::new(output, viewer));
        self.cursor = Cursor::AtPrompt;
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
}

fn rows(text: &[u8]) -> u8 {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let rows = lines.map(|line| line.trim_ascii_end().len().div_ceil(COLUMNS).max(1));
    rows.sum::<usize>().try_into().unwrap_or(u8::MAX)
}
