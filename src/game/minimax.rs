//! For tests: a board and a search that share nothing with the real ones.

use std::collections::HashMap;

use super::{Cell, Game};

/// X is 1, O is -1, and so are their wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position([i8; 9]);

impl Position {
    pub fn of(game: Game) -> Position {
        game.moves().iter().fold(Position::default(), |position, &cell| position.play(cell))
    }

    pub fn side(self) -> i8 {
        if self.0.iter().sum::<i8>() == 0 { 1 } else { -1 }
    }

    pub fn empty(self) -> impl Iterator<Item = Cell> {
        Cell::ALL.into_iter().filter(move |cell| self.0[cell.index()] == 0)
    }

    pub fn put(mut self, cell: Cell, side: i8) -> Position {
        self.0[cell.index()] = side;
        self
    }

    pub fn play(self, cell: Cell) -> Position {
        self.put(cell, self.side())
    }

    pub fn threats(self, side: i8) -> Vec<Cell> {
        self.empty().filter(|&cell| self.put(cell, side).winner() == Some(side)).collect()
    }

    fn winner(self) -> Option<i8> {
        let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
        let sums = lines.map(|(at, step)| self.0[at] + self.0[at + step] + self.0[at + 2 * step]);
        sums.into_iter().find(|sum| sum.abs() == 3).map(|sum| sum / 3)
    }
}

#[derive(Default)]
pub struct Minimax(HashMap<Position, i8>);

impl Minimax {
    pub fn value(&mut self, position: Position) -> i8 {
        if let Some(&value) = self.0.get(&position) {
            return value;
        }
        let value = position.winner().unwrap_or_else(|| {
            let values = position.empty().map(|cell| self.value(position.play(cell)));
            values.max_by_key(|value| value * position.side()).unwrap_or(0)
        });
        self.0.insert(position, value);
        value
    }
}
