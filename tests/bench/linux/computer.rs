//! The computer in ultimate: how fast it searches, and how long it takes beside a crowd that asks.

use std::{
    net::Ipv4Addr,
    time::{Duration, Instant},
};

use super::{
    client::Client,
    heading,
    load::{hold, json_client, next_address, quantile_us},
    neighbours::HOGS,
    process::{Helper, Server},
    row,
};

const ROUNDS: usize = 15;
const CLASS: usize = 30;
const GAME: &str = "5998888443366449999222266773388772299111122882211551133339955776611442\
    2331177883377775588552444854455355";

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
    println!("\nMoves rated a second in ultimate, from the empty board: {:.0}", rates[ROUNDS / 2]);

    let (waits, analysis) = a_class_asks_for_reviews(&server);
    let [first, last, analysis] = [waits[0], waits[CLASS - 1], analysis].map(|it| it.as_secs_f64());
    println!("{CLASS} reviews at one address: the first in {first:.2} s, the last in {last:.2} s");
    println!("An analysis beside them: {analysis:.2} s");

    let alone = waits_for_a_move(&server, "hard", next_address());
    for (load, title, address) in [
        ("reviewers", "ask for advice", next_address()),
        ("reviewers", "do so at one's address", Ipv4Addr::LOCALHOST),
        ("askers", "also ask for hard moves", next_address()),
    ] {
        let _load = Helper::holding(load, server.menu_port, HOGS);
        let pairs = [[alone, waits_for_a_move(&server, "hard", address)]];
        heading(&format!("{HOGS} {title}"), "alone", "beside");
        row("a hard move, p50, ms", &pairs, |it| quantile_us(it, 0.5) / 1e3);
        row("a hard move, worst, ms", &pairs, |it| quantile_us(it, 1.0) / 1e3);
        let worst = quantile_us(&waits_for_a_move(&server, "7", address), 1.0) / 1e3;
        println!("  a move of level 7, worst: {worst:.1} ms");
    }
}

/// How long each pupil waits, in the order of asking, and how long one more waits for `analyze`.
fn a_class_asks_for_reviews(server: &Server) -> ([Duration; CLASS], Duration) {
    let address = next_address();
    let connect = || json_client(address, server.menu_port, "variant ultimate");
    let (mut class, mut classmate) = ([(); CLASS].map(|()| connect()), connect());
    let asked = Instant::now();
    class.iter_mut().for_each(|it| it.send(&format!("review from {GAME}")));
    classmate.send("analyze from 55");
    let waited = |client: &mut Client, kind| (client.next(kind), asked.elapsed()).1;
    let analysis = waited(&mut classmate, "analyze");
    (class.each_mut().map(|it| waited(it, "review")), analysis)
}

/// Each wait follows the last at once, which is the worst case for fair queueing.
fn waits_for_a_move(server: &Server, level: &str, address: Ipv4Addr) -> [Duration; ROUNDS] {
    let mut player = json_client(address, server.menu_port, "variant ultimate");
    let mut waits = [(); ROUNDS].map(|()| {
        let asked = Instant::now();
        player.send(&format!("bot {level} O"));
        player.line_with("\"type\":\"start\"");
        player.line_with("\"turn\":\"O\"");
        asked.elapsed()
    });
    waits.sort();
    waits
}

/// Until standard input ends, each connection asks for the next search as soon as it has an answer.
/// `reviewers` ask only for reviews and candidates.
pub fn run_askers(load: &str, menu_port: u16, count: usize) {
    let questions = [
        // A review is kept until another game is given.
        ("review from 1425\nreview from 55,53,37,75,51,15", "\"boards\":["),
        ("analyze from 55", "\"type\":\"analyze\""),
        ("bot hard O", "\"turn\":\"O\""),
        ("bot hard\nhint", "\"type\":\"hint\""),
    ];
    let questions = if load == "reviewers" { &questions[..2] } else { &questions };
    for &(question, answer) in questions.iter().cycle().take(count) {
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
