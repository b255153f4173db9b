//! The `words` style, for screen readers: positions as sentences, in both variants.

use super::{grid, standard::GameText};
use crate::{
    game::{
        Board, Cell, Game, Mark, Outcome,
        ultimate::{Position, Square},
    },
    protocol::{
        MoveError, Style,
        output::{phrases::CellName, printer::Printer},
    },
};

pub struct Words;

impl GameText for Words {
    fn board(&self, out: &mut Printer, game: &Game) {
        self.diagram(out, game.board());
    }

    fn diagram(&self, out: &mut Printer, board: Board) {
        rows(out, |cell| board.get(cell));
    }

    fn prompt(&self) -> &'static str {
        "Your move: "
    }

    fn error(&self, error: MoveError) -> &'static str {
        match error {
            MoveError::Taken => "That position is taken.",
            _ => "A move is a position from 1 to 9.",
        }
    }

    fn ending(&self, out: &mut Printer, _: &Game, outcome: Outcome) {
        out.line(grid::result(outcome));
    }
}

/// A sentence for each small board of ultimate.
pub fn all_boards(out: &mut Printer, position: &Position) {
    Cell::ALL.into_iter().for_each(|board| summary(out, position, board));
}

/// Who has won a small board, or else who has which of its cells.
pub fn summary(out: &mut Printer, position: &Position, board: Cell) {
    let holding = |mark| {
        let held = Cell::ALL
            .into_iter()
            .filter(|&cell| position.get(Square { board, cell }) == Some(mark));
        let numbers = Vec::from_iter(held.map(|cell| cell.to_string()));
        (!numbers.is_empty()).then(|| format!("{mark} has {}", numbers.join(", ")))
    };
    let holdings = Vec::from_iter(Mark::BOTH.into_iter().filter_map(holding));
    out.text("Board ").value(board).text(": ");
    match position.outcome_of(board) {
        Some(Outcome::Win(mark)) => out.text("won by ").text(mark.letter()),
        Some(Outcome::Draw) => out.text("full"),
        None if holdings.is_empty() => out.text("empty"),
        None => out.text(&holdings.join(". ")),
    };
    out.line(".");
}

/// One small board of ultimate, cell by cell.
pub fn small_board(out: &mut Printer, position: &Position, board: Cell) {
    out.text("Board ").value(CellName(board, Style::Words)).line(
        match position.outcome_of(board) {
            Some(Outcome::Win(Mark::X)) => " is won by X.",
            Some(Outcome::Win(Mark::O)) => " is won by O.",
            Some(Outcome::Draw) => " is full.",
            None => " is open.",
        },
    );
    rows(out, |cell| position.get(Square { board, cell }));
}

fn rows(out: &mut Printer, mark_in: impl Fn(Cell) -> Option<Mark>) {
    let name = |&cell: &Cell| mark_in(cell).map_or(format!("empty {cell}"), |it| it.to_string());
    for (row, cells) in ["Top", "Middle", "Bottom"].into_iter().zip(Cell::ALL.chunks(3)) {
        let names = Vec::from_iter(cells.iter().map(name));
        out.text(row).text(" row: ").text(&names.join(", ")).line(".");
    }
}
