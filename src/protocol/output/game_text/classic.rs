//! The `classic` style: numbered positions. The odd spelling and the missing left edge of the
//! final board are part of the protocol.

use super::standard::GameText;
use crate::{
    game::{Board, Game, Mark, Outcome},
    protocol::{
        MoveError,
        output::printer::{Layout, Printer},
    },
};

const STARS: &str = "**************************************************";
const DASHES: &str = "--------------------------------------------------";
const WAVE: &str = "~~~~~~~~~~~~~~~~~~~~~~~~~~~~";
const RULE: &str = "|---|---|---|";
const FINAL_RULE: &str = "---|---|---|";

const BOARD: Layout = Layout::new(
    "| 1 | 2 | 3 |\r\n|---|---|---|\r\n\
     | 4 | 5 | 6 |\r\n|---|---|---|\r\n\
     | 7 | 8 | 9 |\r\n|---|---|---|\r\n",
    [2, 6, 10],
);
const DIAGRAM: Layout =
    Layout::new("| 1 | 2 | 3 |\r\n| 4 | 5 | 6 |\r\n| 7 | 8 | 9 |\r\n", [2, 6, 10]);
const FINAL_BOARD: Layout = Layout::new("1 | 2 | 3 |\r\n4 | 5 | 6 |\r\n7 | 8 | 9 |\r\n", [0, 4, 8]);

pub struct Classic;

impl GameText for Classic {
    fn opening(&self, out: &mut Printer) {
        out.line(STARS).line(DASHES).line("WELCOME TO MY TIC-TAC-TOE").line(DASHES).line(STARS);
    }

    fn board(&self, out: &mut Printer, game: &Game) {
        out.line("Tic-Tac-Toe board:").line(RULE);
        out.board(game.board(), game.last_move(), &BOARD);
    }

    fn diagram(&self, out: &mut Printer, board: Board) {
        out.board(board, None, &DIAGRAM);
    }

    fn turn(&self, out: &mut Printer, mark: Mark) {
        out.text("PLAYER ").text(mark.letter()).line(", Its your turn!");
    }

    fn prompt(&self) -> &'static str {
        "Choose one of the remaining positions? "
    }

    fn error(&self, error: MoveError) -> &'static str {
        match error {
            MoveError::NotAMove | MoveError::OutOfRange | MoveError::Board(_) => {
                "Incorrect input. Must enter one of the INTEGERS BETWEEN 1 and 9."
            }
            MoveError::Taken => "Position taken. Must enter one of the REMAINING POSITIONS.",
        }
    }

    fn ending(&self, out: &mut Printer, game: &Game, outcome: Outcome) {
        out.line(WAVE).line(WAVE).line(WAVE);
        out.line("FINAL Tic-Tac-Toe board:").line(FINAL_RULE);
        out.board(game.board(), game.last_move(), &FINAL_BOARD);
        out.line(FINAL_RULE);
        match outcome {
            Outcome::Win(mark) => out.text(":) Winner is PLAYER ").line(mark.letter()),
            Outcome::Draw => out.line(":( BORING DRAW"),
        };
        out.line(WAVE).line(WAVE).line(WAVE);
    }
}
