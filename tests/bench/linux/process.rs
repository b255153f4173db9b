//! The processes that the benchmark starts, and what the kernel knows of their cost.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{
    load::{self, Plan, Round},
    websocket::Wire,
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tictactoe");

/// A child process that ends when this is dropped.
pub struct Helper(Child);

impl Helper {
    /// Starts `command`, and returns what it printed before the line that starts with `ready`.
    fn start(command: &mut Command, ready: &str) -> (Helper, Vec<String>) {
        let mut helper =
            Helper(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let mut printed = Vec::new();
        for line in BufReader::new(helper.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
            if line.starts_with(ready) {
                return (helper, printed);
            }
            printed.push(line);
        }
        panic!("{command:?} failed");
    }

    /// Keeps `count` connections in `games`, `waiters` or a load, with its own open-file limit.
    pub fn holding(what: &str, port: u16, count: usize) -> Helper {
        Helper::start(ourselves().args([what, &port.to_string(), &count.to_string()]), "ready").0
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn ourselves() -> Command {
    Command::new(std::env::current_exe().unwrap())
}

pub struct Server {
    process: Helper,
    pub port: u16,
    pub menu_port: u16,
    pub web_port: u16,
}

impl Server {
    /// With every feature on and default logging. The clock outlasts the benchmark, but runs.
    pub fn real() -> Server {
        Server::with_flags(&mut Command::new(PROGRAM), &["--max-per-ip", "0"])
    }

    /// The same, with the `json` style from a connection's first byte.
    pub fn json() -> Server {
        Server::with_flags(&mut Command::new(PROGRAM), &["--max-per-ip", "0", "--style", "json"])
    }

    /// The real server with the usual limit on each address.
    pub fn with_limits() -> Server {
        Server::with_flags(&mut Command::new(PROGRAM), &[])
    }

    /// The real server with so many descriptors, and a cap on the memory of the process.
    pub fn confined(open_files: usize, memory_kib: usize) -> Server {
        let limits =
            format!("ulimit -n {open_files} && ulimit -d {memory_kib} && exec \"$0\" \"$@\"");
        Server::with_flags(Command::new("sh").args(["-c", &limits, PROGRAM]), &[])
    }

    /// The real server with a store in `folder`, or with none. With a `sync_delay`, strace makes
    /// each sync take that much longer, and stops the server at no other call.
    pub fn storing(folder: Option<&Path>, sync_delay: Option<&str>) -> Server {
        let mut command = Command::new(if sync_delay.is_some() { "strace" } else { PROGRAM });
        if let Some(delay) = sync_delay {
            command.args("-D -f --seccomp-bpf -o /dev/null -e trace=fsync,fdatasync -e".split(' '));
            command.args([&format!("inject=fsync,fdatasync:delay_exit={delay}"), PROGRAM]);
        }
        match folder {
            Some(folder) => command.arg("--data-dir").arg(folder),
            None => command.arg("--no-store"),
        };
        Server::with_flags(&mut command, &["--max-per-ip", "0"])
    }

    /// Sends SIGTERM, and waits for the server to exit.
    pub fn stop(mut self) {
        kill(Pid::from_raw(self.process.0.id() as i32), Signal::SIGTERM).unwrap();
        assert!(self.process.0.wait().unwrap().success());
    }

    fn with_flags(command: &mut Command, flags: &[&str]) -> Server {
        command
            .args("--listen 127.0.0.1:0 --menu-port 0 --web-port 0 --turn-timeout 20m".split(' '));
        Server::start(command.args(flags).env_remove("RUST_LOG").stderr(Stdio::null()))
    }

    pub fn floor() -> Server {
        Server::start(ourselves().arg("floor"))
    }

    fn start(command: &mut Command) -> Server {
        let (process, printed) = Helper::start(command, "To play");
        let port = |line: &String| line.split_once("127.0.0.1:")?.1.trim_matches('/').parse().ok();
        let ports: Vec<u16> = printed.iter().filter_map(port).collect();
        // The floor has only one.
        let [port, menu_port, web_port] = [0, 1, 2].map(|it| ports[it % ports.len()]);
        Server { process, port, menu_port, web_port }
    }

    /// Where a client starts at the menu.
    pub fn port_for(&self, wire: Wire) -> u16 {
        match wire {
            Wire::Tcp => self.menu_port,
            Wire::WebSocket => self.web_port,
        }
    }

    /// The round, and the server's CPU time per game in microseconds.
    pub fn play(&self, plan: Plan) -> (Round, f64) {
        let (round, cpu) = self.cpu_us_during(|| load::play(self.port, plan));
        let per_game = cpu / round.games as f64;
        (round, per_game)
    }

    /// User and system time of all threads. `stat` would count only in steps of 10 ms.
    pub fn cpu_us_during<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let nanoseconds = || -> usize {
            let threads = fs::read_dir(format!("/proc/{}/task", self.process.0.id())).unwrap();
            let read = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("schedstat"));
            threads.map(|thread| first_number(&read(thread.unwrap()).unwrap())).sum()
        };
        let before = nanoseconds();
        (work(), (nanoseconds() - before) as f64 / 1e3)
    }

    /// Anonymous memory: neither the program's code nor the kernel's socket buffers.
    pub fn resident_bytes(&self) -> usize {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.process.0.id()));
        1024 * first_number(rollup.unwrap().split_once("Anonymous:").unwrap().1)
    }
}

/// What the buffers of all TCP sockets on this machine hold, in pages of 4 KiB.
pub fn tcp_buffer_bytes() -> usize {
    4096 * first_number(
        fs::read_to_string("/proc/net/sockstat").unwrap().split_once(" mem ").unwrap().1,
    )
}

fn first_number(text: &str) -> usize {
    text.split_whitespace().next().unwrap().parse().unwrap()
}
