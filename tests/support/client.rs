//! The blocking TCP client of the process tests, the library tests and the benchmark. Every wait is
//! for output, and ends in failure at last.

// Each test crate uses only some of the methods.
#![allow(dead_code)]

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    time::Duration,
};

use serde_json::Value;
use socket2::{Domain, Socket, Type};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    pub stream: TcpStream,
    /// Everything received so far.
    pub received: Vec<u8>,
    /// How much of it the test has got past.
    seen: usize,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Client {
        // A Mac starts with 256, and some tests have more clients than that.
        #[cfg(unix)]
        let _ = rlimit::increase_nofile_limit(4096);
        Client::new(TcpStream::connect(address).unwrap())
    }

    /// A client whose own kernel takes next to nothing for it.
    pub fn with_tiny_buffer(address: SocketAddr) -> Client {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(1024).unwrap();
        socket.connect(&address.into()).unwrap();
        Client::new(socket.into())
    }

    pub fn new(stream: TcpStream) -> Client {
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        Client { stream, received: Vec::new(), seen: 0 }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
    }

    pub fn end_input(&mut self) {
        self.stream.shutdown(Shutdown::Write).unwrap();
    }

    /// Closes with a reset in place of an orderly end.
    pub fn reset(self) {
        socket2::SockRef::from(&self.stream).set_linger(Some(Duration::ZERO)).unwrap();
    }

    /// Reads on up to and including `wanted`, and returns that stretch.
    #[track_caller]
    pub fn until(&mut self, wanted: impl AsRef<[u8]>) -> String {
        let wanted = wanted.as_ref();
        loop {
            let unseen = &self.received[self.seen..];
            if let Some(at) = unseen.windows(wanted.len()).position(|window| window == wanted) {
                self.seen += at + wanted.len();
                return String::from_utf8_lossy(&unseen[..at + wanted.len()]).into_owned();
            }
            let mut buffer = [0; 4096];
            match self.stream.read(&mut buffer) {
                Ok(count @ 1..) => self.received.extend(&buffer[..count]),
                end => panic!(
                    "{end:?} before {:?}, after:\n{}",
                    String::from_utf8_lossy(wanted),
                    String::from_utf8_lossy(unseen)
                ),
            }
        }
    }

    /// The next line with `part` in it, without its line end.
    #[track_caller]
    pub fn line_with(&mut self, part: &str) -> String {
        loop {
            let line = self.until("\n");
            if line.contains(part) {
                return line.trim_end().to_owned();
            }
        }
    }

    /// Reads until the server closes in an orderly way.
    #[track_caller]
    pub fn rest(&mut self) -> String {
        self.stream.read_to_end(&mut self.received).unwrap();
        let from = std::mem::replace(&mut self.seen, self.received.len());
        String::from_utf8_lossy(&self.received[from..]).into_owned()
    }

    /// The next object of this type in the `json` style.
    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        let start = format!("{{\"type\":\"{kind}\"");
        self.until(&start);
        serde_json::from_str(&(start + &self.until("\r\n"))).unwrap()
    }
}
