//! Games of the network against itself, and what there is to learn from them.

use fastrand::Rng;

use crate::game::{
    Cell,
    ultimate::{Position, Square, network::Network, tree::Tree},
};

const NOISE: f32 = 0.02;
/// Each of this many first moves is random half of the time, so that the games differ.
const OPENING_MOVES: usize = 4;
/// Up to this share of the later moves are random, since the network has to rate bad moves too.
const MOST_RANDOM_MOVES: f32 = 0.12;
/// The λ of TD(λ): how much of a target comes from the rest of the game, and not from the search.
const LAMBDA: f32 = 0.75;

/// A position, and the score that the network should expect for its side to move.
pub struct Sample {
    pub position: Position,
    pub target: f32,
}

/// The moves of a game, each with the target of the position before it.
pub struct Record(Vec<(Square, f32)>);

impl Record {
    pub fn play(network: &Network, work: u32, rng: &mut Rng) -> Record {
        let (mut position, mut moves, mut was_best) = (Position::new(), Vec::new(), Vec::new());
        let random_moves = MOST_RANDOM_MOVES * rng.f32();
        while let Some(mut tree) = Tree::new(network, &position, NOISE, rng.fork()) {
            tree.grow(work);
            let choices = tree.choices();
            let is_random =
                rng.f32() < if moves.len() < OPENING_MOVES { 0.5 } else { random_moves };
            let chosen = if is_random { rng.usize(..choices.len()) } else { 0 };
            moves.push((choices[chosen].square, choices[0].score));
            was_best.push(chosen == 0 && !tree.is_proved());
            position = position.then(choices[chosen].square);
        }
        // What follows a random move says nothing of the position before it, and a proof is final.
        for index in (0..moves.len() - 1).rev().filter(|&it| was_best[it]) {
            moves[index].1 += LAMBDA * (1.0 - moves[index + 1].1 - moves[index].1);
        }
        Record(moves)
    }

    /// The game's positions, all turned or mirrored in one of the eight ways.
    pub fn samples(&self, rng: &mut Rng) -> impl Iterator<Item = Sample> + use<'_> {
        let [flips_rows, flips_columns, transposes] = [(); 3].map(|()| rng.bool());
        let image = move |cell: Cell| {
            let row = if flips_rows { 4 - cell.row() } else { cell.row() };
            let column = if flips_columns { 4 - cell.column() } else { cell.column() };
            let (row, column) = if transposes { (column, row) } else { (row, column) };
            Cell::from_row_column(row, column).unwrap()
        };
        self.0.iter().scan(Position::new(), move |next, &(Square { board, cell }, target)| {
            let position = *next;
            *next = position.then(Square { board: image(board), cell: image(cell) });
            Some(Sample { position, target })
        })
    }
}
