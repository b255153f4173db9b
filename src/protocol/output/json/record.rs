//! The answer to `moves`, from which a client that knows no rules can draw any position of a game.

use serde::Serialize;

use super::notation::{as_ultimate, board, numbers, small_boards_throughout};
use crate::game::{AnyGame, Variant};

#[derive(Serialize)]
pub struct Record<'a> {
    variant: Variant,
    moves: Vec<u8>,
    link: Option<&'a str>,
    board: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<Vec<String>>,
    /// The legal moves before the first move, and after each.
    legal: Vec<Vec<u8>>,
    line: Vec<u8>,
}

impl<'a> Record<'a> {
    pub fn of(game: &AnyGame, link: Option<&'a str>) -> Record<'a> {
        let legal_after = |count| numbers(game.rewound(count).legal_moves());
        Record {
            variant: game.variant(),
            moves: numbers(game.moves()),
            link,
            board: board(game),
            boards: as_ultimate(game).map(small_boards_throughout),
            legal: (0..=game.move_count()).map(legal_after).collect(),
            line: numbers(game.winning_line()),
        }
    }
}
