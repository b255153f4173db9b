//! A small neural network that rates positions. `trainer/` makes its weights.
//!
//! It has one hidden layer, whose units are clamped and squared. All its arithmetic is in integers,
//! so every machine gets the same ratings.

use std::sync::LazyLock;

use wide::{i16x8, i32x4};

use super::{
    Position,
    inputs::{self, GROUPS, Group, INPUTS},
};
use crate::game::Cell;

pub const HIDDEN: usize = 128;
/// A row of weights for each input, and then an output row for each number of open boards.
pub const ROWS: usize = INPUTS + 9;
/// The integers that stand for a weight of 1.0. No weight reaches 2.0, so a unit times its output
/// weight fits an `i16`.
pub const INPUT_SCALE: i16 = 255;
pub const OUTPUT_SCALE: i16 = 64;

type Row = [i16x8; HIDDEN / 8];

pub struct Network {
    rows: Vec<Row>,
}

/// The hidden layer's sums for one position. A similar position needs only the rows of the inputs
/// that differ.
pub struct Accumulator<'a> {
    network: &'a Network,
    bits: [u64; GROUPS],
    sums: Row,
}

impl Network {
    pub fn trained() -> &'static Network {
        static TRAINED: LazyLock<Network> =
            LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));
        &TRAINED
    }

    /// `bytes` holds the rows, each as [`HIDDEN`] little-endian `i16`s.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        let weights = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)));
        let vectors = Vec::from_iter(weights.as_chunks().0.iter().map(|&it| i16x8::from(it)));
        assert_eq!(weights.len(), ROWS * HIDDEN, "the weights are for another shape of network");
        Network { rows: vectors.as_chunks().0.to_vec() }
    }

    /// Changes `sums` from the `old` bits of a group to its new ones.
    fn update(&self, sums: &mut Row, old: u64, new: Group) {
        for input in (Group { bits: new.bits & !old, ..new }).inputs() {
            sums.iter_mut().zip(&self.rows[input]).for_each(|(sum, &weight)| *sum += weight);
        }
        for input in (Group { bits: old & !new.bits, ..new }).inputs() {
            sums.iter_mut().zip(&self.rows[input]).for_each(|(sum, &weight)| *sum -= weight);
        }
    }
}

impl<'a> Accumulator<'a> {
    pub fn new(network: &'a Network) -> Accumulator<'a> {
        Accumulator { network, bits: [0; GROUPS], sums: Row::default() }
    }

    /// Gets ready to rate the moves of `position`.
    pub fn prepare(&mut self, position: &Position) {
        for group in inputs::of_marks(position, position.next_mark().other()) {
            self.network.update(&mut self.sums, self.bits[group.index], group);
            self.bits[group.index] = group.bits;
        }
    }

    /// The rating of `position` for its side to move, which [`expected_score`] turns into a score.
    /// A move in `board` must have led there from the prepared position, and not ended the game.
    pub fn rate(&self, position: &Position, board: Cell) -> f32 {
        let mut sums = self.sums;
        for group in inputs::changed(position, board) {
            self.network.update(&mut sums, self.bits[group.index], group);
        }
        let mut output = i32x4::ZERO;
        for (sum, &weight) in sums.iter().zip(&self.network.rows[output_row(position)]) {
            let unit = sum.max(i16x8::ZERO).min(i16x8::splat(INPUT_SCALE));
            output += (unit * weight).dot(unit);
        }
        let [input_scale, output_scale] = [INPUT_SCALE, OUTPUT_SCALE].map(f32::from);
        output.reduce_add() as f32 / (input_scale * input_scale * output_scale)
    }
}

/// The index of the output row for a game that goes on.
pub fn output_row(position: &Position) -> usize {
    ROWS - position.open().members().len()
}

/// A sigmoid, from 0 for a loss to 1 for a win. Unlike `exp`, `sqrt` is the same on every machine.
pub fn expected_score(rating: f32) -> f32 {
    0.5 + 0.5 * rating / (1.0 + rating * rating).sqrt()
}
