//! The levels of ultimate, each against the one below it.

use super::{
    client::Client,
    load::{json_client, next_address},
    process::Server,
};

pub fn measure() {
    let server = Server::real();
    println!("\nLevel  Games   Won  Drawn  Lost  Score against the level below");
    for level in 2..=8 {
        // A game at the top takes three seconds.
        let games = match level {
            ..=7 => 1000,
            _ => 60,
        };
        let (mut won, mut lost) = (0, 0);
        for number in 0..games {
            let (levels, side) = [([level, level - 1], "X"), ([level - 1, level], "O")][number % 2];
            match winner(&server, levels) {
                Some(mark) if mark == side => won += 1,
                Some(_) => lost += 1,
                None => {}
            }
        }
        let drawn = games - won - lost;
        let score = (won as f64 + drawn as f64 / 2.0) / games as f64;
        println!("{level:>5}{games:>7}{won:>6}{drawn:>7}{lost:>6}{score:>7.2}");
    }
}

/// Has the levels `x` and `o` play each other, by passing each one's moves on to the other.
fn winner(server: &Server, [x, o]: [u8; 2]) -> Option<String> {
    let mut clients = [format!("bot ultimate {x} O"), format!("bot ultimate {o} X")]
        .map(|command| json_client(next_address(), server.menu_port, &command));
    for ply in 0.. {
        let news = after_move(&mut clients[ply % 2], ply);
        if news["type"] == "end" {
            return news["winner"].as_str().map(str::to_owned);
        }
        clients[1 - ply % 2].send(&news["moves"][ply].to_string());
    }
    unreachable!("a game has 81 moves at most")
}

/// The first `state` or `end` that has the move with the index `ply`.
fn after_move(client: &mut Client, ply: usize) -> serde_json::Value {
    loop {
        let news: serde_json::Value = serde_json::from_str(&client.line_with("\"moves\"")).unwrap();
        if news["moves"].get(ply).is_some() {
            return news;
        }
    }
}
