//! The text of ultimate tic-tac-toe, which is the same in `classic` and `grid`.
//!
//! A cell that may be played shows what to type for it, and the last move is in brackets.

use crate::{
    game::{
        BoardError, Cell, Mark, Move, Outcome,
        ultimate::{Cells, Game, Square},
    },
    protocol::{
        MoveError,
        output::{phrases::boards, printer::Printer},
    },
};

/// How many more rows this board and its notices take than the classic one.
pub const EXTRA_ROWS: u8 = 5;

/// What takes the place of a board that is won.
const BIG_X: [&str; 3] = ["   XX   XX   ", "     XXX     ", "   XX   XX   "];
const BIG_O: [&str; 3] = ["    OOOOO    ", "   OO   OO   ", "    OOOOO    "];

pub fn board(out: &mut Printer, game: &Game) {
    for boards in Cell::ALL.chunks(3) {
        boards.iter().for_each(|&board| heading(out, game, board));
        out.line("+");
        for row in 0..3 {
            boards.iter().for_each(|&board| small_row(out.text("|"), game, board, row));
            out.line("|");
        }
    }
    out.line("+-------------+-------------+-------------+");
}

fn heading(out: &mut Printer, game: &Game, board: Cell) {
    match game.position().outcome_of(board) {
        None => out.text("+----- ").value(board).text(" -----"),
        Some(Outcome::Draw) => out.text("+-- ").value(board).text(": full --"),
        Some(Outcome::Win(mark)) => out.value(format_args!("+- {board}: {mark} won --")),
    };
}

fn small_row(out: &mut Printer, game: &Game, board: Cell, row: usize) {
    let (position, last) = (game.position(), game.moves().last());
    if let Some(Outcome::Win(mark)) = position.outcome_of(board) {
        let is_in_line = position.is_in_line(board);
        out.marked(if mark == Mark::X { BIG_X[row] } else { BIG_O[row] }, mark, false, is_in_line);
        return;
    }
    for &cell in &Cell::ALL[3 * row..][..3] {
        let square = Square { board, cell };
        match position.get(square) {
            Some(mark) if last == Some(&square) => {
                out.text(" [").marked(mark.letter(), mark, true, false).text("]")
            }
            Some(mark) => out.text("  ").marked(mark.letter(), mark, false, false).text(" "),
            None if position.allowed().contains(board) => {
                out.text(" ").value(Move::from(square)).text(" ")
            }
            None => out.text("  . "),
        };
    }
    out.text(" ");
}

pub fn prompt(out: &mut Printer, mark: Mark, allowed: Cells) {
    out.text(mark.letter()).text(" to play in ").text(&boards(allowed)).text(": ");
}

/// The error for a move, which always names where to play.
pub fn error(error: MoveError, allowed: Cells) -> String {
    let what = match error {
        MoveError::NotAMove | MoveError::Board(BoardError::Missing) => {
            "Type a board and a cell, as in 53."
        }
        MoveError::OutOfRange => "Boards and cells go from 1 to 9.",
        MoveError::Taken => "That cell is taken.",
        MoveError::Board(BoardError::Wrong(board)) => {
            &format!("You were not sent to board {board}.")
        }
        MoveError::Board(BoardError::Closed(board)) => &format!("Board {board} is closed."),
    };
    format!("{what} Play in {}.", boards(allowed))
}
