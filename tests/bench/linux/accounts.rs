//! What accounts cost: at a start, in memory, and for each command.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{
    ROUNDS, admin, alternate,
    client::Client,
    heading,
    load::quantile_us,
    process::Server,
    rooms::{ULTIMATE, visit},
    row,
    store::{bytes_in, new_folder},
};

const STARTS: usize = 5;
/// One account in this many is connected.
const ONLINE_SHARE: usize = 10;
/// Within the 200 lines that a connection may send at once.
const LINES_PER_CONNECTION: usize = 60;
const CHALLENGES: usize = 20;

/// A server whose accounts each have a rating in both variants, and 100 games of 40 moves.
struct Club {
    server: Server,
    keys: Vec<String>,
    _online: Vec<Client>,
    _folder: TempDir,
}

pub fn measure() {
    println!("\nAccounts with full histories");
    let clubs = [2_000, 20_000].map(Club::open);
    heading("From a command to its answer, µs", "2,000", "20,000");
    for (command, answer) in [
        ("login", "account"),
        ("games", "games"),
        ("who", "who"),
        ("standings", "standings"),
        ("standings 40", "standings"),
        ("history", "history"),
    ] {
        let pairs = alternate(ROUNDS, clubs.each_ref(), |club| club.time(command, answer));
        row(&format!("`{command}`, p50"), &pairs, |waits| quantile_us(waits, 0.5));
        row(&format!("`{command}`, p99"), &pairs, |waits| quantile_us(waits, 0.99));
    }
}

impl Club {
    fn open(count: usize) -> Club {
        let folder = new_folder();
        let start = || Server::storing(Some(folder.path()), None);
        let server = start();
        let empty = server.resident_bytes();
        let keys = Vec::from_iter((0..count).map(|number| {
            let mut client = visit(&server, &format!("register Member {number}"));
            let key = client.next("account")["key"].as_str().unwrap().to_owned();
            client.reset();
            key
        }));
        server.stop();
        fill_histories(&folder.path().join("rooms-0.sqlite"));

        let mut starts = [(); STARTS].map(|()| {
            let (began, server) = (Instant::now(), start());
            log_in(&server, &keys[count / 2]);
            (began.elapsed(), (server.resident_bytes() - empty) / count)
        });
        starts.sort();
        let ((start_time, in_memory), on_disk) =
            (starts[STARTS / 2], bytes_in(folder.path()) / count);
        println!(
            "  {count}: start and `login` {} ms, bytes an account {on_disk} on disk and \
             {in_memory} in memory",
            start_time.as_millis()
        );
        let server = start();
        for command in ["accounts", "results"] {
            println!("    `admin {command}` {:.0?}", admin::time_of(folder.path(), &[command]));
        }
        let mut online =
            Vec::from_iter(keys.iter().step_by(ONLINE_SHARE).map(|key| log_in(&server, key)));
        for challenger in &mut online[1..=CHALLENGES] {
            challenger.send("challenge Member 0");
            challenger.next("snapshot");
        }
        Club { server, keys, _online: online, _folder: folder }
    }

    /// The sorted times of `command`. The first account has games, and each history is another's.
    fn time(&self, command: &str, answer: &str) -> Vec<Duration> {
        let (mut client, own_key) = (log_in(&self.server, &self.keys[0]), &self.keys[0]);
        let line = if command == "login" { format!("login {own_key}") } else { command.to_owned() };
        let mut waits = Vec::from_iter((0..LINES_PER_CONNECTION).map(|_| {
            if command == "history" {
                client.send(&self.keys[fastrand::usize(..self.keys.len())]);
                client.next("account");
            }
            let began = Instant::now();
            client.send(&line);
            client.until(format!("{{\"type\":\"{answer}\""));
            let text = client.until("\r\n");
            let wait = began.elapsed();
            assert!(text.matches('{').count() >= CHALLENGES, "{text}");
            wait
        }));
        waits.sort();
        waits
    }
}

fn log_in(server: &Server, key: &str) -> Client {
    let mut client = visit(server, key);
    client.next("account");
    client
}

/// Playing two million games would take too long, so they are written into the file.
fn fill_histories(path: &Path) {
    let database = rusqlite::Connection::open(path).unwrap();
    let results = "UPDATE accounts SET account = json_set(account, '$.games', 100,
        '$.standard.won', 50, '$.standard.rating', 1000 + id % 1000,
        '$.ultimate.lost', 50, '$.ultimate.rating', 1000 + id % 997)";
    let games = r#"
        WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 99)
        INSERT INTO history
        SELECT id, n, 1800000000 + n, account ->> 'name', 'account:1234567890:Opponent', 'ultimate',
            ?, 0, '["X","resigned"]'
        FROM accounts CROSS JOIN numbers"#;
    database.execute(results, []).unwrap();
    database.execute(games, [ULTIMATE.moves]).unwrap();
}
