//! What the host's commands cost: their own time, that of a move beside them, and that of a ban.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::{
    ROUNDS, alternate, heading,
    load::quantile_us,
    process::{Helper, PROGRAM, Server},
    rooms::visit,
    row,
    store::{move_times, new_folder},
};

const BANS: u32 = 1000;
const ARRIVALS: usize = 500;

pub fn measure(connections: usize) {
    for crowd in ["games", "waiters"] {
        who(crowd, connections);
    }
    bans();
}

/// From the start of the process to its end.
pub fn time_of(folder: &Path, words: &[&str]) -> Duration {
    let mut command = Command::new(PROGRAM);
    command.args(["admin", "--port", "0", "--data-dir"]).arg(folder).args(words);
    let began = Instant::now();
    assert!(command.stdout(Stdio::null()).status().unwrap().success());
    began.elapsed()
}

fn who(crowd: &str, connections: usize) {
    let folder = new_folder();
    let (folder, server) = (folder.path(), Server::storing(Some(folder.path()), None));
    let port = if crowd == "games" { server.port } else { server.menu_port };
    let _crowd = Helper::holding(crowd, port, connections);
    println!("\n{connections} connections, as {crowd}");
    for words in [&["who"][..], &["who", "--json"], &["announce", "Hello"]] {
        let mut times = [(); ROUNDS].map(|()| time_of(folder, words));
        times.sort();
        println!("  {words:?}: median {:.0?}, worst {:.0?}", times[ROUNDS / 2], times[ROUNDS - 1]);
    }
    let pairs = alternate(ROUNDS / 2, [&false, &true], |&is_asking| {
        let is_asking = AtomicBool::new(is_asking);
        thread::scope(|scope| {
            scope.spawn(|| {
                while is_asking.load(Relaxed) {
                    time_of(folder, &["who"]);
                }
            });
            (move_times(&server), is_asking.store(false, Relaxed)).0
        })
    });
    heading("One `who` after another", "alone", "beside");
    row("a move, p50, µs", &pairs, |waits| quantile_us(waits, 0.5));
    row("a move, p99, µs", &pairs, |waits| quantile_us(waits, 0.99));
}

fn bans() {
    let folders = [(); 2].map(|()| new_folder());
    let servers = folders.each_ref().map(|it| Server::storing(Some(it.path()), None));
    for number in 0..BANS {
        let (first, second) = (number / 250, number % 250);
        let target = match number % 4 {
            0 => format!("198.18.{first}.{second}"),
            1 => format!("10.{first}.{second}.0/{}", 24 + number % 7),
            2 => format!("2001:db8:{number:x}::1"),
            _ => format!("2001:db8:{number:x}::/{}", 48 + number % 13),
        };
        time_of(folders[1].path(), &["ban", &target]);
    }
    let pairs = alternate(ROUNDS, servers.each_ref(), |server| {
        server.cpu_us_during(|| {
            let mut waits = [(); ARRIVALS].map(|()| {
                let (began, mut client) = (Instant::now(), visit(server, "ping"));
                client.next("pong");
                (began.elapsed(), client.reset()).0
            });
            waits.sort();
            waits
        })
    });
    heading("Bans of 22 different sizes", "0", &BANS.to_string());
    row("CPU per arrival, µs", &pairs, |(_, cpu)| cpu / ARRIVALS as f64);
    row("arrival to answer, p50, µs", &pairs, |(waits, _)| quantile_us(waits, 0.5));
}
