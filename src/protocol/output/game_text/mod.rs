//! The game's own text: boards, prompts, errors and endings. Scripts depend on every byte of it.

mod classic;
pub mod grid;
mod standard;
pub(super) mod ultimate;
pub(super) mod words;

use std::borrow::Cow;

use self::{classic::Classic, grid::Grid, standard::GameText, words::Words};
use super::printer::{Printer, Viewer};
use crate::{
    game::{AnyGame, Outcome},
    protocol::{MoveError, NextMove, Style},
};

pub fn board(out: &mut Printer, game: &AnyGame) {
    match game {
        AnyGame::Standard(game) => out.viewer.style.text().board(out, game),
        AnyGame::Ultimate(game) => nine_boards(out, game),
    }
}

pub fn nine_boards(out: &mut Printer, game: &crate::game::ultimate::Game) {
    match out.viewer.style {
        Style::Words => words::all_boards(out, game.position()),
        _ => ultimate::board(out, game),
    }
}

/// Writes the line between the board and the prompt, for the player on turn.
pub fn turn(out: &mut Printer, game: &AnyGame) {
    if let AnyGame::Standard(game) = game {
        out.viewer.style.text().turn(out, game.next_mark());
    }
}

pub fn prompt(out: &mut Printer) {
    match out.viewer.next {
        NextMove::Standard => _ = out.text(out.viewer.style.text().prompt()),
        NextMove::Ultimate { mark, boards } => ultimate::prompt(out, mark, boards),
    }
}

pub fn error(error: MoveError, viewer: Viewer) -> Cow<'static, str> {
    match viewer.next {
        NextMove::Standard => viewer.style.text().error(error).into(),
        NextMove::Ultimate { boards, .. } => ultimate::error(error, boards).into(),
    }
}

pub fn ending(out: &mut Printer, game: &AnyGame, outcome: Outcome) {
    match game {
        _ if out.viewer.style == Style::Screen => {}
        AnyGame::Standard(game) => out.viewer.style.text().ending(out, game, outcome),
        AnyGame::Ultimate(game) => {
            if out.viewer.style.repeats_the_board() {
                ultimate::board(out, game);
            }
            out.line(grid::result(outcome));
        }
    }
}

impl Style {
    /// `json` takes its moves as `classic` does, and so borrows the text of its errors. A screen
    /// draws its own boards, and has the errors of `words`.
    pub(crate) fn text(self) -> &'static dyn GameText {
        match self {
            Style::Classic | Style::Json => &Classic,
            Style::Grid => &Grid,
            Style::Words | Style::Screen => &Words,
        }
    }
}
