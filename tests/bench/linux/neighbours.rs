//! What one game and one newcomer notice of the loads that others can bring.

use std::{
    io::{ErrorKind, Read, Write},
    net::{Ipv4Addr, TcpStream},
    time::{Duration, Instant},
};

use mio::{Events, Interest, Poll, Token};
use socket2::{Domain, Socket, Type};

use super::{
    client::Client,
    frames::{FRAGMENTS, PING, frame, handshake},
    heading,
    load::{connect_from, hold, json_client, next_address, quantile_us},
    process::{Helper, Server},
    row,
    websocket::Wire::{Tcp, WebSocket},
};

const ROUNDS: usize = 5;
const TIME_PER_ROUND: Duration = Duration::from_secs(1);
const TIME_BETWEEN_NEWCOMERS: Duration = Duration::from_millis(20);
/// As many as one address may have, with a few to spare for those that are being closed.
pub const HOGS: usize = 60;
/// As X and then as O. Enough of the moves are valid to earn the other lines.
const TWO_LOST_GAMES: &str = "1\n2\n4\nrematch\n5\n1\nresign\nrematch\n";
/// The most expensive request, since the page's HTML is compressed each time.
const RELOAD: &str = "GET / HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n";

/// Each round measures a new server alone, and then beside the load.
pub fn compare(spectators: usize) {
    for (load, wire, count, title) in [
        ("erasers", Tcp, HOGS, "send 64,000-byte lines"),
        ("pipers", Tcp, HOGS, "pipe moves and rematches"),
        ("askers", Tcp, HOGS, "ask for searches"),
        ("spectators", Tcp, spectators, "watch the game"),
        ("web-pipers", WebSocket, HOGS, "WebSockets pipe games"),
        ("pingers", WebSocket, HOGS, "WebSockets send pings"),
        ("fragmenters", WebSocket, HOGS, "WebSockets send fragments"),
        ("reloaders", WebSocket, HOGS, "fetch the page"),
    ] {
        let pairs = [(); ROUNDS].map(|()| {
            let server = Server::with_limits();
            let mut players = ["This room is new", "If you are cut off"].map(|answer| {
                let mut player = json_client(next_address(), server.menu_port, "room honest");
                player.line_with(answer);
                player
            });
            players[0].line_with("\"turn\":\"X\",\"you\":\"X\"");
            let alone = measure(&server, &mut players);
            let _load = Helper::holding(load, server.port_for(wire), count);
            [alone, measure(&server, &mut players)]
        });
        heading(&format!("{count} {title}"), "alone", "beside");
        row("a move, p50, µs", &pairs, |it| quantile_us(&it.moves, 0.5));
        row("a move, p99, µs", &pairs, |it| quantile_us(&it.moves, 0.99));
        row("a newcomer's command, p50, µs", &pairs, |it| quantile_us(&it.commands, 0.5));
        row("a newcomer's command, worst, µs", &pairs, |it| quantile_us(&it.commands, 1.0));
    }
}

#[derive(Default)]
struct Waits {
    /// From sending a move until the opponent has it.
    moves: Vec<Duration>,
    /// From connecting until `games` is answered.
    commands: Vec<Duration>,
}

/// Plays rematches at full speed, with a newcomer between two of them now and then.
fn measure(server: &Server, players: &mut [Client; 2]) -> Waits {
    let (mut waits, began) = (Waits::default(), Instant::now());
    while began.elapsed() < TIME_PER_ROUND {
        let answers = ["X________", "X__O_____", "XX_O_____", "XX_OO____", "XXXOO____"];
        for (ply, (position, board)) in "14253".chars().zip(answers).enumerate() {
            let sent = Instant::now();
            players[ply % 2].send(&position.to_string());
            players[1 - ply % 2].line_with(board);
            waits.moves.push(sent.elapsed());
        }
        players.iter_mut().for_each(|player| player.send("rematch"));
        players.swap(0, 1);
        players[0].line_with("\"board\":\"_________\"");
        if began.elapsed() >= TIME_BETWEEN_NEWCOMERS * waits.commands.len() as u32 {
            let arrived = Instant::now();
            json_client(next_address(), server.menu_port, "games").line_with("No public game");
            waits.commands.push(arrived.elapsed());
        }
    }
    waits.moves.sort();
    waits.commands.sort();
    waits
}

/// Runs one load until standard input ends. Its connections read all that they are sent, write as
/// fast as the server takes it, and come back when they are closed.
pub fn run_load(load: &str, port: u16, count: usize) {
    let websocket = |first: Vec<u8>| [handshake(""), first].concat();
    let games = TWO_LOST_GAMES.repeat(1000);
    let (opening, refrain): (Vec<u8>, Vec<u8>) = match load {
        "erasers" => ("bot\n".into(), ("a\x08".repeat(32_000) + "\n").into()),
        "pipers" => ("bot hard\n".into(), games.into()),
        "spectators" => ("room honest\n".into(), vec![]),
        "web-pipers" => (websocket(WebSocket.encode("bot hard\n")), WebSocket.encode(&games)),
        "pingers" => (websocket(vec![]), frame(PING, "").repeat(10_000)),
        "fragmenters" => {
            (websocket(frame(FRAGMENTS[0], "")), frame(FRAGMENTS[1], "").repeat(10_000))
        }
        "reloaders" => (RELOAD.into(), vec![]),
        _ => panic!("no load is called {load}"),
    };
    let are_spectators = load == "spectators";
    let address = || if are_spectators { next_address() } else { Ipv4Addr::LOCALHOST };
    let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(256));
    let registry = poll.registry().try_clone().unwrap();
    let open = |id| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        // Filling megabytes of buffer on each new connection would take a core from the players.
        socket.set_send_buffer_size(32 * 1024).unwrap();
        let mut stream = TcpStream::from(connect_from(address(), port, socket));
        // The server may have refused it already, and then it is opened again.
        let _ = stream.write_all(&opening);
        if are_spectators {
            Client::new(stream.try_clone().unwrap()).line_with("watching");
        }
        stream.set_nonblocking(true).unwrap();
        let mut stream = mio::net::TcpStream::from_std(stream);
        registry.register(&mut stream, Token(id), Interest::READABLE | Interest::WRITABLE).unwrap();
        (stream, 0)
    };
    let mut connections: Vec<_> = (0..count).map(open).collect();
    std::thread::spawn(|| {
        hold();
        std::process::exit(0);
    });
    let mut buffer = vec![0; 256 * 1024];
    loop {
        poll.poll(&mut events, None).unwrap();
        for Token(id) in events.iter().map(|event| event.token()) {
            let (stream, sent) = &mut connections[id];
            let end = loop {
                match stream.read(&mut buffer) {
                    Ok(1..) => {}
                    end => break end,
                }
            };
            if !end.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                connections[id] = open(id);
                continue;
            }
            while !refrain.is_empty()
                && let Ok(count) = stream.write(&refrain[*sent..])
            {
                *sent = (*sent + count) % refrain.len();
            }
        }
    }
}
