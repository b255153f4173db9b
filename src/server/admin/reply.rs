//! The answer to one command. A long table is sent a few rows at a time, between the games' moves.

use std::time::SystemTime;

use tokio::io::AsyncWriteExt;

use super::message::{Cell, Heading, Part};
use crate::{platform::local_socket::Stream, protocol::Name, scheduler::next_round, unix_time};

const ROWS_PER_ROUND: usize = 16;

pub struct Reply {
    stream: Stream,
    unsent: Vec<u8>,
    rows: usize,
    is_closed: bool,
}

impl Reply {
    pub fn new(stream: Stream) -> Reply {
        Reply { stream, unsent: Vec::new(), rows: 0, is_closed: false }
    }

    pub fn table(&mut self, name: &str, columns: &[&str], sorted_by: Option<&str>) {
        let sorted_by = columns.iter().position(|&it| Some(it) == sorted_by);
        let columns = columns.iter().map(|&it| it.to_owned()).collect();
        self.add(&Part::Table(Heading { name: name.to_owned(), columns, sorted_by }));
    }

    pub async fn row(&mut self, cells: impl Into<Vec<Cell>>) {
        self.add(&Part::Row(cells.into()));
        self.rows += 1;
        if self.rows.is_multiple_of(ROWS_PER_ROUND) {
            self.send().await;
            next_round().await;
        }
    }

    /// How many rows the table has so far.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Whether the client has gone. A change is made all the same.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub async fn end(mut self, outcome: Result<String, String>) {
        self.add(&Part::End(outcome));
        self.send().await;
    }

    fn add(&mut self, part: &Part) {
        // Nothing in a part can fail to serialize.
        let _ = serde_json::to_writer(&mut self.unsent, part);
        self.unsent.push(b'\n');
    }

    async fn send(&mut self) {
        self.is_closed |= self.stream.write_all(&self.unsent).await.is_err();
        self.unsent.clear();
    }
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub(super) fn number(number: impl TryInto<i64>) -> Cell {
        number.try_into().map_or(Cell::None, Cell::Number)
    }

    pub(super) fn time(time: SystemTime) -> Cell {
        Cell::Time(unix_time::to_seconds(time))
    }

    pub(super) fn name(name: &Name) -> Cell {
        Cell::Name(name.plain())
    }
}
