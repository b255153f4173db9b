//! The rows of an answer, for people, for programs and for spreadsheets.

use std::{
    io::{self, Write},
    time::Duration,
};

use csv::{Terminator, WriterBuilder};
use serde_json::{Value, json};

use crate::{
    protocol::BYTE_ORDER_MARK,
    server::admin::message::{Cell, Heading},
    unix_time,
};

pub struct Table {
    heading: Heading,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(heading: Heading) -> Table {
        Table { heading, rows: Vec::new() }
    }

    pub fn add(&mut self, row: Vec<Cell>) {
        self.rows.push(row);
    }

    pub fn sort(&mut self) {
        let Some(column) = self.heading.sorted_by else { return };
        self.rows.sort_by_cached_key(|row| match row.get(column) {
            Some(Cell::Name(name)) => Some(Cell::Name(name.to_lowercase())),
            cell => cell.cloned(),
        });
    }

    /// Terminals disagree on the width of some letters, and write others from right to left. So
    /// every table has the name last, where it cannot move a column.
    fn write_columns(&self, out: &mut impl Write) -> io::Result<()> {
        let heading = Vec::from_iter(self.heading.columns.iter().map(|it| it.to_uppercase()));
        let rows = Vec::from_iter(self.rows.iter().map(|row| Vec::from_iter(row.iter().map(text))));
        let mut widths = Vec::from_iter(heading.iter().map(String::len));
        for row in &rows {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.len().max(*width));
        }
        for row in (!rows.is_empty()).then_some(&heading).into_iter().chain(&rows) {
            let Some((last, others)) = row.split_last() else { continue };
            others
                .iter()
                .zip(&widths)
                .try_for_each(|(cell, width)| write!(out, "{cell:width$}  "))?;
            writeln!(out, "{last}")?;
        }
        Ok(())
    }

    /// Without the byte order mark, Excel would not read the names as UTF-8.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{BYTE_ORDER_MARK}")?;
        let mut csv = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(out);
        let rows = self.rows.iter().map(|row| Vec::from_iter(row.iter().map(csv_field)));
        for row in [self.heading.columns.clone()].into_iter().chain(rows) {
            csv.write_record(row).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                _ => io::ErrorKind::InvalidData.into(),
            })?;
        }
        csv.flush()
    }
}

/// The rows if there are any, and what has been done. The caller reports an error.
pub fn write_text(
    out: &mut impl Write,
    table: Option<Table>,
    outcome: &Result<String, String>,
) -> io::Result<()> {
    if let Some(table) = table {
        table.write_columns(out)?;
    }
    outcome.as_ref().map_or(Ok(()), |done| writeln!(out, "{done}"))
}

/// One object: whether the command has worked, its message, and the rows if there are any.
pub fn write_json(
    out: &mut impl Write,
    table: Option<Table>,
    outcome: &Result<String, String>,
) -> io::Result<()> {
    let (Ok(message) | Err(message)) = outcome;
    write!(out, r#"{{"ok":{},"message":{}"#, outcome.is_ok(), json!(message))?;
    if let Some(Table { heading, rows }) = table {
        write!(out, ",{}:[", json!(heading.name))?;
        for (index, row) in rows.into_iter().enumerate() {
            let fields = heading.columns.iter().cloned().zip(row.into_iter().map(json_value));
            write!(out, "{}{}", if index == 0 { "" } else { "," }, Value::from_iter(fields))?;
        }
        write!(out, "]")?;
    }
    writeln!(out, "}}")
}

fn text(cell: &Cell) -> String {
    let two_units = |time: Duration| {
        let exact = humantime::format_duration(Duration::from_secs(time.as_secs())).to_string();
        Vec::from_iter(exact.split(' ').take(2)).join(" ")
    };
    match cell {
        Cell::None => "-".into(),
        Cell::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
        Cell::Number(number) => number.to_string(),
        &Cell::Time(seconds) => match unix_time::from_seconds(seconds).elapsed() {
            Ok(past) => format!("{} ago", two_units(past)),
            Err(future) => format!("in {}", two_units(future.duration())),
        },
        Cell::Text(text) | Cell::Name(text) => text.clone(),
    }
}

fn json_value(cell: Cell) -> Value {
    match cell {
        Cell::None => Value::Null,
        Cell::Flag(flag) => flag.into(),
        Cell::Number(number) => number.into(),
        Cell::Time(seconds) => rfc3339(seconds).into(),
        Cell::Text(text) | Cell::Name(text) => text.into(),
    }
}

fn csv_field(cell: &Cell) -> String {
    // A spreadsheet may take all that does not start with a letter for a formula, a number or a
    // date. In some languages it also starts a cell at each semicolon.
    let as_text = |part: &str| match part.starts_with(char::is_alphabetic) {
        true => part.to_owned(),
        false => format!("'{part}"),
    };
    match cell {
        Cell::None => String::new(),
        &Cell::Time(seconds) => rfc3339(seconds).replace('T', " ").replace('Z', ""),
        Cell::Name(name) => Vec::from_iter(name.split(';').map(as_text)).join(";"),
        _ => text(cell),
    }
}

fn rfc3339(seconds: u64) -> String {
    humantime::format_rfc3339_seconds(unix_time::from_seconds(seconds)).to_string()
}
