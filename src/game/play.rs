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

impl Outcome {
    /// What this is worth to `mark`: 0 for a loss, 50 for a draw and 100 for a win.
    pub(crate) fn chance_of(self, mark: Mark) -> u8 {
        match self {
            Outcome::Win(winner) if winner == mark => 100,
            Outcome::Win(_) => 0,
            Outcome::Draw => 50,
        }
    }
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

    /// A game that has come to `board` and goes on, if there can be one.
    pub(crate) fn reaching(board: Board) -> Option<Game> {
        let mut game = Game::new();
        while let Some(mark) = game.turn() {
            if game.board == board {
                return Some(game);
            }
            // Without a line on the board, any order of its marks is legal.
            game = game.then(game.board.empty_cells().find(|&it| board.get(it) == Some(mark))?)?;
        }
        None
    }

    /// This game as it stood after its first `count` moves.
    pub(crate) fn rewound(&self, count: usize) -> Game {
        let moves = self.moves()[..count].iter();
        moves.fold(Game::new(), |game, &cell| {
            game.then(cell).expect("the move has been played before")
        })
    }

    /// The game that follows from `cell`, if that is legal.
    pub(crate) fn then(mut self, cell: Cell) -> Option<Game> {
        self.play(cell).ok().map(|()| self)
    }

    /// Each legal move, with the game that follows from it.
    pub(crate) fn successors(self) -> impl Iterator<Item = (Cell, Game)> {
        Cell::ALL.into_iter().filter_map(move |cell| Some((cell, self.then(cell)?)))
    }

    /// The side that did not make the last move, whether or not the game is over.
    pub(crate) fn next_mark(&self) -> Mark {
        Mark::of_move(usize::from(self.played) + 1)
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

    /// One game for each board on which there is a move to make.
    pub(crate) fn every_unfinished() -> Vec<Game> {
        let (mut games, mut seen) = (vec![Game::new()], std::collections::HashSet::new());
        for at in 0.. {
            let Some(game) = games.get(at) else { break };
            let next = game.successors().map(|(_, next)| next);
            games.extend(next.filter(|next| next.turn().is_some() && seen.insert(next.board)));
        }
        // 5,478 positions, of which 958 are final.
        assert_eq!(games.len(), 4520);
        games
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_game_is_found_for_exactly_the_boards_on_which_one_goes_on() {
        let expected: HashSet<_> = Game::every_unfinished().iter().map(Game::board).collect();
        let boards = Cell::ALL.into_iter().fold(vec![Board::default()], |boards, cell| {
            let fill = |it: Board| [it, it.with(cell, Mark::X), it.with(cell, Mark::O)];
            boards.into_iter().flat_map(fill).collect()
        });
        for board in boards {
            assert_eq!(Game::reaching(board).map(|it| it.board), expected.get(&board).copied());
        }
    }
}
