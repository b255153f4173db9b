//! Starting the server, and getting clients into the states that many tests need.

use std::{
    io::{BufRead, BufReader, Read},
    net::SocketAddr,
    path::PathBuf,
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

#[cfg(unix)]
use nix::{
    sys::{
        signal::{Signal, kill},
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    unistd::Pid,
};
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;

pub use crate::client::{Client, PATIENCE};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tictactoe");
pub const PROMPT: &str = "Choose one of the remaining positions? ";
pub const X_WINS: &str = ":) Winner is PLAYER X";
pub const O_WINS: &str = ":) Winner is PLAYER O";

thread_local! {
    /// Each test has a thread of its own.
    static HOME: TempDir = TempDir::new().unwrap();
}

/// A home folder that is this test's alone, and ends with it.
pub fn home() -> PathBuf {
    HOME.with(|folder| folder.path().to_owned())
}

/// A command that keeps the default store in [`home`].
pub fn at_home(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("STATE_DIRECTORY", home());
    command
}

pub struct Server {
    pub child: Child,
    /// What follows the directions.
    pub stdout: BufReader<ChildStdout>,
    /// In the order printed: the game's, then the menu's.
    pub addresses: Vec<SocketAddr>,
    metrics: Option<SocketAddr>,
    pub web: Vec<SocketAddr>,
    pub store: Option<PathBuf>,
}

impl Server {
    /// A server on a free port, with metrics and no log.
    pub fn start(flags: &str) -> Server {
        Server::spawn(Server::command("", flags).stderr(Stdio::null()))
    }

    /// `limits` are arguments for the shell's `ulimit`.
    pub fn command(limits: &str, flags: &str) -> Command {
        let mut command = at_home(PROGRAM);
        if !limits.is_empty() {
            command = at_home("sh");
            command.args(["-ec", &format!("ulimit {limits}; exec \"$0\" \"$@\""), PROGRAM]);
        }
        command.args(["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]);
        command.args(flags.split_whitespace()).env_remove("RUST_LOG");
        command
    }

    /// Returns once the server is ready.
    pub fn spawn(command: &mut Command) -> Server {
        Server::new(command).ready()
    }

    pub fn new(command: &mut Command) -> Server {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Server { child, stdout, addresses: Vec::new(), metrics: None, web: Vec::new(), store: None }
    }

    pub fn ready(mut self) -> Server {
        for line in self.stdout.by_ref().lines().map(Result::unwrap) {
            if let Some(address) = line.strip_prefix("listening on ") {
                self.addresses.push(address.parse().unwrap());
            } else if let Some(url) = line.strip_prefix("metrics on http://") {
                self.metrics = url.trim_end_matches("/metrics").parse().ok();
            } else if let Some(url) = line.strip_prefix("web on http://") {
                self.web.push(url.strip_suffix('/').unwrap().parse().unwrap());
            } else if let Some(path) = line.strip_prefix("Rooms are saved in ") {
                self.store = Some(path.into());
            } else if line.starts_with("To play") {
                return self;
            }
        }
        panic!("the server did not start");
    }

    pub fn port(&self) -> u16 {
        self.addresses[0].port()
    }

    pub fn connect(&self) -> Client {
        Client::connect(self.addresses[0])
    }

    /// A client that has been told that it is first in the queue.
    pub fn waiting(&self) -> Client {
        let mut client = self.connect();
        client.until("Waiting for an opponent");
        client
    }

    /// X and O after `moves`, in the classic style.
    pub fn game(&self, moves: &str) -> (Client, Client) {
        let mut players = [self.waiting(), self.connect()];
        players[1].until("Waiting for X");
        for (ply, position) in moves.chars().enumerate() {
            players[ply % 2].until(PROMPT);
            players[ply % 2].send(&position.to_string());
        }
        players[moves.len() % 2].until(PROMPT);
        players.into()
    }

    pub fn metrics_address(&self) -> SocketAddr {
        self.metrics.unwrap()
    }

    /// Asks the metrics port.
    pub fn get(&self, path: &str) -> String {
        get(self.metrics_address(), path)
    }

    /// The value of one series, named without its prefix.
    pub fn metric(&self, series: &str) -> u64 {
        let (page, name) = (self.get("/metrics"), format!("tictactoe_{series} "));
        page.lines().find_map(|line| line.strip_prefix(&name)).unwrap().parse().unwrap()
    }

    /// Reads a piped standard error up to a line with `part` in it, and returns that.
    pub fn until_logged(&mut self, part: &str) -> String {
        // Nothing is read ahead, so that the next call gets the rest.
        let log = BufReader::with_capacity(1, self.child.stderr.as_mut().unwrap());
        log.lines().map(Result::unwrap).find(|line| line.contains(part)).expect(part)
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the server exits", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }
}

#[cfg(unix)]
impl Server {
    pub fn signal(&self, signal: Signal) {
        kill(self.pid(), signal).unwrap();
    }

    /// Runs `work` while the server does not run at all.
    pub fn while_frozen(&self, work: impl FnOnce()) {
        self.signal(Signal::SIGSTOP);
        let status = waitpid(self.pid(), Some(WaitPidFlag::WUNTRACED));
        assert_eq!(status, Ok(WaitStatus::Stopped(self.pid(), Signal::SIGSTOP)));
        work();
        self.signal(Signal::SIGCONT);
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    pub fn stop(mut self) {
        self.signal(Signal::SIGTERM);
        assert!(self.exit_status().success());
    }

    /// Stops a server whose standard error is piped, and returns its log.
    pub fn stop_and_read_log(mut self) -> String {
        self.signal(Signal::SIGTERM);
        let log = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        assert!(self.exit_status().success());
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A free port that the system gives to no other test while the socket lives. The socket does not
/// listen, so on Linux a server can.
pub fn reserve_port() -> (Socket, String) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_reuse_address(true).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    (socket, address.to_string())
}

pub fn port_of(address: &str) -> &str {
    address.rsplit_once(':').unwrap().1
}

/// The whole response, head and body.
pub fn get(address: SocketAddr, path: &str) -> String {
    let mut client = Client::connect(address);
    client.write(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes());
    client.rest()
}

/// The exit status and the complaint of a server that must not start.
pub fn failure(mut command: Command) -> (i32, String) {
    let mut server = Server::new(command.stderr(Stdio::piped()));
    let status = server.exit_status().code().unwrap();
    assert_eq!(std::io::read_to_string(&mut server.stdout).unwrap(), "");
    (status, std::io::read_to_string(server.child.stderr.take().unwrap()).unwrap())
}

/// X and O play `moves`, which make a line, in the `json` style and as fast as they can.
pub fn play_one_game(players: &mut [Client; 2], moves: &str) {
    for (ply, position) in moves.chars().enumerate() {
        let mark = ["X", "O"][ply % 2];
        players[ply % 2].until(format!("\"turn\":\"{mark}\",\"you\":\"{mark}\""));
        players[ply % 2].send(&position.to_string());
    }
    for player in players {
        assert_eq!(player.next("end")["reason"], "line");
    }
}

/// Waits for something that sends no output when it happens.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
