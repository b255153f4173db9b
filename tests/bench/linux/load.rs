//! The load generator. Each player knows only what it reads, follows one drawn game in the classic
//! style, and panics at any board or result that is not the expected one.

use std::{
    io::{ErrorKind, Read, Write},
    net::{Ipv4Addr, SocketAddr},
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use mio::{Events, Interest, Poll, Token, net::TcpStream};
use nix::sys::socket::{setsockopt, sockopt::IpBindAddressNoPort};
use socket2::{Domain, Socket, Type};

use super::client::{Client, PATIENCE};

pub const PROMPT: &str = "Choose one of the remaining positions? ";
pub const DRAW: &[u8; 9] = b"571982643";

#[derive(Clone, Copy)]
pub struct Plan {
    /// How many are connected at once.
    pub players: usize,
    /// No game starts after this many, or after this much time.
    pub games: usize,
    pub time: Duration,
    /// How many may be connecting and not yet greeted.
    pub arriving: usize,
}

#[derive(Default)]
pub struct Round {
    pub games: usize,
    pub elapsed: Duration,
    /// From sending a move to seeing it on the board.
    latencies: Vec<Duration>,
    /// From sending a move to the same player's next prompt.
    turns: Vec<Duration>,
}

impl Round {
    pub fn games_per_second(&self) -> f64 {
        self.games as f64 / self.elapsed.as_secs_f64()
    }

    pub fn latency_us(&self, quantile: f64) -> f64 {
        quantile_us(&self.latencies, quantile)
    }

    pub fn turn_us(&self) -> f64 {
        self.turns.iter().sum::<Duration>().as_secs_f64() * 1e6 / self.turns.len() as f64
    }
}

pub fn quantile_us(sorted: &[Duration], quantile: f64) -> f64 {
    sorted[(quantile * (sorted.len() - 1) as f64) as usize].as_secs_f64() * 1e6
}

pub fn play(port: u16, plan: Plan) -> Round {
    drive(port, plan, DRAW.len()).0
}

/// Pairs `count` players, has each move once, and keeps them until standard input ends.
pub fn hold_games(port: u16, count: usize) {
    let plan = Plan { players: count, games: count / 2, time: PATIENCE, arriving: 64 };
    let (round, _players) = drive(port, plan, 2);
    assert_eq!(round.games, count / 2);
    hold();
}

/// Keeps `count` players waiting, each in a room of their own, until standard input ends.
pub fn hold_rooms(menu_port: u16, count: usize) {
    let join = |room| {
        let mut client = Client::new(connect(menu_port, Type::STREAM).into());
        client.send(&format!("room {room}"));
        client.line_with("room is new");
        client
    };
    let _players: Vec<_> = (0..count).map(join).collect();
    hold();
}

pub fn hold() {
    println!("ready");
    std::io::stdin().lines().for_each(drop);
}

/// Spreads over 250 loopback addresses, since one would run out of ports.
pub fn next_address() -> Ipv4Addr {
    static OPENED: AtomicU32 = AtomicU32::new(0);
    Ipv4Addr::new(127, 0, 0, 2 + (OPENED.fetch_add(1, Ordering::Relaxed) % 250) as u8)
}

/// Connects to the menu port from an address, and sends `command` in the `json` style.
pub fn json_client(from: Ipv4Addr, menu_port: u16, command: &str) -> Client {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    let mut client = Client::new(connect_from(from, menu_port, socket).into());
    client.send(&format!("style json\n{command}"));
    client
}

pub fn connect(port: u16, kind: Type) -> Socket {
    connect_from(next_address(), port, Socket::new(Domain::IPV4, kind, None).unwrap())
}

pub fn connect_from(from: Ipv4Addr, port: u16, socket: Socket) -> Socket {
    setsockopt(&socket, IpBindAddressNoPort, &true).unwrap();
    socket.bind(&SocketAddr::from((from, 0)).into()).unwrap();
    match socket.connect(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into()) {
        Err(error) if error.raw_os_error() == Some(nix::libc::EINPROGRESS) => {}
        result => result.unwrap(),
    }
    socket
}

/// Plays games up to `last_move`. Those that stop short of the end stay connected.
fn drive(port: u16, plan: Plan, last_move: usize) -> (Round, Vec<Option<Player>>) {
    let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(256));
    let (mut round, mut players, began) = (Round::default(), Vec::new(), Instant::now());
    let (mut greeted, mut done, mut total) = (0, 0, plan.games.saturating_mul(2));
    while done < total {
        while players.len() < total.min(done + plan.players).min(greeted + plan.arriving) {
            let mut stream = TcpStream::from_std(connect(port, Type::STREAM.nonblocking()).into());
            poll.registry()
                .register(&mut stream, Token(players.len()), Interest::READABLE)
                .unwrap();
            players.push(Some(Player::new(stream, last_move)));
        }
        poll.poll(&mut events, Some(PATIENCE)).unwrap();
        assert!(!events.is_empty(), "{} players did not finish", players.len() - done);
        for event in &events {
            assert!(!event.is_read_closed(), "the server closed a connection");
            let slot = &mut players[event.token().0];
            let player = slot.as_mut().unwrap();
            greeted += usize::from(!std::mem::replace(&mut player.is_greeted, true));
            if player.read(&mut round) {
                done += 1;
                slot.take_if(|_| last_move == DRAW.len());
            }
        }
        if began.elapsed() >= plan.time {
            total = total.min(players.len().next_multiple_of(2));
        }
    }
    (round.games, round.elapsed) = (done / 2, began.elapsed());
    round.latencies.sort();
    (round, players)
}

struct Player {
    stream: TcpStream,
    last_move: usize,
    is_greeted: bool,
    unfinished_line: Vec<u8>,
    cells: Vec<u8>,
    /// On the latest whole board.
    marks: usize,
    moved_at: Option<Instant>,
    awaits_board: bool,
}

impl Player {
    fn new(stream: TcpStream, last_move: usize) -> Player {
        Player {
            stream,
            last_move,
            is_greeted: false,
            unfinished_line: Vec::new(),
            cells: Vec::new(),
            marks: 0,
            moved_at: None,
            awaits_board: false,
        }
    }

    /// Returns whether this player has seen all that it came for.
    fn read(&mut self, round: &mut Round) -> bool {
        let mut buffer = [0; 4096];
        let count = match self.stream.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
            result => result.unwrap(),
        };
        assert!((1..buffer.len()).contains(&count), "one read did not take it all");
        let mut text = std::mem::take(&mut self.unfinished_line);
        text.extend(&buffer[..count]);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if line == PROMPT.as_bytes() {
                self.make_move(round);
            } else if !line.ends_with(b"\n") {
                self.unfinished_line = line.to_vec();
            } else if line.starts_with(b":") {
                assert_eq!((line, self.marks), (&b":( BORING DRAW\r\n"[..], 9));
                return true;
            } else if let [a, b' ', b'|', _, b, _, _, _, c, ..] =
                line.strip_prefix(b"| ").unwrap_or(line)
            {
                self.cells.extend([a, b, c]);
                self.check_board(round);
            }
        }
        self.marks == self.last_move && self.last_move < DRAW.len()
    }

    fn check_board(&mut self, round: &mut Round) {
        if self.cells.len() < 9 {
            return;
        }
        self.marks = self.cells.iter().filter(|cell| cell.is_ascii_uppercase()).count();
        let mut expected = *b"123456789";
        for (ply, position) in DRAW[..self.marks].iter().enumerate() {
            expected[usize::from(position - b'1')] = b"XO"[ply % 2];
        }
        assert_eq!(self.cells, expected);
        self.cells.clear();
        if std::mem::take(&mut self.awaits_board) {
            round.latencies.extend(self.moved_at.map(|at| at.elapsed()));
        }
    }

    fn make_move(&mut self, round: &mut Round) {
        if self.marks < self.last_move {
            round.turns.extend(self.moved_at.replace(Instant::now()).map(|at| at.elapsed()));
            self.awaits_board = true;
            self.stream.write_all(&[DRAW[self.marks], b'\n']).unwrap();
        }
    }
}
