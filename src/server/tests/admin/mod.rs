//! The host's commands, over the real socket, and the flags for a club or a contest.

mod bans;
mod clients;
mod members;
mod members_only;
mod no_coach;

use std::io::{BufRead, BufReader, Write};

use clap::Parser;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::{harness::*, stored::Disk};
use crate::{
    platform::local_socket::connect,
    server::admin::message::{Command, Part, Request},
};

/// 192.0.2.1 and its neighbours.
const SCHOOL: u32 = 0xc000_0201;

#[derive(Parser)]
struct Line {
    #[command(subcommand)]
    command: Command,
}

struct Answer {
    outcome: Result<String, String>,
    rows: Vec<Value>,
}

impl Answer {
    fn column(&self, name: &str) -> Value {
        self.rows.iter().map(|row| row[name].clone()).collect()
    }
}

impl Disk {
    /// Sends a command whose words have spaces between them.
    async fn admin(&self, line: &str) -> Answer {
        let command = Line::parse_from(["admin"].into_iter().chain(line.split(' '))).command;
        let mut stream = connect(&self.location().socket_path()).unwrap();
        let exchange = spawn_blocking(move || {
            writeln!(stream, "{}", json!(Request { command, own_ips: Vec::new() })).unwrap();
            let (mut columns, mut rows) = (Vec::new(), Vec::new());
            let value = |cell| json!(cell).as_object().and_then(|it| it.values().next().cloned());
            for line in BufReader::new(stream).lines() {
                match serde_json::from_str(&line.unwrap()).unwrap() {
                    Part::Table(heading) => columns = heading.columns,
                    Part::Row(row) => {
                        rows.push(columns.iter().zip(row.into_iter().map(value)).collect());
                    }
                    Part::End(outcome) => return Answer { outcome, rows },
                }
            }
            panic!("the answer has no end");
        });
        let answer = exchange.await.unwrap();
        settle().await;
        answer
    }

    /// A command that must work, with `part` in its message.
    async fn does(&self, line: &str, part: &str) -> Answer {
        let answer = self.admin(line).await;
        assert!(answer.outcome.as_ref().is_ok_and(|it| it.contains(part)), "{:?}", answer.outcome);
        answer
    }

    async fn refuses(&self, line: &str, part: &str) -> Answer {
        let answer = self.admin(line).await;
        assert!(answer.outcome.as_ref().is_err_and(|it| it.contains(part)), "{:?}", answer.outcome);
        answer
    }

    /// Adds accounts, and returns the line that logs in to each.
    async fn add<const N: usize>(&self, names: [&str; N]) -> [String; N] {
        let keys = self.does(&format!("add {}", names.join(" ")), "Added").await.column("key");
        std::array::from_fn(|index| format!("login {}", keys[index].as_str().unwrap()))
    }
}

async fn start(config: Config) -> (Disk, World) {
    let disk = Disk::new();
    let world = disk.start(config).await;
    (disk, world)
}
