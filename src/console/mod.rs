//! The same game and styles on standard input and output.

mod failure;
mod terminal;

use std::io;

pub use self::failure::Failure;
use self::terminal::Terminal;
use crate::{
    game::{Board, Computer, Game, Level, Mark, ParseError},
    protocol::{
        self, Style, board_text,
        grid::{self, Empty},
    },
};

/// A whole game. The computer, if there is one, plays O.
pub fn play(style: Style, level: Option<Level>, seed: Option<u64>) -> Result<(), Failure> {
    let (mut terminal, text) = (Terminal::new(style), style.text());
    let mut game = Game::new();
    let mut computer = level.map(|level| Computer::new(level, seed, 0));
    text.opening(&mut terminal.page());
    loop {
        if let Some(outcome) = game.outcome() {
            text.ending(&mut terminal.page(), &game, outcome);
            return Ok(terminal.flush()?);
        }
        text.board(&mut terminal.page(), &game);
        let mark = game.next_mark();
        let reply = computer.as_mut().filter(|_| mark == Mark::O).and_then(|it| it.choose(game));
        if let Some(cell) = reply {
            protocol::computer_moved(&mut terminal.page(), cell);
            game.play(cell).expect("the computer chooses among the legal moves");
        } else {
            text.turn(&mut terminal.page(), mark);
            terminal.ask_for_move(|cell| game.play(cell))?;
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

/// One move for X, whatever the counts.
pub fn make_move(board: Option<String>) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    let board = one_board(&mut terminal, board)?;
    if board.is_full() {
        return Err(bad_board("The board is full, so X has no move."));
    }
    grid::framed(&mut terminal.page(), board, Empty::Space);
    let board = terminal.ask_for_move(|cell| board.place(cell, Mark::X))?;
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
