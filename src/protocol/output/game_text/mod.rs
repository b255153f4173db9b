//! The game's own text: boards, prompts, errors and endings. Scripts depend on every byte of it.

mod classic;
pub mod grid;
mod standard;
pub(super) mod ultimate;

use std::borrow::Cow;

use self::{classic::Classic, grid::Grid, standard::GameText};
use super::page::{Page, Viewer};
use crate::{
    game::{AnyGame, Outcome},
    protocol::{MoveError, NextMove, Style},
};

pub fn board(page: &mut Page, game: &AnyGame) {
    match game {
        AnyGame::Standard(game) => page.viewer.style.text().board(page, game),
        AnyGame::Ultimate(game) => ultimate::board(page, game),
    }
}

/// Writes the line between the board and the prompt, for the player on turn.
pub fn turn(page: &mut Page, game: &AnyGame) {
    if let AnyGame::Standard(game) = game {
        page.viewer.style.text().turn(page, game.next_mark());
    }
}

pub fn prompt(page: &mut Page) {
    match page.viewer.next {
        NextMove::Standard => _ = page.text(page.viewer.style.text().prompt()),
        NextMove::Ultimate { mark, boards } => ultimate::prompt(page, mark, boards),
    }
}

pub fn error(error: MoveError, viewer: Viewer) -> Cow<'static, str> {
    match viewer.next {
        NextMove::Standard => viewer.style.text().error(error).into(),
        NextMove::Ultimate { boards, .. } => ultimate::error(error, boards).into(),
    }
}

pub fn ending(page: &mut Page, game: &AnyGame, outcome: Outcome) {
    match game {
        AnyGame::Standard(game) => page.viewer.style.text().ending(page, game, outcome),
        AnyGame::Ultimate(game) => {
            ultimate::board(page, game);
            page.line(grid::result(outcome));
        }
    }
}

impl Style {
    /// `json` takes its moves as `classic` does, and so borrows the text of its errors.
    pub(crate) fn text(self) -> &'static dyn GameText {
        match self {
            Style::Classic | Style::Json => &Classic,
            Style::Grid => &Grid,
        }
    }
}
