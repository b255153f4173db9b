//! Finding the moves that decided a game.

use super::{Cell, Game, Mark, Outcome, solver::forecast};

/// A move that changed the result with best play, which is always for the worse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The game just before the move.
    pub position: Game,
    pub played: Cell,
    pub before: Outcome,
    pub after: Outcome,
    /// Every move that would have kept `before`.
    pub instead: Vec<Cell>,
}

impl Mistake {
    /// The move's number, counting both sides' moves from 1.
    pub fn number(&self) -> usize {
        self.position.moves().len() + 1
    }

    pub fn mark(&self) -> Mark {
        self.position.next_mark()
    }
}

pub fn mistakes(game: &Game) -> Vec<Mistake> {
    let mut found = Vec::new();
    let mut replay = Game::new();
    for &played in game.moves() {
        let position = replay;
        replay.play(played).expect("a game holds only legal moves");
        let (before, after) = (forecast(position), forecast(replay));
        if before != after {
            let instead = position
                .successors()
                .filter(|&(_, next)| forecast(next) == before)
                .map(|(cell, _)| cell)
                .collect();
            found.push(Mistake { position, played, before, after, instead });
        }
    }
    found
}

/// X's chances with best play, in each position from the empty board to the last: 0, 50 or 100.
pub fn chances(game: &Game) -> Vec<u8> {
    let positions = (0..=game.moves().len()).map(|count| game.rewound(count));
    positions.map(|position| forecast(position).chance_of(Mark::X)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::minimax::{Minimax, Position};

    impl Minimax {
        fn mistakes(&mut self, moves: &[Cell]) -> Vec<Mistake> {
            let outcome = |value| match value {
                1 => Outcome::Win(Mark::X),
                -1 => Outcome::Win(Mark::O),
                _ => Outcome::Draw,
            };
            let (mut position, mut found) = (Game::new(), Vec::new());
            for (ply, &played) in moves.iter().enumerate() {
                let cells = Position::of(position);
                let (before, after) = (self.value(cells), self.value(cells.play(played)));
                if before != after {
                    let instead =
                        cells.empty().filter(|&it| self.value(cells.play(it)) == before).collect();
                    let (before, after) = (outcome(before), outcome(after));
                    let mistake = Mistake { position, played, before, after, instead };
                    assert_eq!((mistake.number(), mistake.mark()), (ply + 1, Mark::BOTH[ply % 2]));
                    found.push(mistake);
                }
                position.play(played).unwrap();
            }
            found
        }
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
            assert_eq!(mistakes(&game), minimax.mistakes(game.moves()), "{game:?}");
        }
    }
}
