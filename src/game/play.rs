//! A game in progress: whose turn it is, and how it came to this.

use super::{Board, Cell, IllegalMove, Mark};

/// A game from its first move. Only legal moves get in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    board: Board,
    moves: [Cell; 9],
    played: u8,
}

/// How a game that was played to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side has three in a row.
    Win(Mark),
    /// The board is full, with no line.
    Draw,
}

impl Game {
    /// An empty board, with X to move.
    pub fn new() -> Game {
        Game { board: Board::default(), moves: Cell::ALL, played: 0 }
    }

    /// The marks as they stand.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The moves so far, X's first.
    pub fn moves(&self) -> &[Cell] {
        &self.moves[..usize::from(self.played)]
    }

    /// The side to move, or `None` once the game is over.
    pub fn turn(&self) -> Option<Mark> {
        self.outcome().is_none().then(|| self.next_mark())
    }

    /// The result, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let last_mover = self.next_mark().other();
        if self.board.has_line(last_mover) {
            Some(Outcome::Win(last_mover))
        } else {
            self.board.is_full().then_some(Outcome::Draw)
        }
    }

    /// Marks `cell` for the side to move.
    ///
    /// # Errors
    ///
    /// If the cell is taken or the game is over. The game is then unchanged.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        let mark = self.turn().ok_or(IllegalMove::GameOver)?;
        self.board = self.board.place(cell, mark)?;
        self.moves[usize::from(self.played)] = cell;
        self.played += 1;
        Ok(())
    }

    /// Each legal move, with the game that follows from it.
    pub(crate) fn successors(self) -> impl Iterator<Item = (Cell, Game)> {
        Cell::ALL.into_iter().filter_map(move |cell| {
            let mut next = self;
            next.play(cell).ok().map(|()| (cell, next))
        })
    }

    /// The side that did not make the last move, whether or not the game is over.
    pub(crate) fn next_mark(&self) -> Mark {
        Mark::BOTH[usize::from(self.played % 2)]
    }

    pub(crate) fn last_move(&self) -> Option<Cell> {
        self.moves().last().copied()
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::new()
    }
}

#[cfg(test)]
impl Game {
    /// The game after `positions`, one digit a move.
    pub(crate) fn after(positions: &str) -> Game {
        let mut game = Game::new();
        for digit in positions.bytes() {
            game.play(Cell::from_position(digit - b'0').unwrap()).unwrap();
        }
        game
    }
}
