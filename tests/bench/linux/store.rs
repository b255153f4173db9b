//! What the store costs: at a start, on disk, and in the time of a move. Needs strace.

use std::{
    fs,
    path::Path,
    process::Command,
    ptr,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{
    ROUNDS, alternate,
    client::Client,
    heading,
    load::quantile_us,
    process::{PROGRAM, Server},
    rooms::{ULTIMATE, visit},
    row,
};

const STARTS: usize = 5;
/// With those of the rounds, these stay within the default of `--max-rooms`.
const BACKED_UP_ROOMS: usize = 19_000;
const KILLS: usize = 20;
/// With 40 moves each, these games take a second.
const GAMES: usize = 25;
const TIME_BETWEEN_MOVES: Duration = Duration::from_millis(1);

pub fn restarts() {
    println!("\nStored rooms, 40 moves into ultimate");
    for (count, lines) in [(2_000, 0), (20_000, 0), (20_000, 2)] {
        restart(count, lines);
    }
}

pub fn moves() {
    for (title, sync_delay) in
        [("1,000 moves a second", None), ("With syncs of 200 ms", Some("200ms"))]
    {
        let folder = new_folder();
        let servers = [None, Some(folder.path())].map(|it| Server::storing(it, sync_delay));
        compare(title, &servers, |_| ());
    }
    let folder = new_folder();
    let servers = [None, Some(folder.path())].map(|it| Server::storing(it, None));
    for server in &servers {
        (0..BACKED_UP_ROOMS).for_each(|_| _ = ULTIMATE.play_and_leave(server, ""));
    }
    compare("With 19,000 rooms, and a backup in each second", &servers, |server| {
        if ptr::eq(server, &servers[1]) {
            back_up(folder.path());
        }
    });
    let worst = (0..KILLS).map(|_| oldest_move_lost_in_a_kill()).max().unwrap();
    println!("\nThe oldest move lost in {KILLS} kills, at 1,000 moves a second: {worst:.0?}");
}

/// Times the moves on a server with no store and on one with, while a thread does `beside` once.
fn compare(title: &str, servers: &[Server; 2], beside: impl Fn(&Server) + Sync) {
    let pairs = alternate(ROUNDS, servers.each_ref(), |server| {
        thread::scope(|scope| {
            scope.spawn(|| {
                sleep(Duration::from_millis(100));
                beside(server);
            });
            move_times(server)
        })
    });
    heading(title, "no store", "store");
    row("a move, p50, µs", &pairs, |waits| quantile_us(waits, 0.5));
    row("a move, p99, µs", &pairs, |waits| quantile_us(waits, 0.99));
}

/// The sorted times of 1,000 moves, made in one second.
pub fn move_times(server: &Server) -> Vec<Duration> {
    let mut waits = Vec::from_iter(play(server, usize::MAX).1.iter().map(|it| it.wait));
    waits.sort();
    waits
}

fn back_up(folder: &Path) {
    let mut command = Command::new(PROGRAM);
    command.arg("backup").arg(folder.join("backup")).args(["--port", "0", "--data-dir"]);
    assert!(command.arg(folder).output().unwrap().status.success());
}

/// Beside the build, since the system's folder for temporary files may be in memory.
pub fn new_folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub fn bytes_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().map(|it| it.unwrap().metadata().unwrap().len() as usize).sum()
}

/// Each player says `lines` lines of 500 bytes, so two from each fill a room's chat.
fn restart(count: usize, lines: usize) {
    let folder = new_folder();
    let start = || Server::storing(Some(folder.path()), None);
    let (server, chat) = (start(), format!("say {}\n", "😀".repeat(125)).repeat(lines));
    let empty = server.resident_bytes();
    let keys = Vec::from_iter((0..count).map(|_| ULTIMATE.play_and_leave(&server, &chat)));
    let (on_disk, began) = (bytes_in(folder.path()) / count, Instant::now());
    server.stop();
    let stop = began.elapsed();

    let mut starts = [(); STARTS].map(|()| {
        let (began, server) = (Instant::now(), start());
        let seat = visit(&server, &format!("back {}", keys[count / 2])).next("snapshot");
        assert_eq!(seat["moves"], serde_json::json!(ULTIMATE.moves));
        (began.elapsed(), (server.resident_bytes() - empty) / count)
    });
    starts.sort();
    let (start, in_memory) = starts[STARTS / 2];
    println!(
        "  {count}, with {} bytes of chat: stop {} ms, start and `back` {} ms, \
         bytes a room {on_disk} on disk and {in_memory} in memory",
        1000 * lines,
        stop.as_millis(),
        start.as_millis()
    );
}

struct Played {
    sent: Instant,
    /// Until the opponent had the move.
    wait: Duration,
}

/// Opens invitations, and plays up to `count` moves in all, one in each room in turn. Returns the
/// players and X's key in each room, and the moves.
fn play(server: &Server, count: usize) -> (Vec<([Client; 2], String)>, Vec<Played>) {
    let mut rooms = Vec::from_iter((0..GAMES).map(|_| {
        let mut x = visit(server, "ultimate\nroom");
        let seat = x.next("snapshot");
        let mut o = visit(server, &format!("ultimate\nroom {}", seat["room"].as_str().unwrap()));
        o.next("snapshot");
        ([x, o], seat["key"].as_str().unwrap().to_owned())
    }));
    let (began, mut played) = (Instant::now(), Vec::new());
    for number in 0..count.min(GAMES * ULTIMATE.moves.len()) {
        let (ply, (players, _)) = (number / GAMES, &mut rooms[number % GAMES]);
        let moves = format!("{:?}", &ULTIMATE.moves[..=ply]).replace(' ', "");
        sleep((TIME_BETWEEN_MOVES * number as u32).saturating_sub(began.elapsed()));
        let sent = Instant::now();
        players[ply % 2].send(&ULTIMATE.moves[ply].to_string());
        players[1 - ply % 2].until(&moves);
        played.push(Played { sent, wait: sent.elapsed() });
        players[ply % 2].until(&moves);
    }
    (rooms, played)
}

fn oldest_move_lost_in_a_kill() -> Duration {
    let folder = new_folder();
    let server = Server::storing(Some(folder.path()), None);
    let (rooms, played) = play(&server, fastrand::usize(500..1000));
    let killed = Instant::now();
    drop(server);
    let server = Server::storing(Some(folder.path()), None);
    let first_lost = rooms.iter().enumerate().filter_map(|(room, (_, key))| {
        let seat = visit(&server, &format!("back {key}")).next("snapshot");
        played.get(room + GAMES * seat["moves"].as_array().unwrap().len())
    });
    first_lost.map(|it| killed - it.sent).max().unwrap_or_default()
}
