//! `admin`: sends one command to the server that has a store, and prints the answer.

mod table;

use std::{
    io::{self, BufRead, BufReader, ErrorKind, IsTerminal, Read, Write},
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use self::table::Table;
use super::{
    backups::note_on_other_stores,
    options::{WhichStore, with_line_breaks},
    sharing::own_ips,
    state_folder::{SERVICE_FOLDER, state_folder},
};
use crate::{
    platform::{local_socket::connect, process::lower_priority},
    protocol::BYTE_ORDER_MARK,
    server::{
        Location,
        admin::{
            MAX_REQUEST_BYTES,
            message::{Command, Part, Request},
        },
    },
};

/// How long to wait for a server that is starting, or is taking over from another.
const PATIENCE: Duration = Duration::from_secs(1);

/// The error is for the host to read.
pub fn run(command: Command, is_json: bool, which: &WhichStore) -> Result<(), String> {
    // On a machine with few cores, formatting a long table would delay the games.
    lower_priority();
    let (is_csv, mut table) = (matches!(command, Command::Results), None);
    let outcome = request(command).and_then(|line| exchange(&line, &locate(which)?, &mut table));
    let mut out = io::BufWriter::new(io::stdout().lock());
    let printed = match table {
        _ if is_json => table::write_json(&mut out, table, &outcome),
        Some(table) if is_csv && outcome.is_ok() => table.write_csv(&mut out),
        // An incomplete CSV could be mistaken for a whole one.
        Some(_) if is_csv => Ok(()),
        _ => table::write_text(&mut out, table, &outcome),
    };
    match printed.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot print the answer: {error}"))
        }
        _ => outcome.map(drop),
    }
}

fn request(mut command: Command) -> Result<String, String> {
    match &mut command {
        Command::Add { names } if names.is_empty() || *names == ["-"] => *names = read_names()?,
        Command::Motd { text } => *text = text.drain(..).map(with_line_breaks).collect(),
        _ => {}
    }
    let line = serde_json::json!(Request { command, own_ips: own_ips() }).to_string() + "\n";
    Some(line)
        .filter(|it| it.len() as u64 <= MAX_REQUEST_BYTES)
        .ok_or("that list is too long".into())
}

fn read_names() -> Result<Vec<String>, String> {
    if io::stdin().is_terminal() {
        eprintln!("Type one name a line, and then press Ctrl-D.");
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_REQUEST_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| format!("cannot read the names: {error}"))?;
    let text = String::from_utf8(bytes).map_err(|_| "the list is not UTF-8; save it as that")?;
    let lines = text.trim_start_matches(BYTE_ORDER_MARK).split(['\r', '\n']).map(str::trim);
    let names = Vec::from_iter(lines.filter(|it| !it.is_empty()).map(String::from));
    Some(names).filter(|it| !it.is_empty()).ok_or("the list has no names".into())
}

/// Chooses between this user's store and the systemd service's, since `sudo` makes the user root.
/// A store with a socket wins, then one that exists, and then the user's own.
fn locate(which: &WhichStore) -> Result<Location, String> {
    let (own, service) = (which.locate(state_folder())?, which.locate(SERVICE_FOLDER.into())?);
    let may_exist = |path: &Path| path.try_exists().unwrap_or(true);
    let rank = |it: &Location| (may_exist(&it.socket_path()), may_exist(&it.path()));
    // A socket unit can give the service any port, with no flag.
    let on_other_ports = service.on_other_ports().filter(|_| which.is_default());
    let all = [service.clone()].into_iter().chain(on_other_ports);
    Ok(all.fold(own, |best, it| if rank(&it) > rank(&best) { it } else { best }))
}

/// Sends the request, and puts the answer's rows in `table`.
fn exchange(
    request: &str,
    location: &Location,
    table: &mut Option<Table>,
) -> Result<String, String> {
    let mut stream = connect_to(location)?;
    let parts = stream.write_all(request.as_bytes()).map(|()| BufReader::new(stream).lines());
    for line in parts.into_iter().flatten().map_while(Result::ok) {
        match (serde_json::from_str(&line), &mut *table) {
            (Ok(Part::Table(heading)), _) => *table = Some(Table::new(heading)),
            (Ok(Part::Row(row)), Some(table)) => table.add(row),
            (Ok(Part::End(outcome)), _) => {
                table.iter_mut().for_each(Table::sort);
                return outcome;
            }
            _ => break,
        }
    }
    Err("the server stopped before it had answered; it may have done the command".into())
}

fn connect_to(location: &Location) -> Result<impl Read + Write, String> {
    let (socket, store, began) = (location.socket_path(), location.path(), Instant::now());
    loop {
        let error = match connect(&socket) {
            Ok(stream) => return Ok(stream),
            Err(error) => error,
        };
        return Err(match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused if began.elapsed() < PATIENCE => {
                sleep(PATIENCE / 50);
                continue;
            }
            ErrorKind::NotFound | ErrorKind::ConnectionRefused if store.exists() => {
                format!(
                    "no server is running with the store {store:?}{}",
                    note_on_other_stores(location)
                )
            }
            ErrorKind::NotFound => format!(
                "there is no store at {store:?}{}; give the server's --port and --data-dir; \
                 a server with --no-store takes no commands",
                note_on_other_stores(location)
            ),
            ErrorKind::PermissionDenied => {
                format!("no permission to open {socket:?}; use sudo, or the server's own user")
            }
            ErrorKind::Unsupported => error.to_string(),
            _ => format!("cannot open {socket:?}: {error}"),
        });
    }
}
