//! The network in floating point, which learns by gradient descent with Adam.

use std::array::from_fn;

use fastrand::Rng;

use crate::{
    game::ultimate::{
        inputs::{self, Group, INPUTS},
        network::{HIDDEN, INPUT_SCALE, OUTPUT_SCALE, ROWS, expected_score, output_row},
    },
    self_play::Sample,
};

const BATCH: usize = 2048;
/// The integer network would overflow with a weight of 2.
const MAX_WEIGHT: f32 = 1.98;

type Rows = Vec<[f32; HIDDEN]>;

pub struct Model {
    weights: Rows,
    gradients: Rows,
    /// Adam's moving averages of each gradient, and of its square.
    moments: Vec<(f32, f32)>,
}

impl Model {
    pub fn new(rng: &mut Rng) -> Model {
        // Input weights are positive on average, so that the units start out active.
        let mut weight = |row, unit| match row < INPUTS {
            true => 0.12 * rng.f32() - 0.055,
            false => [0.1, -0.1][unit % 2],
        };
        Model {
            weights: (0..ROWS).map(|row| from_fn(|unit| weight(row, unit))).collect(),
            gradients: vec![[0.0; HIDDEN]; ROWS],
            moments: vec![(0.0, 0.0); ROWS * HIDDEN],
        }
    }

    /// The weights, rounded to the integers that `Network::from_bytes` reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rounded = self.weights.iter().enumerate().flat_map(|(index, row)| {
            let scale = if index < INPUTS { INPUT_SCALE } else { OUTPUT_SCALE };
            row.map(|weight| (weight * f32::from(scale)).round() as i16)
        });
        rounded.flat_map(i16::to_le_bytes).collect()
    }

    /// Learns from each sample once, and returns their mean squared error.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) -> f32 {
        let mut loss = 0.0;
        for batch in samples.chunks_exact(BATCH) {
            loss += batch.iter().map(|it| self.add_gradients(it)).sum::<f32>();
            self.descend(rate);
        }
        loss / (samples.len() - samples.len() % BATCH) as f32
    }

    /// Backpropagation of the cross-entropy. Returns the squared error.
    fn add_gradients(&mut self, Sample { position, target }: &Sample) -> f32 {
        let groups = inputs::of_marks(position, position.next_mark());
        let inputs = || groups.into_iter().chain([inputs::turn(position)]).flat_map(Group::inputs);
        let (mut sums, output) = ([0.0; HIDDEN], output_row(position));
        inputs().for_each(|input| add(&mut sums, &self.weights[input]));
        let (units, weights) = (sums.map(|it| it.clamp(0.0, 1.0)), &self.weights[output]);
        let rating: f32 = units.iter().zip(weights).map(|(unit, it)| unit * unit * it).sum();

        let error = expected_score(rating) - target;
        let slope = error / (1.0 + rating * rating).sqrt();
        let by_unit = from_fn(|at| match units[at] < 1.0 {
            true => 2.0 * slope * units[at] * weights[at],
            false => 0.0,
        });
        add(&mut self.gradients[output], &units.map(|unit| slope * unit * unit));
        inputs().for_each(|input| add(&mut self.gradients[input], &by_unit));
        error * error
    }

    fn descend(&mut self, rate: f32) {
        let weights = self.weights.as_flattened_mut().iter_mut();
        let all = weights.zip(self.gradients.as_flattened_mut()).zip(&mut self.moments);
        for ((weight, gradient), (mean, square)) in all {
            // The small terms keep the averages from becoming subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * *gradient + 1e-20;
            *square = 0.99 * *square + 0.01 * *gradient * *gradient + 1e-12;
            *weight = (*weight - rate * *mean / square.sqrt()).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            *gradient = 0.0;
        }
    }
}

#[inline(never)]
fn add(sums: &mut [f32; HIDDEN], row: &[f32; HIDDEN]) {
    sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += it);
}
