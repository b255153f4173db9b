//! The coach in ultimate: how long it takes, how often it has a reason, and how often it is right.
//!
//! No flag sets the length of a search, so the checks call the source of the `game` module directly.

use std::{
    collections::BTreeMap,
    ops::Range,
    time::{Duration, Instant},
};

use serde_json::Value;

use super::{
    client::Client,
    load::{json_client, next_address, quantile_us},
    process::Server,
};
use crate::game::{AnyGame, Computer, Level, Mark, SearchBudget, Variant, ultimate::Review};

/// The seeds of the games. The search was not tuned on these.
const SEEDS: Range<u64> = 100..200;
const LEVELS: [[u8; 2]; 4] = [[4, 4], [4, 5], [5, 4], [5, 5]];
/// A hint and an analysis are asked for at one in this many turns.
const SAMPLED: usize = 5;
const LONGER: SearchBudget = SearchBudget { hard: 10 * SearchBudget::DEFAULT.hard };
/// For the games that check a hint's chances. `hard` would take an hour over them.
const SELF_PLAY: SearchBudget = SearchBudget { hard: SearchBudget::DEFAULT.hard / 20 };
/// By the longer search, a fall of this many points should be listed.
const LARGE_FALL: u8 = 20;
/// By the longer search, a fall of fewer points should not be listed.
const SMALL_FALL: u8 = 5;

pub fn measure() {
    let server = Server::real();
    let client = json_client(next_address(), server.menu_port, "variant ultimate");
    let mut coach = Coach { client, times: BTreeMap::new() };
    let (mut large_listed, mut small_listed) = (Vec::new(), Vec::new());
    let (mut bare_mistakes, mut bare_hints) = (Vec::new(), Vec::new());
    let mut scores: BTreeMap<u64, Vec<u8>> = BTreeMap::new();
    for seed in SEEDS {
        let levels = LEVELS[seed as usize % LEVELS.len()];
        let game = played_on(AnyGame::new(Variant::Ultimate), levels, SearchBudget::DEFAULT, seed);
        let review = coach.ask("review", &format!("review from {}", moves(&game)));
        let mistakes = review["mistakes"].as_array().unwrap();
        bare_mistakes.extend(mistakes.iter().map(has_no_reason));

        let AnyGame::Ultimate(ultimate) = game.clone() else { unreachable!() };
        let longer = Review::of(ultimate, LONGER).finish();
        for number in 1..=game.move_count() {
            let [before, after] = longer.chances_around(number);
            let is_listed = mistakes.iter().any(|it| it["number"] == number);
            large_listed.extend((before - after >= LARGE_FALL).then_some(is_listed));
            small_listed.extend(is_listed.then_some(before - after < SMALL_FALL));
        }

        for count in (1 + seed as usize % SAMPLED..game.move_count()).step_by(SAMPLED) {
            let (position, mark) = (game.rewound(count), Mark::of_move(count + 1));
            coach.ask("analyze", &format!("analyze from {}", moves(&position)));
            let hint = coach.ask("hint", &format!("bot from {}\nhint", moves(&position)));
            coach.client.send("resign");
            bare_hints.push(has_no_reason(&hint));
            let result = played_on(position, [8, 8], SELF_PLAY, seed).outcome().unwrap();
            let tens = (hint["chance"].as_u64().unwrap() + 5) / 10;
            scores.entry(10 * tens).or_default().push(result.chance_of(mark));
        }
    }
    println!("\nThe coach in {} games of ultimate", SEEDS.count());
    share("falls of 20 points by a search ten times as long, which are listed", &large_listed);
    share("listed falls that it puts under 5 points", &small_listed);
    share("listed falls with no reason", &bare_mistakes);
    share("hints with no reason", &bare_hints);
    for (kind, mut times) in coach.times {
        times.sort();
        let [median, worst] = [0.5, 1.0].map(|it| quantile_us(&times, it) / 1e3);
        println!("  {kind}: median {median:.0} ms, worst {worst:.0} ms");
    }
    println!("\nA hint's chance  Positions  Score in self-play");
    for (chance, all) in scores {
        let score = all.iter().copied().map(f64::from).sum::<f64>() / all.len() as f64;
        println!("{chance:>15}{:>11}{score:>20.0}", all.len());
    }
}

struct Coach {
    client: Client,
    /// For each type of answer.
    times: BTreeMap<&'static str, Vec<Duration>>,
}

impl Coach {
    fn ask(&mut self, kind: &'static str, lines: &str) -> Value {
        let asked = Instant::now();
        self.client.send(lines);
        let answer = self.client.next(kind);
        self.times.entry(kind).or_default().push(asked.elapsed());
        answer
    }
}

/// `game` after the computer has played both its sides to the end, at these levels for X and O.
fn played_on(mut game: AnyGame, levels: [u8; 2], budget: SearchBudget, seed: u64) -> AnyGame {
    let mut players = [0, 1].map(|side| {
        Computer::new(Level::numbered(levels[side]).unwrap(), budget, Some(seed), side as u32)
    });
    while let Some(chosen) = players[game.move_count() % 2].choose(&game).finish() {
        game.play(chosen).unwrap();
    }
    game
}

fn moves(game: &AnyGame) -> String {
    game.moves().map(|it| it.to_string()).collect()
}

fn has_no_reason(answer: &Value) -> bool {
    answer["reasons"][0]["code"] == "no_simple_reason"
}

fn share(title: &str, cases: &[bool]) {
    let (part, whole) = (cases.iter().filter(|&&it| it).count(), cases.len());
    println!("  {title}: {part} of {whole}, {:.1}%", 100.0 * part as f64 / whole as f64);
}
