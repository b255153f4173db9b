//! The floor: the least that an epoll server can do to carry a classic game.
//!
//! It has no clock, no line buffering, no errors, no limits and no log. A drawn game costs it
//! 2 accepts, 2 registrations, 9 reads, 21 writes and 2 closes, besides waiting.

use std::io::{Read, Write};

use mio::{
    Events, Interest, Poll, Token,
    net::{TcpListener, TcpStream},
};
use socket2::SockRef;
use tictactoe::game::{Cell, Game, Mark, Outcome};

const LISTENER: Token = Token(usize::MAX);

struct Seat {
    stream: TcpStream,
    opponent: Option<usize>,
    game: Game,
}

/// A whole screen, of which only the nine cells change.
struct Screen {
    bytes: Vec<u8>,
    cells: Vec<usize>,
}

impl Screen {
    fn new(text: &str) -> Screen {
        let bytes = text.replace('\n', "\r\n").into_bytes();
        Screen { cells: (0..bytes.len()).filter(|&at| bytes[at] == b'#').collect(), bytes }
    }

    fn send(&mut self, game: &Game, mut stream: &TcpStream) {
        for (&at, cell) in self.cells.iter().zip(Cell::ALL) {
            self.bytes[at] =
                game.board().get(cell).map_or(b'0' + cell.position(), |mark| b"XO"[mark as usize]);
        }
        // A short write shows up in the load generator as a game that does not finish.
        let _ = stream.write(&self.bytes);
    }
}

struct Screens {
    banner: Screen,
    banner_and_board: Screen,
    /// By the side to move: its screen, and the other's.
    turn: [[Screen; 2]; 2],
    /// X wins, O wins, a draw.
    ending: [Screen; 3],
}

impl Screens {
    fn new() -> Screens {
        let (stars, dashes) = ("*".repeat(50), "-".repeat(50));
        let banner = format!("{stars}\n{dashes}\nWELCOME TO MY TIC-TAC-TOE\n{dashes}\n{stars}\n");
        let rows = "| # | # | # |\n|---|---|---|\n".repeat(3);
        let board = format!("Tic-Tac-Toe board:\n|---|---|---|\n{rows}");
        let (waves, rows) = (format!("{}\n", "~".repeat(28)).repeat(3), "# | # | # |\n".repeat(3));
        let last = format!("FINAL Tic-Tac-Toe board:\n---|---|---|\n{rows}---|---|---|\n");
        Screens {
            banner: Screen::new(&banner),
            banner_and_board: Screen::new(&format!("{banner}{board}")),
            turn: ["X", "O"].map(|mark| {
                let turn = format!("{board}PLAYER {mark}, Its your turn!\n{}", super::load::PROMPT);
                [Screen::new(&turn), Screen::new(&board)]
            }),
            ending: [":) Winner is PLAYER X", ":) Winner is PLAYER O", ":( BORING DRAW"]
                .map(|result| Screen::new(&format!("{waves}{last}{result}\n{waves}"))),
        }
    }
}

struct Floor {
    /// Indexed by descriptor.
    seats: Vec<Option<Seat>>,
    waiting: Option<usize>,
    screens: Screens,
}

pub fn run() {
    let mut listener = TcpListener::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    SockRef::from(&listener).set_tcp_nodelay(true).unwrap();
    SockRef::from(&listener).listen(4096).unwrap();
    let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(256));
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE).unwrap();
    println!("listening on {}\nTo play", listener.local_addr().unwrap());
    // Ends with the benchmark, however that ends.
    std::thread::spawn(|| std::process::exit(std::io::stdin().lines().count() as i32));

    let mut floor = Floor { seats: Vec::new(), waiting: None, screens: Screens::new() };
    loop {
        let _ = poll.poll(&mut events, None);
        for event in &events {
            match event.token() {
                LISTENER => {
                    while let Ok((mut stream, _)) = listener.accept() {
                        let id = std::os::fd::AsRawFd::as_raw_fd(&stream) as usize;
                        poll.registry()
                            .register(&mut stream, Token(id), Interest::READABLE)
                            .unwrap();
                        floor.arrive(id, stream);
                    }
                }
                Token(id) if event.is_read_closed() => floor.seats[id] = None,
                Token(id) => floor.take_move(id).expect("the load generator plays by the rules"),
            }
        }
    }
}

impl Floor {
    fn arrive(&mut self, id: usize, stream: TcpStream) {
        let (game, opponent) = (Game::new(), self.waiting.take());
        match opponent.and_then(|x| self.seats[x].as_mut()) {
            Some(x) => {
                x.opponent = Some(id);
                self.screens.banner_and_board.send(&game, &stream);
                self.screens.turn[0][0].send(&game, &x.stream);
            }
            None => {
                self.waiting = Some(id);
                self.screens.banner.send(&game, &stream);
            }
        }
        self.seats.resize_with(self.seats.len().max(id + 1), || None);
        self.seats[id] = Some(Seat { stream, opponent, game });
    }

    fn take_move(&mut self, id: usize) -> Option<()> {
        let opponent = self.seats[id].as_ref()?.opponent?;
        let [Some(mover), Some(other)] = self.seats.get_disjoint_mut([id, opponent]).ok()? else {
            return None;
        };
        let mut line = [0; 64];
        mover.stream.read(&mut line).ok().filter(|&count| count > 0)?;
        mover.game.play(Cell::from_position(line[0] - b'0')?).ok()?;
        let game = mover.game;
        other.game = game;
        let ending = match game.outcome() {
            Some(Outcome::Win(mark)) => &mut self.screens.ending[mark as usize],
            Some(Outcome::Draw) => &mut self.screens.ending[2],
            None => {
                let [on_turn, off_turn] =
                    &mut self.screens.turn[usize::from(game.turn() == Some(Mark::O))];
                off_turn.send(&game, &mover.stream);
                on_turn.send(&game, &other.stream);
                return Some(());
            }
        };
        ending.send(&game, &mover.stream);
        ending.send(&game, &other.stream);
        Some(())
    }
}
