//! Boards and moves as JSON has them.

use crate::game::{
    AnyGame, Cell, Mark, Move, Outcome,
    ultimate::{Game, Square},
};

pub fn numbers(moves: impl IntoIterator<Item = impl Into<Move>>) -> Vec<u8> {
    moves.into_iter().map(|it| it.into().number()).collect()
}

pub fn marks_where(is_so: impl Fn(Mark) -> bool) -> Vec<Mark> {
    Mark::BOTH.into_iter().filter(|&mark| is_so(mark)).collect()
}

pub fn board(game: &AnyGame) -> String {
    match game {
        AnyGame::Standard(game) => game.board().to_string(),
        AnyGame::Ultimate(game) => cells(game),
    }
}

/// All 81 cells, small board by small board.
pub fn cells(game: &Game) -> String {
    Square::all().map(|it| game.position().get(it).map_or("_", Mark::letter)).collect()
}

pub fn small_boards(game: &Game) -> String {
    let letter = |board| match game.position().outcome_of(board) {
        None => "_",
        Some(Outcome::Draw) => "=",
        Some(Outcome::Win(mark)) => mark.letter(),
    };
    Cell::ALL.map(letter).concat()
}

/// The small boards before the first move, and after each.
pub fn small_boards_throughout(game: &Game) -> Vec<String> {
    (0..=game.moves().len()).map(|count| small_boards(&game.rewound(count))).collect()
}

pub fn as_ultimate(game: &AnyGame) -> Option<&Game> {
    match game {
        AnyGame::Standard(_) => None,
        AnyGame::Ultimate(game) => Some(game),
    }
}
