//! What a game costs over a WebSocket, beside the same JSON over TCP.

use socket2::{Socket, Type};

use super::{
    ROUNDS, alternate,
    client::Client,
    frames::{TEXT, frame, handshake},
    heading,
    load::{DRAW, connect, hold},
    process::{Helper, Server},
    row,
};

const GAMES_AT_ONCE: usize = 50;
const BATCHES_PER_ROUND: usize = 8;

#[derive(Clone, Copy)]
pub enum Wire {
    Tcp,
    WebSocket,
}

impl Wire {
    /// Makes the handshake, if there is one.
    pub fn open(self, socket: Socket) -> Client {
        let mut client = Client::new(socket.into());
        if let Wire::WebSocket = self {
            client.write(&handshake(""));
            client.until("101 Switching Protocols");
        }
        client
    }

    /// `text` is whole lines.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Wire::Tcp => text.into(),
            Wire::WebSocket => text.lines().flat_map(|line| frame(TEXT, line)).collect(),
        }
    }
}

pub fn compare(crowd: usize) {
    let servers = [Wire::Tcp, Wire::WebSocket].map(|wire| (wire, Server::json()));
    let pairs = alternate(ROUNDS, servers.each_ref(), |(wire, server)| {
        let play =
            || (0..BATCHES_PER_ROUND).for_each(|_| play_batch(*wire, server.port_for(*wire)));
        server.cpu_us_during(play).1 / (BATCHES_PER_ROUND * GAMES_AT_ONCE) as f64
    });
    heading("100 players, drawn games in JSON", "TCP", "WebSocket");
    row("CPU per game, µs", &pairs, |cpu| *cpu);

    let server = Server::json();
    // Leaves what is set up only once out of the figure.
    play_up_to(DRAW.len(), 1, Wire::WebSocket, server.web_port);
    let before = server.resident_bytes();
    let _crowd = Helper::holding("web-games", server.web_port, crowd);
    let each = (server.resident_bytes() - before) / crowd;
    println!("\nBytes per WebSocket in mid-game\n  at {crowd}: {each}");
}

/// Pairs `count` WebSockets, has each move once, and keeps them until standard input ends.
pub fn hold_games(web_port: u16, count: usize) {
    let _games = play_up_to(2, count / 2, Wire::WebSocket, web_port);
    hold();
}

fn play_batch(wire: Wire, port: u16) {
    let mut games = play_up_to(DRAW.len(), GAMES_AT_ONCE, wire, port);
    for player in games.iter_mut().flat_map(|game| &mut game.players) {
        player.write(&wire.encode("quit\n"));
    }
    for mut player in games.into_iter().flat_map(|game| game.players) {
        assert!(player.rest().contains(r#""type":"bye""#));
    }
}

/// All games make their first move, then their second, and so on.
fn play_up_to(plies: usize, count: usize, wire: Wire, port: u16) -> Vec<Game> {
    let mut games: Vec<_> = (0..count).map(|_| Game::start(wire, port)).collect();
    let mut board = *b"_________";
    for (ply, &position) in DRAW[..plies].iter().enumerate() {
        let line = wire.encode(&format!("{}\n", char::from(position)));
        games.iter_mut().for_each(|game| game.players[ply % 2].write(&line));
        board[usize::from(position - b'1')] = b"XO"[ply % 2];
        for player in games.iter_mut().flat_map(|game| &mut game.players) {
            player.until(board);
        }
    }
    games
}

struct Game {
    players: [Client; 2],
}

impl Game {
    fn start(wire: Wire, port: u16) -> Game {
        let join = |answer| {
            let mut player = wire.open(connect(port, Type::STREAM));
            player.write(&wire.encode("play\n"));
            player.until(answer);
            player
        };
        Game { players: [r#""type":"waiting""#, r#""you":"O""#].map(join) }
    }
}
