//! A game from its first move, which only legal moves get into.

use super::{Position, Square};
use crate::game::{BoardError, Illegal, Move};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    /// A room may be kept for a month, so this has no spare capacity.
    moves: Box<[Square]>,
}

impl Game {
    pub fn new() -> Game {
        Game { position: Position::new(), moves: Box::default() }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn moves(&self) -> &[Square] {
        &self.moves
    }

    /// A refused move changes nothing.
    pub fn play(&mut self, Move { board, cell }: Move) -> Result<(), Illegal> {
        let board = match (board, self.position.allowed().members()) {
            (_, []) => return Err(Illegal::GameOver),
            (None, &[forced]) => forced,
            (None, _) => return Err(Illegal::Board(BoardError::Missing)),
            (Some(board), allowed) if allowed.contains(&board) => board,
            (Some(board), _) => {
                return Err(Illegal::Board(match self.position.outcome_of(board) {
                    Some(_) => BoardError::Closed(board),
                    None => BoardError::Wrong(board),
                }));
            }
        };
        if !self.position.empty_cells(board).contains(cell) {
            return Err(Illegal::Taken);
        }
        self.position.play(Square { board, cell });
        self.moves = self.moves.iter().copied().chain([Square { board, cell }]).collect();
        Ok(())
    }

    /// This game as it stood after its first `count` moves.
    pub fn rewound(&self, count: usize) -> Game {
        let moves = Box::<[Square]>::from(&self.moves[..count]);
        Game { position: moves.iter().copied().fold(Position::new(), Position::then), moves }
    }
}

impl From<Square> for Move {
    fn from(Square { board, cell }: Square) -> Move {
        Move { board: Some(board), cell }
    }
}
