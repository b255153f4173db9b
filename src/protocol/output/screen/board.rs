//! The board on the screen. Both variants have the same nine boxes: cells in the standard game,
//! and small boards in ultimate.
//!
//! Each highlight has characters of its own, so that it shows without colour too.

use super::frame::{Frame, Paint};
use crate::{
    game::{
        AnyGame, ByMark, Cell, Mark, Move, Outcome,
        ultimate::{Position, Square},
    },
    protocol::WindowSize,
};

const MIN_SIDEBAR_WIDTH: usize = 15;

/// The size of the boxes, and of the letters that fill them.
pub struct Scale {
    /// The columns from one cell of a small board to the next.
    pitch: usize,
    letters: ByMark<&'static [&'static str]>,
}

const SMALL: Scale =
    Scale { pitch: 2, letters: ByMark { x: &["X X", " X ", "X X"], o: &["OOO", "O O", "OOO"] } };
const MEDIUM: Scale = Scale {
    pitch: 4,
    letters: ByMark {
        x: &["XX   XX", "  XXX  ", "XX   XX"],
        o: &[" OOOOO ", "OO   OO", " OOOOO "],
    },
};
const LARGE: Scale = Scale {
    pitch: 6,
    letters: ByMark {
        x: &["XX       XX", "  XX   XX  ", "    XXX    ", "  XX   XX  ", "XX       XX"],
        o: &["  OOOOOOO  ", " OO     OO ", "OO       OO", " OO     OO ", "  OOOOOOO  "],
    },
};

impl Scale {
    pub fn fitting(size: WindowSize) -> &'static Scale {
        if size.holds(WindowSize::clamped(98, 30)) {
            &LARGE
        } else if size.columns() >= MEDIUM.width() + MIN_SIDEBAR_WIDTH {
            &MEDIUM
        } else {
            &SMALL
        }
    }

    pub fn width(&self) -> usize {
        3 * self.box_width() + 4
    }

    pub fn height(&self) -> usize {
        3 * self.box_height() + 4
    }

    fn box_width(&self) -> usize {
        3 * self.pitch + 1
    }

    fn box_height(&self) -> usize {
        self.letters.x.len()
    }
}

/// A position, and what is highlighted in it.
pub struct BoardView<'a> {
    pub game: &'a AnyGame,
    pub is_over: bool,
    /// Whether a cell shows its digit, where one digit is a whole move.
    pub has_digits: bool,
    pub cursor: Option<Move>,
    /// The moves that the coach recommends.
    pub hints: &'a [Move],
}

/// Where the inside of one box is.
struct Area<'a> {
    frame: &'a mut Frame,
    scale: &'a Scale,
    top: usize,
    left: usize,
}

impl BoardView<'_> {
    pub fn draw(&self, frame: &mut Frame, scale: &Scale) {
        let (width, height) = (scale.box_width(), scale.box_height());
        let border = |corner: &str, inside: &str| {
            (corner.to_owned() + &inside.repeat(width)).repeat(3) + corner
        };
        let (rule, walls) = (border("+", "-"), border("|", " "));
        for row in 0..scale.height() {
            frame.put(row, 0, if row % (height + 1) == 0 { &rule } else { &walls }, Paint::Plain);
        }
        for place in Cell::ALL {
            let (top, left) =
                (1 + place.index() / 3 * (height + 1), 1 + place.index() % 3 * (width + 1));
            let area = &mut Area { frame, scale, top, left };
            match self.game {
                AnyGame::Standard(game) => self.large_cell(area, place, game.board().get(place)),
                AnyGame::Ultimate(game) => self.small_board(area, place, game.position()),
            }
        }
    }

    fn large_cell(&self, area: &mut Area, cell: Cell, mark: Option<Mark>) {
        let paint = mark.map_or(Paint::Legal, |mark| self.paint_of(cell, mark));
        match mark {
            Some(mark) => area.letter(mark, paint),
            None if self.has_digits => {
                area.centred(area.scale.box_height() / 2, &cell.to_string(), paint)
            }
            None => {}
        }
        if let Some(([before, after], paint)) = self.highlight(cell.into(), paint) {
            let (row, width) = (area.scale.box_height() / 2, area.scale.box_width());
            if mark.is_some() {
                area.put(row, 0, before, paint);
                area.put(row, width - 1, after, paint);
            } else {
                area.centred(row, &format!("{before} {cell} {after}"), paint);
            }
        }
    }

    fn small_board(&self, area: &mut Area, board: Cell, position: &Position) {
        let is_allowed = !self.is_over && position.allowed().contains(board);
        let outcome = position.outcome_of(board);
        area.heading(board, outcome, is_allowed);
        if let Some(Outcome::Win(mark)) = outcome {
            let paint = self.paint_of(board, mark);
            // The board of the last move still shows how it was won.
            if self.game.last_move().and_then(|it| it.board) != Some(board) {
                return area.letter(mark, paint);
            }
            area.shade(paint);
        }
        let has_digits = is_allowed && self.has_digits && position.allowed().members().len() == 1;
        let mut highlights = Vec::new();
        for cell in Cell::ALL {
            let square = Square { board, cell };
            let (text, paint) = match position.get(square) {
                Some(mark) if outcome == Some(Outcome::Win(mark)) => {
                    (mark.to_string(), self.paint_of(board, mark))
                }
                Some(mark) => (mark.to_string(), Paint::Mark(mark)),
                None if has_digits => (cell.to_string(), Paint::Plain),
                None => (".".to_owned(), Paint::Plain),
            };
            area.cell(cell, &text, paint);
            highlights.extend(self.highlight(square.into(), paint).map(|it| (cell, text, it)));
        }
        // At the smallest scale two cells share a column, so the cursor is drawn last.
        highlights.sort_by_key(|(.., (_, paint))| *paint == Paint::Selected);
        for (cell, text, ([before, after], paint)) in highlights {
            area.cell(cell, &[before, &text, after].concat(), paint);
        }
    }

    /// The brackets and the paint of a highlighted cell. The last move keeps its own `paint`.
    fn highlight(&self, cell: Move, paint: Paint) -> Option<([&'static str; 2], Paint)> {
        match (self.cursor == Some(cell), self.hints.contains(&cell)) {
            (true, true) => Some(([">", "*"], Paint::Selected)),
            (true, false) => Some(([">", "<"], Paint::Selected)),
            (false, true) => Some((["*", "*"], Paint::Hint)),
            _ => (self.game.last_move() == Some(cell)).then_some((["[", "]"], paint)),
        }
    }

    /// The paint of the box at `place`, which `mark` has taken.
    fn paint_of(&self, place: Cell, mark: Mark) -> Paint {
        if self.game.winning_line().any(|it| it == place) {
            Paint::Winning(mark)
        } else {
            Paint::Mark(mark)
        }
    }
}

impl Area<'_> {
    fn heading(&mut self, board: Cell, outcome: Option<Outcome>, is_allowed: bool) {
        let (label, paint) = match outcome {
            Some(Outcome::Win(mark)) => (format!(" {board}:{mark} "), Paint::Plain),
            _ => (format!(" {board} "), if is_allowed { Paint::Legal } else { Paint::Plain }),
        };
        let width = self.scale.box_width();
        let heading =
            if is_allowed { format!("{label:=^width$}") } else { format!("{label:-^width$}") };
        self.frame.put(self.top - 1, self.left, &heading, paint);
    }

    fn letter(&mut self, mark: Mark, paint: Paint) {
        self.shade(paint);
        for (row, text) in self.scale.letters[mark].iter().enumerate() {
            let text = if let Paint::Winning(_) = paint { &text.replace(' ', ":") } else { *text };
            self.centred(row, text, paint);
        }
    }

    /// Fills the box, if it is part of the winning line.
    fn shade(&mut self, paint: Paint) {
        if let Paint::Winning(_) = paint {
            let shade = ":".repeat(self.scale.box_width());
            (0..self.scale.box_height()).for_each(|row| self.put(row, 0, &shade, paint));
        }
    }

    /// Centres `text` on a cell of a small board.
    fn cell(&mut self, cell: Cell, text: &str, paint: Paint) {
        let (pitch, row) = (self.scale.pitch, cell.index() / 3 * (self.scale.box_height() / 2));
        self.put(row, cell.index() % 3 * pitch + pitch / 2 - text.len() / 2, text, paint);
    }

    fn centred(&mut self, row: usize, text: &str, paint: Paint) {
        self.put(row, (self.scale.box_width() - text.len()) / 2, text, paint);
    }

    fn put(&mut self, row: usize, column: usize, text: &str, paint: Paint) {
        self.frame.put(self.top + row, self.left + column, text, paint);
    }
}
