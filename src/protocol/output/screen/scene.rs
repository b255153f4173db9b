//! The layout of the screen.
//!
//! ```text
//! the main pane: a board with the players and the chat beside it, or else the menu or an invitation
//! the status: the clock, and whose turn it is
//! the text pane: new notices, or a page
//! the footer: what can be typed now
//! ```

use std::{
    borrow::Cow,
    time::{Duration, Instant},
};

use super::{
    board::{BoardView, Scale},
    captions,
    frame::{Frame, Paint},
    log::{Log, Page},
    menu::MenuEntry,
    wrap::{TextRow, wrap, wrap_for_copying},
};
use crate::{
    game::Move,
    protocol::{Key, Phase, ReviewAnswer, RoomName, Snapshot, Viewer, WindowSize},
};

/// The input line, and a spare row so that the Enter of `nc` does not scroll.
const INPUT_ROWS: usize = 2;
/// Chat goes among the notices unless there are this many columns beside the board.
const CHAT_COLUMNS: usize = 33;
/// The rows that a long invitation has to leave for the text pane.
const MIN_TEXT_ROWS: usize = 3;
/// The rows that a menu leaves for its title, the status, the footer, the text pane and the input.
pub(super) const ROWS_AROUND_A_MENU: usize = 2 + 2 + MIN_TEXT_ROWS + INPUT_ROWS;

pub struct Scene<'a> {
    pub size: WindowSize,
    /// Whether the client sends keys as they are pressed.
    pub is_character_mode: bool,
    pub viewer: Viewer,
    pub time: Instant,
    pub main_pane: MainPane<'a>,
    pub log: &'a Log,
    pub page: Option<&'a Page>,
    /// How many rows of the page or the review have been scrolled past.
    pub scroll: usize,
    /// What can be typed now.
    pub commands: Vec<Cow<'static, str>>,
    /// The command that Enter would send.
    pub selected: Option<Cow<'static, str>>,
}

pub enum MainPane<'a> {
    Menu(Vec<MenuEntry>),
    /// In the queue, or in a room that has had no game.
    Waiting {
        is_watching: bool,
        room: Option<&'a RoomName>,
        key: Option<Key>,
        invitation: Option<&'a Page>,
    },
    Game {
        now: &'a Snapshot,
        key: Option<Key>,
        cursor: Option<Move>,
        hints: &'a [Move],
    },
    Review(&'a ReviewAnswer),
}

/// All the rows of the text pane, and which of them are in view.
pub struct TextPane {
    rows: Vec<TextRow>,
    pub first: usize,
    pub height: usize,
    pub covers_main_pane: bool,
}

impl TextPane {
    pub fn has_more(&self) -> bool {
        self.first + self.height < self.rows.len()
    }
}

impl Scene<'_> {
    pub(super) fn frame(&self) -> Frame {
        let mut frame = Frame::new(self.height(), self.viewer.color);
        if !self.size.holds(WindowSize::MIN) {
            frame.put_rows(0, 0, &wrap(&captions::too_small(self), self.size.columns()));
            return frame;
        }
        let pane = self.text_pane();
        let status_row = self.height() - 2 - pane.height;
        if !pane.covers_main_pane {
            self.draw_main_pane(&mut frame, status_row);
        }
        frame.put_status(status_row, &captions::status(self));
        let end = pane.rows.len().min(pane.first + pane.height);
        frame.put_rows(status_row + 1, 0, &pane.rows[pane.first..end]);
        let (footer, selected) = captions::footer(self, &pane);
        frame.put(self.height() - 1, 0, &footer, Paint::Plain);
        frame.put(self.height() - 1, selected.start, &footer[selected], Paint::Selected);
        frame
    }

    pub fn text_pane(&self) -> TextPane {
        let review = match (self.page, &self.main_pane) {
            (None, MainPane::Review(answer)) => Some(captions::review_page(answer, self.viewer)),
            _ => None,
        };
        let (page, width) = (self.page.or(review.as_ref()), self.size.columns());
        let mut rows = page.map_or(Vec::new(), |it| wrap_for_copying(&it.text, width));
        let whole = self.height().saturating_sub(2).max(1);
        let below_main_pane = whole.saturating_sub(self.main_pane_height()).max(1);
        let covers_main_pane = page.is_some_and(|it| it.may_cover) && rows.len() > below_main_pane;
        let height = if covers_main_pane { whole } else { below_main_pane };
        let takes_chat = covers_main_pane || !self.has_chat_pane();
        rows.extend(wrap_for_copying(
            &self.log.text(|it| it.is_new && (takes_chat || !it.is_chat)),
            width,
        ));
        let last_screenful = rows.len().saturating_sub(height);
        let first = page.map_or(last_screenful, |_| self.scroll.min(last_screenful));
        TextPane { rows, first, height, covers_main_pane }
    }

    /// When the clock will show another second.
    pub fn next_tick(&self) -> Option<Instant> {
        let MainPane::Game { now, .. } = self.main_pane else { return None };
        let left = now
            .clock
            .left_at(self.time)
            .filter(|_| now.phase == Phase::Playing && !now.clock.is_paused())?;
        let shown = now.clock.seconds_left(self.time)?.checked_sub(1)?;
        Some(self.time + (left - Duration::from_secs(shown)))
    }

    /// The first row below the status.
    pub(super) fn text_row(&self) -> usize {
        if self.size.holds(WindowSize::MIN) { self.main_pane_height() + 1 } else { 0 }
    }

    fn height(&self) -> usize {
        self.size.rows().saturating_sub(INPUT_ROWS)
    }

    fn main_pane_height(&self) -> usize {
        match self.main_pane {
            MainPane::Game { .. } | MainPane::Review(_) => self.scale().height(),
            MainPane::Menu(_) | MainPane::Waiting { .. } => {
                self.main_pane_text().len().min(self.height().saturating_sub(2 + MIN_TEXT_ROWS))
            }
        }
    }

    fn draw_main_pane(&self, frame: &mut Frame, height: usize) {
        match self.main_pane {
            MainPane::Game { now, cursor, hints, .. } => {
                let has_digits = now.turn().is_some() && now.turn() == self.viewer.you;
                let is_over = now.turn().is_none();
                BoardView { game: &now.game, is_over, has_digits, cursor, hints }
                    .draw(frame, self.scale());
            }
            MainPane::Review(ReviewAnswer { review, turn, .. }) => {
                let whole = review.game();
                let game = &turn.map(|it| whole.rewound(it)).unwrap_or(whole);
                let hints = &turn.map_or(Vec::new(), |it| review.better_moves(it));
                let is_over = game.outcome().is_some();
                BoardView { game, is_over, has_digits: true, cursor: None, hints }
                    .draw(frame, self.scale());
            }
            MainPane::Menu(_) | MainPane::Waiting { .. } => {
                let rows = self.main_pane_text();
                frame.put_rows(0, 0, &rows[..height]);
                frame.put(0, 0, &rows[0].text, Paint::Strong);
                if let Some(row) = rows.iter().position(|it| it.text.starts_with('>')) {
                    frame.put(row, 0, &rows[row].text, Paint::Selected);
                }
                return;
            }
        }
        self.draw_sidebar(frame);
    }

    fn draw_sidebar(&self, frame: &mut Frame) {
        let (left, width, height) =
            (self.scale().width() + 1, self.sidebar_width(), self.scale().height());
        let mut rows = wrap(&captions::sidebar(self, self.has_chat_pane()), width);
        let chat = if self.has_chat_pane() {
            wrap(&self.log.text(|it| it.is_chat), width)
        } else {
            Vec::new()
        };
        if !chat.is_empty() {
            rows.push(TextRow { text: "-".repeat(width), continues: false });
            let hidden = (rows.len() + chat.len()).saturating_sub(height);
            rows.extend(chat.into_iter().skip(hidden));
        }
        rows.truncate(height);
        frame.put_rows(0, left, &rows);
    }

    fn main_pane_text(&self) -> Vec<TextRow> {
        wrap_for_copying(&captions::main_pane(self), self.size.columns())
    }

    fn has_chat_pane(&self) -> bool {
        matches!(self.main_pane, MainPane::Game { .. } | MainPane::Review(_))
            && self.sidebar_width() >= CHAT_COLUMNS
    }

    fn sidebar_width(&self) -> usize {
        self.size.columns().saturating_sub(self.scale().width() + 1)
    }

    fn scale(&self) -> &'static Scale {
        Scale::fitting(self.size)
    }
}
