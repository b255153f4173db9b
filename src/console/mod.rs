//! The game and its text styles on standard input and output.

mod failure;
mod terminal;

use std::io;

pub use self::failure::Failure;
use self::terminal::Terminal;
use crate::{
    game::{AnyGame, Board, Computer, Level, Mark, ParseError, SearchBudget, Variant},
    protocol::{
        self, NextMove, Style, ULTIMATE_RULES, board_text, game_text,
        grid::{self, Empty},
    },
};

/// A whole game. The computer, if there is one, plays O.
pub fn play(
    style: Style,
    variant: Variant,
    level: Option<Level>,
    seed: Option<u64>,
) -> Result<(), Failure> {
    let (mut terminal, mut game) = (Terminal::new(style), AnyGame::new(variant));
    let mut computer = level.map(|level| Computer::new(level, SearchBudget::DEFAULT, seed, 0));
    style.text().opening(&mut terminal.page());
    if variant == Variant::Ultimate {
        terminal.page().notices(ULTIMATE_RULES);
    }
    loop {
        if let Some(outcome) = game.outcome() {
            game_text::ending(&mut terminal.page(), &game, outcome);
            return Ok(terminal.flush()?);
        }
        game_text::board(&mut terminal.page(), &game);
        terminal.next = NextMove::of(&game);
        terminal.flush()?;
        let on_turn = computer.as_mut().filter(|_| game.next_mark() == Mark::O);
        if let Some(reply) = on_turn.and_then(|it| it.choose(&game).finish()) {
            protocol::computer_moved(&mut terminal.page(), reply);
            game.play(reply).expect("the computer chooses among the legal moves");
        } else {
            game_text::turn(&mut terminal.page(), &game);
            terminal.ask_for_move(|chosen| game.play(chosen))?;
        }
    }
}

pub fn show(board: Option<String>, plain: bool) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    let board = one_board(&mut terminal, board)?;
    if plain {
        grid::plain(&mut terminal.page(), board);
    } else {
        grid::framed(&mut terminal.page(), board, Empty::Underscore);
    }
    Ok(terminal.flush()?)
}

/// Judges `board`, or else every line of input. A bad line spoils only the exit status.
pub fn analyze(board: Option<String>, empty: Empty) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    if board.is_some() {
        let board = one_board(&mut terminal, board)?;
        grid::analysis(&mut terminal.page(), board, empty);
        return Ok(terminal.flush()?);
    }
    let mut result = Ok(());
    for number in 1u64.. {
        let Some(line) = terminal.ask()? else { break };
        match line.board() {
            Ok(board) => grid::analysis(&mut terminal.page(), board, empty),
            Err(ParseError::Length(0)) => {}
            Err(error) => result = Err(bad_board(format_args!("line {number}: {error}"))),
        }
    }
    result
}

/// Asks for one move for X, however many marks each side has.
pub fn make_move(board: Option<String>) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    let board = one_board(&mut terminal, board)?;
    if board.is_full() {
        return Err(bad_board("The board is full, so X has no move."));
    }
    grid::framed(&mut terminal.page(), board, Empty::Space);
    let board = terminal.ask_for_move(|chosen| Ok(board.place(chosen.cell, Mark::X)?))?;
    grid::framed(&mut terminal.page(), board, Empty::Space);
    Ok(terminal.flush()?)
}

/// The argument, or else a line of input.
fn one_board(terminal: &mut Terminal, argument: Option<String>) -> Result<Board, Failure> {
    let board = match argument {
        Some(text) => board_text::parse(&text),
        None => terminal.ask()?.unwrap_or_default().board(),
    };
    board.map_err(bad_board)
}

fn bad_board(why: impl std::fmt::Display) -> Failure {
    complain(why);
    Failure::BadBoard
}

/// Writes one line to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn complain(message: impl std::fmt::Display) {
    let _ = io::Write::write_fmt(&mut io::stderr(), format_args!("tictactoe: {message}\n"));
}
