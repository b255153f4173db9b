//! The coach in ultimate: how well a review agrees with a longer search, and how long it takes.
//!
//! No flag sets the length of a search, so this calls the source of the `game` module directly.

use std::time::{Duration, Instant};

use super::load::quantile_us;
use crate::game::{
    AnyGame, Computer, Level, SearchBudget, Variant,
    ultimate::{Review, candidates},
};

const GAMES: u64 = 100;
const LEVELS: [[u8; 2]; 4] = [[4, 4], [4, 5], [5, 4], [5, 5]];
const LONGER: SearchBudget = SearchBudget { hard: 10 * SearchBudget::DEFAULT.hard };
/// By the longer search, a fall of this many points should be listed.
const LARGE_FALL: u8 = 20;
/// By the longer search, a fall of fewer points should not be listed.
const SMALL_FALL: u8 = 5;

pub fn measure() {
    let (mut large, mut large_listed, mut listed, mut small_listed) = (0, 0, 0, 0);
    let (mut by_one_move, mut by_a_line) = (0, 0);
    let (mut review_times, mut candidate_times) = (Vec::new(), Vec::new());
    for seed in 0..GAMES {
        let AnyGame::Ultimate(game) = seeded_game(seed) else { unreachable!() };
        let review =
            timed(&mut review_times, || Review::of(game.clone(), SearchBudget::DEFAULT).finish());
        let position = *game.rewound(seed as usize % game.moves().len()).position();
        timed(&mut candidate_times, || candidates(position, SearchBudget::DEFAULT).finish());
        let longer = Review::of(game.clone(), LONGER).finish();
        for number in 1..=game.moves().len() {
            let [before, after] = longer.chances_around(number);
            let is_large = before - after >= LARGE_FALL;
            large += u32::from(is_large);
            let Some(mistake) = review.mistake_at(number) else { continue };
            listed += 1;
            large_listed += u32::from(is_large);
            small_listed += u32::from(before - after < SMALL_FALL);
            let both = [mistake.against(), mistake.missed()];
            if both.iter().any(|it| !it.immediate.is_empty()) {
                by_one_move += 1;
            } else if both.iter().any(|it| it.continuation.is_some()) {
                by_a_line += 1;
            }
        }
    }
    println!("\nReviews of {GAMES} games, against a search ten times as long");
    share("its falls of 20 points or more that are listed", large_listed, large);
    share("listed falls that it puts under 5 points", small_listed, listed);
    share("listed falls that one move ahead explains", by_one_move, listed);
    share("listed falls that only a line explains", by_a_line, listed);
    for (title, mut times) in [("a review", review_times), ("candidates", candidate_times)] {
        times.sort();
        let [median, worst] = [0.5, 1.0].map(|it| quantile_us(&times, it) / 1e6);
        println!("  {title}: median {median:.2} s, worst {worst:.2} s");
    }
}

fn seeded_game(seed: u64) -> AnyGame {
    let mut players = [0, 1].map(|side| {
        let level = Level::numbered(LEVELS[seed as usize % LEVELS.len()][side]).unwrap();
        Computer::new(level, SearchBudget::DEFAULT, Some(seed), side as u32)
    });
    let mut game = AnyGame::new(Variant::Ultimate);
    while let Some(chosen) = players[game.move_count() % 2].choose(&game).finish() {
        game.play(chosen).unwrap();
    }
    game
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    times.push(started.elapsed());
    result
}

fn share(title: &str, part: u32, whole: u32) {
    println!("  {title}: {part} of {whole}, {:.1}%", 100.0 * f64::from(part) / f64::from(whole));
}
