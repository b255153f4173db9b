//! What the `screen` style costs: bytes on the wire, memory, and CPU for running clocks.

use std::{io::Read, thread::sleep, time::Duration};

use socket2::Type;

use super::{
    client::Client,
    load::{connect, json_client, next_address},
    process::Server,
    rooms::ULTIMATE,
};

const GAMES: u64 = 100;
/// What telnet answers: DO ECHO, DO SUPPRESS-GO-AHEAD, WILL NAWS, and a window of 80 by 24.
const TELNET_ANSWER: &[u8] =
    b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0";
/// Longer than the server takes to answer, and than it waits before a full redraw.
const PAUSE: Duration = Duration::from_millis(200);

pub fn measure(crowd: usize) {
    let server = Server::real();
    let games = Vec::from_iter((0..GAMES).map(|seed| random_game(&server, seed)));
    println!("\nBytes to a screen of 80x24 for a move of ultimate, in {GAMES} random games");
    for (client, answer) in [("nc", &[][..]), ("telnet", TELNET_ANSWER)] {
        bytes_per_move(&games, client, answer);
    }
    running_clocks(crowd);
}

fn bytes_per_move(games: &[Vec<u64>], client: &str, answer: &[u8]) {
    let server = Server::real();
    let mut tables = Vec::from_iter((0..games.len()).map(|room| table(&server, room, answer)));
    sleep(PAUSE);
    tables.iter_mut().flatten().for_each(|it| _ = unread(it));
    let (mut moves, mut endings) = (Vec::new(), Vec::new());
    for ply in 0..81 {
        let mut running =
            Vec::from_iter(tables.iter_mut().zip(games).filter(|(_, game)| ply < game.len()));
        running.iter_mut().for_each(|(table, game)| table[ply % 2].send(&game[ply].to_string()));
        sleep(PAUSE);
        for (table, game) in running {
            let sizes = if ply + 1 == game.len() { &mut endings } else { &mut moves };
            sizes.extend(table.iter_mut().map(unread));
        }
    }
    for (what, sizes) in [("a move", moves), ("the last move, with the result", endings)] {
        let (mean, most) = (sizes.iter().sum::<usize>() / sizes.len(), sizes.iter().max().unwrap());
        println!("  {client}, {what}: {mean} on average, {most} at most");
    }
}

fn running_clocks(crowd: usize) {
    const SECONDS: u64 = 10;
    let server = Server::real();
    // Leaves what is set up only once out of the figure.
    let _first = table(&server, crowd, TELNET_ANSWER);
    let before = server.resident_bytes();
    let mut tables = Vec::from_iter((0..crowd / 2).map(|room| table(&server, room, TELNET_ANSWER)));
    for (ply, chosen) in ULTIMATE.moves.iter().enumerate() {
        // The clocks of real games are not in step, so the last moves are spread over a second.
        let is_last = ply + 1 == ULTIMATE.moves.len();
        for table in &mut tables {
            table[ply % 2].send(&chosen.to_string());
            if is_last {
                sleep(Duration::from_secs(2) / crowd as u32);
            }
        }
        sleep(PAUSE);
        tables.iter_mut().flatten().for_each(|it| _ = unread(it));
    }
    println!("\n{crowd} screens with running clocks, 40 moves into ultimate");
    println!("  bytes of memory for each: {}", (server.resident_bytes() - before) / crowd);
    tables.iter_mut().flatten().for_each(|it| _ = unread(it));
    let ((), cpu) = server.cpu_us_during(|| sleep(Duration::from_secs(SECONDS)));
    let sent: usize = tables.iter_mut().flatten().map(unread).sum();
    println!("  bytes sent for each tick: {:.1}", sent as f64 / (crowd as u64 * SECONDS) as f64);
    println!("  share of one core: {:.3}", cpu / 1e6 / SECONDS as f64);
    let chat = format!("say {}\n", "😀".repeat(200)).repeat(2);
    for line in [&chat, "help all"] {
        tables.iter_mut().flatten().for_each(|it| it.send(line));
        sleep(10 * PAUSE);
    }
    let bytes = (server.resident_bytes() - before) / crowd;
    println!("  bytes of memory for each, full of chat and with a long answer open: {bytes}");
}

/// X and O of a game of ultimate in a room, each with a screen.
fn table(server: &Server, room: usize, answer: &[u8]) -> [Client; 2] {
    ["Waiting", "Game"].map(|arrived| {
        let mut client = Client::new(connect(server.menu_port, Type::STREAM).into());
        client.send("screen");
        client.write(answer);
        client.send(&format!("ultimate\nroom {room}"));
        client.until(arrived);
        client
    })
}

/// How many bytes have come since the last call.
fn unread(client: &mut Client) -> usize {
    let mut bytes = Vec::new();
    client.stream.set_nonblocking(true).unwrap();
    client.stream.read_to_end(&mut bytes).expect_err("the server closed a connection");
    client.stream.set_nonblocking(false).unwrap();
    bytes.len()
}

fn random_game(server: &Server, seed: u64) -> Vec<u64> {
    let command = format!("ultimate\nroom {seed}");
    let join = |arrived| {
        let mut client = json_client(next_address(), server.menu_port, &command);
        client.next(arrived);
        client
    };
    let (mut players, mut rng) = ([join("waiting"), join("start")], fastrand::Rng::with_seed(seed));
    let mut moves = Vec::new();
    loop {
        let player = &mut players[moves.len() % 2];
        let mut snapshots = std::iter::repeat_with(|| player.next("snapshot"));
        let now = snapshots
            .find(|it| {
                it["phase"] != "waiting" && it["moves"].as_array().unwrap().len() == moves.len()
            })
            .unwrap();
        let Some(chosen) = rng.choice(now["legal"].as_array().unwrap()) else { return moves };
        player.send(&chosen.to_string());
        moves.push(chosen.as_u64().unwrap());
    }
}
