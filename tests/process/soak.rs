//! Honest games among clients that misbehave, with a cap on the server's memory. Linux only.
//!
//! `SOAK_CONNECTIONS` and `SOAK_SEED` set the length of the run and its choices.

use std::{
    fs,
    io::{Read, Write},
    net::{Shutdown, SocketAddr},
    process::Stdio,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use tictactoe::game::{Cell, Game, Mark, Outcome};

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
#[ignore = "a long load test: run it with --release"]
fn honest_games_come_out_right_and_nothing_leaks() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (total, mut rng) =
        (setting("SOAK_CONNECTIONS", 100_000), Rng::with_seed(setting("SOAK_SEED", 1)));
    let flags = "--menu-port 0 --max-per-ip 0 --reconnect-grace 20ms";
    let mut command = Server::command(&format!("-d {MEMORY_CAP_KIB}"), flags);
    let log = format!("{}/soak.log", env!("CARGO_TARGET_TMPDIR"));
    let server = Server::spawn(command.stderr(Stdio::from(fs::File::create(&log).unwrap())));
    let soak = Soak { server, connections: 0.into(), honest_games: 0.into() };
    let (idle_descriptors, deadline) = (soak.descriptors(), Instant::now() + TIME_LIMIT);

    let mut memory = Vec::new();
    for round in 1..=ROUNDS {
        thread::scope(|scope| {
            for mut rng in (0..WORKERS).map(|_| rng.fork()) {
                let soak = &soak;
                scope.spawn(move || {
                    while soak.connections.load(Relaxed) < total * round / ROUNDS {
                        assert!(Instant::now() < deadline, "out of time");
                        if rng.u8(..3) == 0 {
                            soak.honest_game(&mut rng)
                        } else {
                            soak.misbehave(&mut rng)
                        }
                    }
                });
            }
        });
        let gauges = || ["connections", "games_active"].map(|gauge| soak.server.metric(gauge));
        eventually("the gauges are back at zero", || gauges() == [0, 0]);
        eventually("the descriptors are back", || soak.descriptors() == idle_descriptors);
        memory.push(soak.resident_kib());
    }

    println!("{:?} connections, {:?} honest games", soak.connections, soak.honest_games);
    println!("resident KiB after each round: {memory:?}");
    assert!(memory.iter().all(|&kib| kib <= memory[0] + MEMORY_SLACK_KIB));
    for reason in ["flood", "no_line_end", "long_line", "not_reading"] {
        let count = soak.server.metric(&format!("refusals_total{{reason=\"{reason}\"}}"));
        assert!(count > 0, "no client went past the limit {reason}");
    }
    assert!(!fs::read_to_string(log).unwrap().contains("ERROR"));
}

impl Soak {
    fn connect(&self, address: SocketAddr) -> Client {
        self.connections.fetch_add(1, Relaxed);
        Client::connect(address)
    }

    /// A random game in a room. Now and then X's connection is reset halfway.
    fn honest_game(&self, rng: &mut Rng) {
        let room = format!("style json\nroom {}", rng.u64(..));
        let mut players = ["waiting", "start"].map(|answer| {
            let mut player = self.connect(self.server.addresses[1]);
            player.send(&room);
            player.next(answer);
            player
        });
        let (mut game, reset_after) = (Game::new(), rng.usize(2..40));
        while let Some(mark) = game.turn() {
            let mover = &mut players[usize::from(mark == Mark::O)];
            mover.until(format!("\"board\":\"{}\",\"turn\"", board(&game)));
            if game.moves().len() == reset_after {
                let [x, mut o] = players;
                x.reset();
                return self.expect_end(&mut o, &game, Some("O"), "left");
            }
            let cell = rng.choice(Vec::from_iter(game.board().empty_cells())).unwrap();
            mover.send(&cell.position().to_string());
            game.play(cell).unwrap();
        }
        let (winner, reason) = match game.outcome() {
            Some(Outcome::Win(mark)) => (Some(letter(mark)), "line"),
            _ => (None, "draw"),
        };
        let [x, o] = &mut players;
        assert_eq!(x.next("end")["board"], board(&game));
        self.expect_end(o, &game, winner, reason);
    }

    fn expect_end(&self, player: &mut Client, game: &Game, winner: Option<&str>, reason: &str) {
        let end = player.next("end");
        let actual = (end["board"].as_str(), end["winner"].as_str(), end["reason"].as_str());
        assert_eq!(actual, (Some(&*board(game)), winner, Some(reason)));
        self.honest_games.fetch_add(1, Relaxed);
    }

    /// Errors are ignored here, since being thrown out is what these clients are for.
    fn misbehave(&self, rng: &mut Rng) {
        let mut client = self.connect(self.server.addresses[rng.usize(..2)]);
        let stream = &mut client.stream;
        let pause = |millis| thread::sleep(Duration::from_millis(millis));
        let opening = ["", "", "watch\n", "room shared\n", "bot\n", "play\n5\n1\n"];
        let _ = stream.write_all(rng.choice(opening).unwrap().as_bytes());
        match rng.u8(..8) {
            0 => {}
            1 => {
                let _ = stream.write_all(b"1\n2\n3\n4\n5\n6");
                let _ = stream.shutdown(Shutdown::Write);
                pause(5);
            }
            // Reads nothing, and now and then asks for more than every buffer takes. The moves earn
            // back the other lines, so that it is not closed as a flood first.
            2 => {
                let (games, millis) = if rng.u8(..20) == 0 { (200, 200) } else { (2, 20) };
                let _ = stream.write_all(&b"bot hard\n1\n2\n4\n?\n?\n".repeat(games));
                pause(millis);
            }
            3 => {
                for byte in b"\xff\xfd\x01say hi\r\n9\r\n" {
                    let _ = stream.write_all(&[*byte]);
                    pause(1);
                }
            }
            flood @ (4 | 5) => {
                let bytes = if flood == 4 { b"junk\n".repeat(1000) } else { b"x".repeat(70_000) };
                let _ = stream.write_all(&bytes).and_then(|()| stream.read_to_end(&mut Vec::new()));
            }
            6 => {
                let _ = stream.write_all(&[&[b'5'; 2000][..], b"\n"].concat());
                pause(2);
            }
            _ => {
                let mut noise = vec![0; rng.usize(..4096)];
                rng.fill(&mut noise);
                let _ = stream.write_all(&noise);
                pause(2);
            }
        }
        if rng.bool() {
            client.reset();
        }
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

fn letter(mark: Mark) -> &'static str {
    if mark == Mark::X { "X" } else { "O" }
}

fn board(game: &Game) -> String {
    Cell::ALL.map(|cell| game.board().get(cell).map_or("_", letter)).concat()
}
