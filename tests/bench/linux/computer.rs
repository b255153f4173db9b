//! The computer in ultimate: how fast it searches, and how long it takes beside a crowd that asks.

use std::{
    net::Ipv4Addr,
    time::{Duration, Instant},
};

use super::{
    heading,
    load::{hold, json_client, next_address, quantile_us},
    neighbours::HOGS,
    process::{Helper, Server},
    row,
};

const ROUNDS: usize = 15;

pub fn measure() {
    let server = Server::with_limits();
    let mut player = json_client(next_address(), server.menu_port, "variant ultimate\nbot");
    let mut rates = [(); ROUNDS].map(|()| {
        let (hint, cpu_us) = server.cpu_us_during(|| {
            player.send("hint");
            player.next("hint")
        });
        hint["playouts"].as_f64().unwrap() * 1e6 / cpu_us
    });
    rates.sort_by(f64::total_cmp);
    println!("\nPlayouts a second in ultimate, from the empty board: {:.0}", rates[ROUNDS / 2]);

    let alone = waits_for_a_move(&server);
    let _load = Helper::holding("askers", server.menu_port, HOGS);
    let pairs = [[alone, waits_for_a_move(&server)]];
    heading(&format!("{HOGS} ask for searches"), "alone", "beside");
    row("a stranger's hard move, p50, ms", &pairs, |it| quantile_us(it, 0.5) / 1e3);
    row("a stranger's hard move, worst, ms", &pairs, |it| quantile_us(it, 1.0) / 1e3);
}

fn waits_for_a_move(server: &Server) -> [Duration; ROUNDS] {
    let mut waits = [(); ROUNDS].map(|()| {
        let mut player = json_client(next_address(), server.menu_port, "variant ultimate");
        let asked = Instant::now();
        player.send("bot hard O");
        player.line_with("\"turn\":\"O\"");
        asked.elapsed()
    });
    waits.sort();
    waits
}

/// Until standard input ends, each connection asks for the next search as soon as it has an answer.
pub fn run_askers(menu_port: u16, count: usize) {
    let questions = [
        ("bot hard O", "\"turn\":\"O\""),
        ("bot hard\nhint", "\"type\":\"hint\""),
        ("bot easy\n55\n1\n2\n3\n4\n5\n6\nresign\nreview", "\"type\":\"review\""),
    ];
    for (question, answer) in questions.into_iter().cycle().take(count) {
        let mut client = json_client(Ipv4Addr::LOCALHOST, menu_port, "variant ultimate");
        std::thread::spawn(move || {
            loop {
                client.send(question);
                client.line_with(answer);
            }
        });
    }
    hold();
}
