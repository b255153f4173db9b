//! The text of ultimate tic-tac-toe, which is the same in both text styles.
//!
//! A cell that may be played shows what to type for it, and the last move is in brackets.

use crate::{
    game::{
        BoardError, Cell, Mark, Move, Outcome,
        ultimate::{Cells, Game, Square},
    },
    protocol::{
        MoveError,
        output::{page::Page, phrases::boards},
    },
};

/// How many more rows this board and its notices take than the classic one.
pub const EXTRA_ROWS: u8 = 5;

/// What takes the place of a board that is won.
const BIG_X: [&str; 3] = ["   XX   XX   ", "     XXX     ", "   XX   XX   "];
const BIG_O: [&str; 3] = ["    OOOOO    ", "   OO   OO   ", "    OOOOO    "];

pub fn board(page: &mut Page, game: &Game) {
    for boards in Cell::ALL.chunks(3) {
        boards.iter().for_each(|&board| heading(page, game, board));
        page.line("+");
        for row in 0..3 {
            boards.iter().for_each(|&board| small_row(page.text("|"), game, board, row));
            page.line("|");
        }
    }
    page.line("+-------------+-------------+-------------+");
}

fn heading(page: &mut Page, game: &Game, board: Cell) {
    match game.position().outcome_of(board) {
        None => page.text("+----- ").value(board).text(" -----"),
        Some(Outcome::Draw) => page.text("+-- ").value(board).text(": full --"),
        Some(Outcome::Win(mark)) => page.value(format_args!("+- {board}: {mark} won --")),
    };
}

fn small_row(page: &mut Page, game: &Game, board: Cell, row: usize) {
    let (position, last) = (game.position(), game.moves().last());
    if let Some(Outcome::Win(mark)) = position.outcome_of(board) {
        let is_in_line = position.is_in_line(board);
        page.marked(if mark == Mark::X { BIG_X[row] } else { BIG_O[row] }, mark, false, is_in_line);
        return;
    }
    for &cell in &Cell::ALL[3 * row..][..3] {
        let square = Square { board, cell };
        match position.get(square) {
            Some(mark) if last == Some(&square) => {
                page.text(" [").marked(mark.letter(), mark, true, false).text("]")
            }
            Some(mark) => page.text("  ").marked(mark.letter(), mark, false, false).text(" "),
            None if position.allowed().contains(board) => {
                page.text(" ").value(Move::from(square)).text(" ")
            }
            None => page.text("  . "),
        };
    }
    page.text(" ");
}

pub fn prompt(page: &mut Page, mark: Mark, allowed: Cells) {
    page.text(mark.letter()).text(" to play in ").text(&boards(allowed)).text(": ");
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
