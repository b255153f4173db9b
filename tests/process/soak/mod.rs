//! Honest games among clients that misbehave, with a cap on the server's memory. Linux only.
//!
//! `SOAK_CONNECTIONS` and `SOAK_SEED` set the length of the run and its choices.

mod honest;
mod hostile;

use std::{
    fs,
    net::SocketAddr,
    process::Stdio,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;

use crate::support::*;

const WORKERS: u64 = 16;
const MEMORY_CAP_KIB: u64 = 64 * 1024;
/// How far resident memory may rise after the warm-up.
const MEMORY_SLACK_KIB: u64 = 512;
const ROUNDS: u64 = 5;
const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);

struct Soak {
    server: Server,
    connections: AtomicU64,
    honest_games: AtomicU64,
}

#[test]
#[ignore = "a long load test"]
fn honest_games_come_out_right_and_nothing_leaks() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (total, mut rng) =
        (setting("SOAK_CONNECTIONS", 100_000), Rng::with_seed(setting("SOAK_SEED", 1)));
    // The first round fills the kept rooms, so that memory has no reason to rise afterwards.
    let flags = "--menu-port 0 --max-per-ip 0 --reconnect-grace 20ms --max-rooms 200";
    let mut command = Server::command(&format!("-d {MEMORY_CAP_KIB}"), flags);
    let log = format!("{}/soak.log", env!("CARGO_TARGET_TMPDIR"));
    let server = Server::spawn(command.stderr(Stdio::from(fs::File::create(&log).unwrap())));
    let soak = Soak { server, connections: 0.into(), honest_games: 0.into() };
    let (idle_descriptors, began) = (soak.descriptors(), Instant::now());

    let mut memory = Vec::new();
    for round in 1..=ROUNDS {
        thread::scope(|scope| {
            for mut rng in (0..WORKERS).map(|_| rng.fork()) {
                let soak = &soak;
                scope.spawn(move || {
                    while soak.connections.load(Relaxed) < total * round / ROUNDS {
                        assert!(began.elapsed() < TIME_LIMIT, "out of time");
                        match rng.u16(..300) {
                            0 => soak.honest_programs_before_hecklers(),
                            1..100 => soak.honest_game(&mut rng),
                            _ => soak.misbehave(&mut rng),
                        }
                    }
                });
            }
        });
        soak.comes_to_rest(idle_descriptors);
        memory.push(soak.resident_kib());
    }
    let deaf_crowd = soak.deaf_crowd();
    (0..20).for_each(|_| soak.honest_game(&mut rng));
    // The server has to get rid of them by itself.
    soak.comes_to_rest(idle_descriptors);
    drop(deaf_crowd);

    println!("{:?} connections, {:?} honest games", soak.connections, soak.honest_games);
    println!("resident KiB after each round: {memory:?}");
    assert!(memory.iter().all(|&kib| kib <= memory[0] + MEMORY_SLACK_KIB));
    for reason in ["flood", "no_line_end", "long_line", "not_reading", "chat", "rooms_full"] {
        let count = soak.server.metric(&format!("refusals_total{{reason=\"{reason}\"}}"));
        assert!(count > 0, "no client went past the limit {reason}");
    }
    let log = fs::read_to_string(log).unwrap();
    assert!(!log.contains("ERROR"));
    assert!(log.matches("bot:").count() as u64 <= 20 * (began.elapsed().as_secs() / 10 + 2));
}

impl Soak {
    fn connect(&self, address: SocketAddr) -> Client {
        self.connections.fetch_add(1, Relaxed);
        Client::connect(address)
    }

    fn menu(&self) -> SocketAddr {
        self.server.addresses[1]
    }

    fn comes_to_rest(&self, idle_descriptors: usize) {
        let gauges = || ["connections", "games_active"].map(|gauge| self.server.metric(gauge));
        eventually("the gauges are back at zero", || gauges() == [0, 0]);
        eventually("the descriptors are back", || self.descriptors() == idle_descriptors);
        // A closed socket that still holds output has no descriptor, but the kernel lists it.
        let port = format!(":{:04X}", self.menu().port());
        let holds_output = |socket: &str| {
            let fields: Vec<_> = socket.split_whitespace().collect();
            fields[1].ends_with(&port) && !fields[4].starts_with("00000000")
        };
        let sockets = || fs::read_to_string("/proc/net/tcp").unwrap();
        eventually("the kernel holds no output", || !sockets().lines().any(holds_output));
    }

    /// Counts sockets only: the server opens its spare descriptors after it says that it is ready.
    fn descriptors(&self) -> usize {
        let open = fs::read_dir(format!("/proc/{}/fd", self.server.child.id())).unwrap();
        let targets = open.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        targets.filter(|target| target.to_string_lossy().starts_with("socket:")).count()
    }

    fn resident_kib(&self) -> u64 {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.server.child.id())).unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}
