//! A blocking connection to the menu port, in the `json` style.

use std::{
    io::{BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpStream},
};

use socket2::{Domain, Socket, Type};

use super::load::{PATIENCE, connect_from};

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn new(from: Ipv4Addr, menu_port: u16, command: &str) -> Client {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        let stream = TcpStream::from(connect_from(from, menu_port, socket));
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut client = Client(BufReader::new(stream));
        client.send(format!("style json\n{command}"));
        if command.starts_with("room") {
            client.until("If you are cut off|This room is new");
        }
        client
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.0.get_ref().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Reads up to a line that has one of the choices, which `|` separates.
    pub fn until(&mut self, choices: &str) -> String {
        let mut lines = (&mut self.0).lines().map(Result::unwrap);
        lines.find(|line| choices.split('|').any(|it| line.contains(it))).expect("closed")
    }

    pub fn ask(&mut self, lines: &str, answer: &str) -> serde_json::Value {
        self.send(lines);
        serde_json::from_str(&self.until(answer)).unwrap()
    }
}
