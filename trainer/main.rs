//! Trains the network that rates positions of ultimate, from nothing, by self-play.
//!
//! ```sh
//! cargo run --release --example train -- src/game/ultimate/weights.bin
//! ```
//!
//! In each round, the latest network plays a batch of games while the model learns from earlier
//! ones. Every game has its own seed, so the weights do not depend on the number of cores.

/// The trainer needs more of this module than the library exports.
#[path = "../src/game/mod.rs"]
#[allow(unused)]
mod game;
mod model;
mod self_play;

use std::{
    collections::VecDeque,
    env, fs, io,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Instant,
};

use fastrand::Rng;

use crate::{game::ultimate::network::Network, model::Model, self_play::Record};

const ROUNDS: usize = 800;
const GAMES_PER_ROUND: usize = 500;
/// The work of a move, at the start of training and at its end.
const WORK: [f32; 2] = [500.0, 6000.0];
/// The model learns from this share of the games so far, the latest ones.
const WINDOW: f32 = 0.4;
/// How many games of the window the model learns from in a round.
const GAMES_LEARNED: usize = 4000;
/// At the start of training and at its end.
const LEARNING_RATE: [f32; 2] = [0.002, 0.000_02];

fn main() -> io::Result<()> {
    let path = env::args_os().nth(1).ok_or(io::Error::other("name a file for the weights"))?;
    let (mut rng, started) = (Rng::with_seed(1), Instant::now());
    let (mut model, mut window) = (Model::new(&mut rng), VecDeque::<Record>::new());
    for round in 1..=ROUNDS {
        let scheduled = |[from, to]: [f32; 2]| from + (to - from) * round as f32 / ROUNDS as f32;
        let (network, work) = (Network::from_bytes(&model.to_bytes()), scheduled(WORK) as u32);
        let (loss, games) = play_beside(&network, work, round, || {
            let mut samples = Vec::new();
            for _ in 0..GAMES_LEARNED.min(4 * window.len()) {
                samples.extend(window[rng.usize(..window.len())].samples(&mut rng));
            }
            rng.shuffle(&mut samples);
            model.learn(&samples, scheduled(LEARNING_RATE))
        });
        window.extend(games);
        let kept = GAMES_PER_ROUND + (WINDOW * (round * GAMES_PER_ROUND) as f32) as usize;
        window.drain(..window.len().saturating_sub(kept));
        if round % 50 == 0 {
            println!("round {round} of {ROUNDS}: loss {loss:.5}, after {:.0?}", started.elapsed());
            fs::write(&path, model.to_bytes())?;
        }
    }
    Ok(())
}

/// Plays the games of `round` on every core. This thread runs `learn` before it joins in.
fn play_beside<T>(
    network: &Network,
    work: u32,
    round: usize,
    learn: impl FnOnce() -> T,
) -> (T, Vec<Record>) {
    let seeds = round * GAMES_PER_ROUND..(round + 1) * GAMES_PER_ROUND;
    let next = AtomicUsize::new(seeds.start);
    let play = || {
        let untaken = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|it| seeds.contains(it));
        let game = |seed| (seed, Record::play(network, work, &mut Rng::with_seed(seed as u64)));
        Vec::from_iter(std::iter::from_fn(untaken).map(game))
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let helpers = Vec::from_iter((1..cores).map(|_| scope.spawn(play)));
        let (learned, mut games) = (learn(), play());
        games.extend(helpers.into_iter().flat_map(|it| it.join().unwrap()));
        games.sort_by_key(|&(seed, _)| seed);
        (learned, games.into_iter().map(|(_, game)| game).collect())
    })
}
