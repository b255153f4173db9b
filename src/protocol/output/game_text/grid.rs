//! The `grid` style: rows and columns. `show`, `analyze` and `move` draw their boards with it too.

use super::standard::GameText;
use crate::{
    game::{Board, Cell, Game, Mark, Outcome, Verdict},
    protocol::{
        MoveError,
        output::printer::{Layout, Printer},
    },
};

const EDGE: &str = "---------";

/// What an empty cell looks like.
#[derive(Clone, Copy)]
pub enum Empty {
    Underscore,
    Space,
}

pub struct Grid;

impl GameText for Grid {
    fn board(&self, out: &mut Printer, game: &Game) {
        draw(out, game.board(), game.last_move(), Empty::Space);
    }

    fn diagram(&self, out: &mut Printer, board: Board) {
        framed(out, board, Empty::Underscore);
    }

    fn prompt(&self) -> &'static str {
        "> "
    }

    fn error(&self, error: MoveError) -> &'static str {
        match error {
            MoveError::NotAMove | MoveError::Board(_) => "You should enter numbers!",
            MoveError::OutOfRange => "Coordinates should be from 1 to 3!",
            MoveError::Taken => "This cell is occupied! Choose another one!",
        }
    }

    fn ending(&self, out: &mut Printer, game: &Game, outcome: Outcome) {
        self.board(out, game);
        out.line(result(outcome));
    }
}

pub fn framed(out: &mut Printer, board: Board, empty: Empty) {
    draw(out, board, None, empty);
}

/// Three rows with no frame.
pub fn plain(out: &mut Printer, board: Board) {
    out.board(board, None, &Layout::new("_ _ _\r\n_ _ _\r\n_ _ _\r\n", [0, 2, 4]));
}

/// The grid, then its verdict.
pub fn analysis(out: &mut Printer, board: Board, empty: Empty) {
    framed(out, board, empty);
    out.line(verdict(board.verdict()));
}

fn draw(out: &mut Printer, board: Board, last_move: Option<Cell>, empty: Empty) {
    let rows = match empty {
        Empty::Underscore => "| _ _ _ |\r\n| _ _ _ |\r\n| _ _ _ |\r\n",
        Empty::Space => "|       |\r\n|       |\r\n|       |\r\n",
    };
    out.line(EDGE).board(board, last_move, &Layout::new(rows, [2, 4, 6]));
    out.line(EDGE);
}

pub(super) fn result(outcome: Outcome) -> &'static str {
    verdict(match outcome {
        Outcome::Win(mark) => Verdict::Win(mark),
        Outcome::Draw => Verdict::Draw,
    })
}

pub(in crate::protocol) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Impossible => "Impossible",
        Verdict::Win(Mark::X) => "X wins",
        Verdict::Win(Mark::O) => "O wins",
        Verdict::Draw => "Draw",
        Verdict::Unfinished => "Game not finished",
    }
}
