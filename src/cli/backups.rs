//! `tictactoe backup` and `tictactoe restore`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use super::{options::WhichStore, state_folder::state_folder};
use crate::{
    protocol::counted,
    server::{Backup, Location, StoreError},
};

/// The error is for the host to read.
pub fn backup(file: &Path, which: WhichStore) -> Result<(), String> {
    let location = which.locate(state_folder())?;
    let store = location.path();
    if is_stream(file) && io::stdout().is_terminal() {
        return Err("a terminal cannot take a backup; name a file, or redirect the output".into());
    }
    if store.try_exists().is_ok_and(|exists| !exists) {
        let advice = "give the server's --port and --data-dir";
        return Err(format!(
            "there is no {}{}; {advice}",
            store.display(),
            note_on_other_stores(&location)
        ));
    }
    let backup = Backup::of_store(&store)
        .map_err(|error| format!("cannot back up {}: {error}", store.display()))?;
    if is_stream(file) {
        let written = backup.write_to_stream(io::stdout());
        return written.map_err(|error| format!("cannot write the backup: {error}"));
    }
    let contents = contents(&backup);
    let written = backup.write_to_file(file, &location);
    written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    report(format!("Copied {contents} from {} to {}", store.display(), file.display()));
    Ok(())
}

/// The error is for the host to read.
pub fn restore(file: &Path, which: WhichStore) -> Result<(), String> {
    let location = which.locate(state_folder())?;
    let store = location.path();
    if is_stream(file) && io::stdin().is_terminal() {
        return Err("a terminal cannot give a backup; name a file, or redirect the input".into());
    }
    let (backup, source) = match is_stream(file) {
        true => (Backup::from_reader(io::stdin()), Path::new("standard input")),
        false => (Backup::from_file(file), file),
    };
    let (unreadable, backup) = backup
        .and_then(|it| Ok((it.count_unreadable()?, it)))
        .map_err(|error| format!("cannot restore from {}: {error}", source.display()))?;
    let contents = contents(&backup);
    let kept = backup.restore(&location).map_err(|error| match error {
        StoreError::InUse => format!(
            "cannot restore while a server has {}; stop it first, and under systemd its socket \
             unit too",
            store.display()
        ),
        _ => format!("cannot write {}: {error}", store.display()),
    })?;
    let beside = if kept.is_none() { note_on_other_stores(&location) } else { String::new() };
    report(format!("Restored {contents} to {}{beside}", store.display()));
    if unreadable > 0 {
        report(format!("{unreadable} of them cannot be read, and the server will leave those out"));
    }
    if let Some(kept) = kept {
        report(format!("The file that was there is kept as {}", kept.display()));
    }
    Ok(())
}

fn is_stream(file: &Path) -> bool {
    file.as_os_str() == "-"
}

/// A note on the stores of other ports, in case the host has meant one of those.
pub fn note_on_other_stores(location: &Location) -> String {
    let names = location.other_stores();
    if names.is_empty() { String::new() } else { format!(" (the folder has {})", names.join(", ")) }
}

fn contents(backup: &Backup) -> String {
    match (counted(backup.rooms as usize, "room"), backup.accounts) {
        (rooms, 0) => rooms,
        (rooms, accounts) => format!("{} and {rooms}", counted(accounts as usize, "account")),
    }
}

/// The work is done by now, so a closed pipe is no failure.
fn report(line: String) {
    let _ = writeln!(io::stdout(), "{line}");
}
