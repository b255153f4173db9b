//! The game and its text styles on standard input and output.

mod failure;
mod terminal;

use std::io::{self, Read};

pub use self::failure::Failure;
use self::terminal::Terminal;
use crate::{
    game::{AnyGame, Board, Computer, Level, Mark, ParseError, Review, SearchBudget, Variant},
    protocol::{
        self, Conclusion, GivenGame, NextMove, Refusal, Style, ULTIMATE_RULES, Viewer, board_text,
        game_text, given_game,
        grid::{self, Empty},
    },
};

/// Standard input may have this many bytes of moves, which is far more than any notation needs.
const MAX_RECORD: usize = 64 * 1024;

/// A whole game. The computer, if there is one, plays O.
pub fn play(
    style: Style,
    variant: Variant,
    level: Option<Level>,
    seed: Option<u64>,
) -> Result<(), Failure> {
    let (mut terminal, mut game) = (Terminal::new(style), AnyGame::new(variant));
    let mut computer = level.map(|level| Computer::new(level, SearchBudget::DEFAULT, seed, 0));
    style.text().opening(&mut terminal.printer());
    if variant == Variant::Ultimate {
        terminal.printer().notices(ULTIMATE_RULES);
    }
    loop {
        if let Some(outcome) = game.outcome() {
            game_text::ending(&mut terminal.printer(), &game, outcome);
            return Ok(terminal.flush()?);
        }
        game_text::board(&mut terminal.printer(), &game);
        terminal.next = NextMove::of(&game);
        terminal.flush()?;
        let on_turn = computer.as_mut().filter(|_| game.next_mark() == Mark::O);
        if let Some(reply) = on_turn.and_then(|it| it.choose(&game).finish()) {
            protocol::computer_moved(&mut terminal.printer(), reply);
            game.play(reply).expect("the computer chooses among the legal moves");
        } else {
            game_text::turn(&mut terminal.printer(), &game);
            terminal.ask_for_move(|chosen| game.play(chosen))?;
        }
    }
}

pub fn show(board: Option<String>, plain: bool) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    let board = one_board(&mut terminal, board)?;
    if plain {
        grid::plain(&mut terminal.printer(), board);
    } else {
        grid::framed(&mut terminal.printer(), board, Empty::Underscore);
    }
    Ok(terminal.flush()?)
}

/// Judges `board`, or else every line of input. A bad line spoils only the exit status.
pub fn analyze(board: Option<String>, empty: Empty) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    if board.is_some() {
        let board = one_board(&mut terminal, board)?;
        grid::analysis(&mut terminal.printer(), board, empty);
        return Ok(terminal.flush()?);
    }
    let mut result = Ok(());
    for number in 1u64.. {
        let Some(line) = terminal.ask()? else { break };
        match line.board() {
            Ok(board) => grid::analysis(&mut terminal.printer(), board, empty),
            Err(ParseError::Length(0)) => {}
            Err(error) => result = Err(bad_input(format_args!("line {number}: {error}"))),
        }
    }
    result
}

/// Reviews the game in `moves`, or else in standard input: all of it, or one `turn`.
pub fn review(moves: Option<String>, turn: Option<u8>) -> Result<(), Failure> {
    let refuse = |refusal: Refusal| bad_input(refusal.text(Viewer::default()));
    let GivenGame { game, result } =
        given_game::parse(&moves.map_or_else(read_record, Ok)?, Variant::Standard)
            .map_err(refuse)?;
    let turn = given_game::checked_turn(&game, turn).map_err(refuse)?;
    let review = Review::of(&game, SearchBudget::DEFAULT).finish();
    let mut terminal = Terminal::new(Style::Classic);
    let heading =
        protocol::review_heading(&review, Conclusion::Recorded(result), Viewer::default());
    terminal.printer().line(&heading).line(&protocol::review_text(
        &review,
        turn,
        Viewer::default(),
    ));
    if let (None, Some(largest)) = (turn, review.mistakes_by_size().first()) {
        terminal
            .printer()
            .line(&format!("To see one with its board, add its number, as in: --turn {largest}"));
    }
    Ok(terminal.flush()?)
}

fn read_record() -> Result<String, Failure> {
    let mut bytes = Vec::new();
    if io::stdin().take(MAX_RECORD as u64 + 1).read_to_end(&mut bytes)? > MAX_RECORD {
        return Err(bad_input("That is too long for the moves of a game."));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Asks for one move for X, however many marks each side has.
pub fn make_move(board: Option<String>) -> Result<(), Failure> {
    let mut terminal = Terminal::new(Style::Grid);
    let board = one_board(&mut terminal, board)?;
    if board.is_full() {
        return Err(bad_input("The board is full, so X has no move."));
    }
    grid::framed(&mut terminal.printer(), board, Empty::Space);
    let board = terminal.ask_for_move(|chosen| Ok(board.place(chosen.cell, Mark::X)?))?;
    grid::framed(&mut terminal.printer(), board, Empty::Space);
    Ok(terminal.flush()?)
}

/// The argument, or else a line of input.
fn one_board(terminal: &mut Terminal, argument: Option<String>) -> Result<Board, Failure> {
    let board = match argument {
        Some(text) => board_text::parse(&text),
        None => terminal.ask()?.unwrap_or_default().board(),
    };
    board.map_err(bad_input)
}

fn bad_input(why: impl std::fmt::Display) -> Failure {
    complain(why);
    Failure::BadInput
}

/// Writes one line to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn complain(message: impl std::fmt::Display) {
    let _ = io::Write::write_fmt(&mut io::stderr(), format_args!("tictactoe: {message}\n"));
}
