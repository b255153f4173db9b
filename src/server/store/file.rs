//! The SQLite file: one row of JSON for each room, and the [`Uptime`].

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, MAIN_DB, OpenFlags, config::DbConfig};
use tokio::time::Instant;

use super::{error::StoreError, lock::Lock, queue::Changes};
use crate::{
    platform::files::open_private,
    server::{
        room::{Record, Restored, RowId},
        uptime::Uptime,
    },
};

/// The version of the tables below and of [`Record`]. A new one needs a migration from each earlier
/// one, and a file in `tests/stores`.
const VERSION: i32 = 1;
/// "ttt!" in ASCII, which tells our file from another program's.
const APPLICATION_ID: i32 = 0x7474_7421;

/// SQLite's write-ahead log (WAL) is named after the file.
const WAL_EXTENSION: &str = "sqlite-wal";

/// With the usual pages of 4 KiB, a room with chat would leave half of one empty.
const SCHEMA: &str = "
    PRAGMA page_size = 1024;
    PRAGMA journal_mode = OFF;
    BEGIN;
    CREATE TABLE rooms (id INTEGER PRIMARY KEY, room TEXT NOT NULL);
    CREATE TABLE uptime (seconds INTEGER NOT NULL);
    INSERT INTO uptime VALUES (0);";

/// Deleted keys and chat are overwritten, and a WAL that a burst has grown is cut back.
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 1048576;";

pub struct StoreFile {
    connection: Connection,
    uptime: Uptime,
    /// Declared last, so that it is released only after the connection has closed.
    _lock: Lock,
}

#[derive(Default)]
pub struct Contents {
    pub rooms: Vec<Restored>,
    /// Every row, in order.
    pub rows: Vec<RowId>,
    /// The rows that hold no valid room. They stay as they are, for the host to mend.
    pub unreadable: Vec<i64>,
}

impl StoreFile {
    /// The file of the server whose game is on `port`.
    pub fn path(folder: &Path, port: u16) -> PathBuf {
        folder.join(format!("rooms-{port}.sqlite"))
    }

    /// Reads the file, or makes an empty one. A file that is refused is not changed.
    pub fn open(path: &Path, lock: Lock) -> Result<(StoreFile, Contents), StoreError> {
        if !path.try_exists()? {
            create(path)?;
        }
        let (connection, uptime) = connect(path)?;
        let contents = read(&connection, uptime)?;
        connection.execute_batch(SETTINGS)?;
        // An empty write shows whether the WAL is writable too.
        connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok((StoreFile { connection, uptime, _lock: lock }, contents))
    }

    /// Whether a file that another server has could be opened after it.
    pub fn check(path: &Path) -> Result<(), StoreError> {
        if path.try_exists()? {
            connect(path)?;
        }
        Ok(())
    }

    pub fn uptime(&self) -> Uptime {
        self.uptime
    }

    /// Writes all of `changes` and the time, or nothing.
    pub fn commit(&mut self, changes: &Changes) -> rusqlite::Result<()> {
        let transaction = self.connection.transaction()?;
        {
            let mut save = transaction.prepare("REPLACE INTO rooms VALUES (?, ?)")?;
            let mut delete = transaction.prepare("DELETE FROM rooms WHERE id = ?")?;
            for (row, change) in changes {
                match change {
                    Some(record) => save.execute((row, to_json(record)?))?,
                    None => delete.execute([row])?,
                };
            }
        }
        // With no room the time does not matter, and an idle server need not write.
        let seconds = self.uptime.at(Instant::now());
        transaction.execute(
            "UPDATE uptime SET seconds = ? WHERE EXISTS (SELECT 1 FROM rooms)",
            [seconds],
        )?;
        transaction.commit()
    }
}

/// The file gets its name only when it is complete, so an empty one is a sign of damage.
fn create(path: &Path) -> Result<(), StoreError> {
    let draft = path.with_extension("new");
    open_private(&draft)?.set_len(0)?;
    Connection::open(&draft)?.execute_batch(&format!(
        "{SCHEMA} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT"
    ))?;
    // The WAL of a file that was moved away would be applied to the new file.
    let wal = path.with_extension(WAL_EXTENSION);
    if wal.try_exists()? {
        fs::rename(wal, path.with_extension("orphaned-wal"))?;
    }
    Ok(fs::rename(draft, path)?)
}

/// Opens a file that is ours, whole and writable. Closing the connection writes nothing.
fn connect(path: &Path) -> Result<(Connection, Uptime), StoreError> {
    let has_wal = path.with_extension(WAL_EXTENSION).try_exists()?;
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Checked first, because reading a read-only file creates a read-only WAL beside it.
    if connection.is_readonly(MAIN_DB)? {
        return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
    }
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal)?;
    let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (number("application_id")?, number("user_version")?) {
        (APPLICATION_ID, VERSION) => {}
        (_, version) if version > VERSION => return Err(StoreError::LaterVersion(version)),
        _ => return Err(StoreError::Damaged("it is not a store of rooms".into())),
    }
    let finding: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if finding != "ok" {
        return Err(StoreError::Damaged(finding.lines().last().unwrap_or_default().into()));
    }
    let seconds = connection.query_row("SELECT seconds FROM uptime", [], |row| row.get(0))?;
    Ok((connection, Uptime::resume(seconds)))
}

fn read(connection: &Connection, uptime: Uptime) -> rusqlite::Result<Contents> {
    let mut contents = Contents::default();
    let mut statement = connection.prepare("SELECT id, room FROM rooms ORDER BY id")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (id, json): (i64, _) = (row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
        let record = serde_json::from_slice::<Record>(json).ok();
        let row = RowId::try_from(id).ok();
        contents.rows.extend(row);
        match record.and_then(|it| it.restore(uptime)).filter(|_| row.is_some()) {
            Some(mut restored) => {
                restored.room.row = row;
                contents.rooms.push(restored);
            }
            None => contents.unreadable.push(id),
        }
    }
    Ok(contents)
}

fn to_json(record: &Record) -> rusqlite::Result<String> {
    serde_json::to_string(record).map_err(|it| rusqlite::Error::ToSqlConversionFailure(it.into()))
}
