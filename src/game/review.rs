//! Finding the moves that decided a game.

use super::{Cell, Game, Mark, Outcome, solver::forecast};

/// A move that changed the result with best play, which is always for the worse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Counts both sides' moves, from 1.
    pub number: usize,
    pub mark: Mark,
    pub played: Cell,
    pub before: Outcome,
    pub after: Outcome,
    /// Every move that would have kept `before`.
    pub instead: Vec<Cell>,
}

/// The first `given` moves are nobody's, and so are not judged.
pub fn mistakes(game: &Game, given: u8) -> Vec<Mistake> {
    let mut found = Vec::new();
    let mut replay = Game::new();
    for (number, &played) in (1..).zip(game.moves()) {
        let position = replay;
        replay.play(played).expect("a game holds only legal moves");
        let (before, after) = (forecast(position), forecast(replay));
        if before != after && number > given.into() {
            let instead = position
                .successors()
                .filter(|&(_, next)| forecast(next) == before)
                .map(|(cell, _)| cell)
                .collect();
            let mark = position.next_mark();
            found.push(Mistake { number, mark, played, before, after, instead });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// A minimax that shares nothing with the solver. X is 1, O is -1, and so are their wins.
    #[derive(Default)]
    struct Minimax(HashMap<[i8; 9], i8>);

    impl Minimax {
        fn value(&mut self, cells: [i8; 9]) -> i8 {
            if let Some(&value) = self.0.get(&cells) {
                return value;
            }
            let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
            let sums = lines.map(|(at, step)| cells[at] + cells[at + step] + cells[at + 2 * step]);
            let side = if cells.iter().sum::<i8>() == 0 { 1 } else { -1 };
            let value = match sums.into_iter().find(|sum| sum.abs() == 3) {
                Some(sum) => sum / 3,
                None => (0..9)
                    .filter(|&at| cells[at] == 0)
                    .map(|at| self.value(put(cells, at, side)))
                    .max_by_key(|value| value * side)
                    .unwrap_or(0),
            };
            self.0.insert(cells, value);
            value
        }

        fn mistakes(&mut self, moves: &[Cell]) -> Vec<Mistake> {
            let outcome = |value| match value {
                1 => Outcome::Win(Mark::X),
                -1 => Outcome::Win(Mark::O),
                _ => Outcome::Draw,
            };
            let (mut cells, mut found) = ([0; 9], Vec::new());
            for (ply, &played) in moves.iter().enumerate() {
                let (mark, side) = [(Mark::X, 1), (Mark::O, -1)][ply % 2];
                let next = put(cells, played.index(), side);
                let (before, after) = (self.value(cells), self.value(next));
                if before != after {
                    let instead = (0..9)
                        .filter(|&at| cells[at] == 0 && self.value(put(cells, at, side)) == before)
                        .map(|at| Cell::ALL[at])
                        .collect();
                    let (before, after) = (outcome(before), outcome(after));
                    found.push(Mistake { number: ply + 1, mark, played, before, after, instead });
                }
                cells = next;
            }
            found
        }
    }

    fn put(mut cells: [i8; 9], at: usize, side: i8) -> [i8; 9] {
        cells[at] = side;
        cells
    }

    #[test]
    fn review_agrees_with_an_independent_minimax() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut minimax = Minimax::default();
        for _ in 0..5000 {
            let mut game = Game::new();
            // Some games stop early, as they do when a player resigns.
            for _ in 0..rng.usize(2..20) {
                game = rng.choice(Vec::from_iter(game.successors())).map_or(game, |(_, next)| next);
            }
            assert_eq!(mistakes(&game, 0), minimax.mistakes(game.moves()), "{game:?}");
        }
    }
}
