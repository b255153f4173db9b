//! `cargo bench`: real games against the real server, beside a floor.
//!
//! `cargo bench -- NAME` runs one of `speed`, `memory`, `rooms`, `restarts`, `store`, `accounts`,
//! `admin`, `scale`, `websocket`, `screen`, `neighbours` and `computer`. The servers under
//! comparison alternate in short rounds, and each ratio is taken within a round, so that a busy
//! machine affects both alike. Every ratio is a median.
//!
//! `cargo bench -- ladder` plays the computer's levels against each other, and `review` checks the
//! coach against a longer search. Each takes longer than all the rest, and so runs only when named.

mod accounts;
mod admin;
#[path = "../../support/client.rs"]
mod client;
mod computer;
mod deaf;
mod floor;
#[path = "../../support/frames.rs"]
mod frames;
mod ladder;
mod load;
mod neighbours;
mod process;
mod review;
mod rooms;
mod screen;
mod store;
mod websocket;

use std::{net::TcpStream, time::Duration};

use client::Client;
use load::{Plan, Round};
use process::{Helper, Server};

const ROUNDS: usize = 30;
/// The ratio to the floor is the headline, and the noisiest figure.
const SPEED_ROUNDS: usize = 90;
const ROUND: Plan =
    Plan { players: 100, games: usize::MAX, time: Duration::from_millis(250), arriving: 64 };
/// Descriptors that a server needs besides those of a crowd: its own, those for HTTP, a round's
/// players, and those whose leaving it has yet to see.
const HEADROOM: usize = 1100;

pub fn main() {
    let open_files = rlimit::increase_nofile_limit(u64::MAX).unwrap() as usize;
    let most = |wanted: usize| wanted.min(open_files - HEADROOM) / 2 * 2;
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // Without `--bench` this is either one of our own helpers, or `cargo test --all-targets`.
    let (is_bench, words) = (arguments.iter().any(|it| it == "--bench"), arguments.iter());
    match words.map(String::as_str).filter(|&it| it != "--bench").collect::<Vec<_>>()[..] {
        ["floor"] => floor::run(),
        ["games", port, count] => load::hold_games(port.parse().unwrap(), count.parse().unwrap()),
        ["waiters", port, count] => load::hold_rooms(port.parse().unwrap(), count.parse().unwrap()),
        [load @ ("askers" | "reviewers"), port, count] => {
            computer::run_askers(load, port.parse().unwrap(), count.parse().unwrap())
        }
        ["web-games", port, count] => {
            websocket::hold_games(port.parse().unwrap(), count.parse().unwrap())
        }
        [load, port, count] if !is_bench => {
            neighbours::run_load(load, port.parse().unwrap(), count.parse().unwrap());
        }
        ref chosen if is_bench => {
            let wants = |name| chosen.is_empty() || chosen.contains(&name);
            if wants("speed") {
                speed();
            }
            if wants("memory") {
                memory([most(10_000), most(19_000)]);
                deaf::fill_the_unit(open_files);
            }
            if wants("rooms") {
                rooms::measure();
            }
            if wants("restarts") {
                store::restarts();
            }
            if wants("store") {
                store::moves();
            }
            if wants("accounts") {
                accounts::measure();
            }
            if wants("admin") {
                admin::measure(most(10_000));
            }
            if wants("scale") {
                scale(most(10_000), most(20_000), most(5_000));
            }
            if wants("websocket") {
                websocket::compare(most(10_000));
            }
            if wants("screen") {
                screen::measure(most(5_000));
            }
            if wants("neighbours") {
                neighbours::compare(most(5_000));
            }
            if wants("computer") {
                computer::measure();
            }
            if chosen.contains(&"ladder") {
                ladder::measure();
            }
            if chosen.contains(&"review") {
                review::measure();
            }
        }
        _ => {}
    }
}

fn speed() {
    let pairs =
        alternate(SPEED_ROUNDS, [&Server::floor(), &Server::real()], |server| server.play(ROUND));
    heading("100 players, drawn games", "floor", "tictactoe");
    row("CPU per game, µs", &pairs, |(_, cpu)| *cpu);
    row("games a second", &pairs, |(round, _)| round.games_per_second());
    row("move to board, p50, µs", &pairs, |(round, _)| round.latency_us(0.5));
    row("move to board, p99, µs", &pairs, |(round, _)| round.latency_us(0.99));
    row("move to next prompt, mean, µs", &pairs, |(round, _)| round.turn_us());
}

fn memory(crowds: [usize; 2]) {
    println!("\nBytes per connection in mid-game");
    for count in crowds {
        let server = Server::real();
        // Leaves what is set up only once out of the figure.
        server.play(Plan { players: 2, games: 2, ..ROUND });
        let before = server.resident_bytes();
        let _crowd = Helper::holding("games", server.port, count);
        println!("  at {count}: {}", (server.resident_bytes() - before) / count);
    }
}

fn scale(waiting: usize, playing: usize, burst: usize) {
    let cpu_per_game = |server: &Server| server.play(ROUND).1;
    {
        let (empty, crowded) = (Server::real(), Server::real());
        let _crowd = Helper::holding("waiters", crowded.menu_port, waiting);
        heading("Others waiting in rooms", "0", &waiting.to_string());
        row("CPU per game, µs", &alternate(ROUNDS, [&empty, &crowded], cpu_per_game), |cpu| *cpu);
        let idle = crowded.cpu_us_during(|| std::thread::sleep(Duration::from_secs(5)));
        println!("  idle with {waiting} connections: {:.0} µs of CPU a second", idle.1 / 5.0);
    }
    {
        let (few, many) = (Server::real(), Server::real());
        let _crowds = [(&few, playing / 10), (&many, playing)]
            .map(|(server, count)| Helper::holding("games", server.port, count / 2 * 2));
        heading("Running games", &(playing / 20).to_string(), &(playing / 2).to_string());
        row("CPU per game, µs", &alternate(ROUNDS, [&few, &many], cpu_per_game), |cpu| *cpu);
        for (title, command, answer_ends, times) in [
            ("CPU per `games`, µs", "games\n", "Type watch and a number", 100),
            ("CPU per `watch`, µs", "watch\n", "Waiting for X", 100),
            ("CPU per join and leave, µs", "room\n", "*   room ", 1),
        ] {
            let measure = |server: &Server| cpu_per_command(server, command, answer_ends, times);
            row(title, &alternate(ROUNDS, [&few, &many], measure), |cpu| *cpu);
        }
    }
    let plan =
        Plan { players: burst, games: burst / 2, time: Duration::from_secs(30), arriving: burst };
    let (Round { games, elapsed, .. }, _) = Server::real().play(plan);
    assert_eq!(games, burst / 2);
    println!("\nA burst of {burst} connections: {games} games finished in {elapsed:.2?}");
}

/// Sends `command` 500 times over the menu port, `times` on each connection.
fn cpu_per_command(server: &Server, command: &str, answer_ends: &str, times: usize) -> f64 {
    const COMMANDS: usize = 500;
    let ((), cpu) = server.cpu_us_during(|| {
        for _ in 0..COMMANDS / times {
            let mut client =
                Client::new(TcpStream::connect(("127.0.0.1", server.menu_port)).unwrap());
            // The menu comes first, and ends with `help`.
            client.line_with("*   help");
            for _ in 0..times {
                client.write(command.as_bytes());
                client.line_with(answer_ends);
            }
        }
    });
    cpu / COMMANDS as f64
}

/// Measures both servers in each round, after a warm-up, swapping who goes first.
fn alternate<S, T>(rounds: usize, servers: [&S; 2], measure: impl Fn(&S) -> T) -> Vec<[T; 2]> {
    const WARM_UP: usize = 4;
    let [first, second] = servers;
    let round = |number: usize| {
        let mut pair = [[first, second], [second, first]][number % 2].map(&measure);
        pair.rotate_left(number % 2);
        pair
    };
    (0..WARM_UP + rounds).map(round).collect::<Vec<_>>().split_off(WARM_UP)
}

fn heading(title: &str, first: &str, second: &str) {
    println!("\n{title:<36}{first:>10}{second:>11}{:>8}", "ratio");
}

fn row<T>(title: &str, pairs: &[[T; 2]], figure: impl Fn(&T) -> f64) {
    let median = |value: &dyn Fn(&[T; 2]) -> f64| {
        let mut values: Vec<_> = pairs.iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let (first, second) = (median(&|[it, _]| figure(it)), median(&|[_, it]| figure(it)));
    let ratio = median(&|[first, second]| figure(second) / figure(first));
    println!("  {title:<34}{first:>10.1}{second:>11.1}{ratio:>8.2}");
}
