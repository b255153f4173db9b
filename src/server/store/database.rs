//! The store's format in SQLite: one row of JSON for each room, the [`Uptime`], and the numbers
//! of the last two commits.

use std::{fs::File, io, path::Path, sync::Arc, thread::sleep, time::Duration};

use rusqlite::{Connection, MAIN_DB, OpenFlags, config::DbConfig};
use tokio::time::Instant;

use super::{
    error::StoreError,
    location::has_journal,
    queue::{Changes, Records},
};
use crate::server::{
    room::{Record, Restored, RowId},
    uptime::Uptime,
};

/// The step from each version of the format to the next. A change to the tables or to [`Record`]
/// needs a new one, and a file in `tests/stores`.
const MIGRATIONS: [&str; 2] = [
    "CREATE TABLE rooms (id INTEGER PRIMARY KEY, room TEXT NOT NULL);
     CREATE TABLE uptime (seconds INTEGER NOT NULL);
     INSERT INTO uptime VALUES (0);",
    // The numbers start at random, so that no two stores have the same. The fields that this
    // version adds to a record have defaults.
    "CREATE TABLE even_commit (number INTEGER NOT NULL);
     CREATE TABLE odd_commit (number INTEGER NOT NULL);
     INSERT INTO even_commit VALUES (abs(random() / 4) * 2);
     INSERT INTO odd_commit SELECT number + 1 FROM even_commit;",
];
const VERSION: i32 = MIGRATIONS.len() as i32;
/// "ttt!" in ASCII, which tells our file from another program's.
const APPLICATION_ID: i32 = 0x7474_7421;
/// With the usual pages of 4 KiB, a room with chat would leave half of one empty.
const PAGE_SIZE: i32 = 1024;

/// With a rollback journal, the file alone has every commit. `EXTRA` also syncs the deletion of the
/// journal, and `fullfsync` makes macOS flush the drive. Deleted keys and chat are overwritten.
const SETTINGS: &str = "
    PRAGMA synchronous = EXTRA;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = DELETE;";

pub struct Database(Connection);

pub struct Contents {
    pub uptime: Uptime,
    pub records: Records,
    pub rooms: Vec<Restored>,
    pub unreadable: Vec<UnreadableRow>,
}

/// A row that holds no valid room. It stays as it is, for the host to mend.
#[derive(Clone)]
pub struct UnreadableRow {
    pub id: i64,
    bytes: Vec<u8>,
}

impl Database {
    /// Opens an undamaged store of the present version or an earlier one. Opening and closing it
    /// leave its contents as they are.
    pub fn open(path: &Path) -> Result<Database, StoreError> {
        Database::checked(connect(path)?)
    }

    /// Like [`Database::open`], for a file that must be writable.
    pub fn open_writable(path: &Path) -> Result<Database, StoreError> {
        let connection = connect(path)?;
        // Checked first, because reading a read-only file of version 1 creates a read-only WAL.
        if connection.is_readonly(MAIN_DB)? {
            return Err(cause_of_failure(path, io::Error::other("it is read-only").into()));
        }
        Database::checked(connection)
    }

    /// Like [`Database::open`], for the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Database, StoreError> {
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
        let database = Database::checked(connection)?;
        // SQLite would fill a last page that is cut short with zeros.
        if bytes.len() as i64 % i64::from(pragma(&database.0, "page_size")?) != 0 {
            return Err(StoreError::Damaged("it is cut short".into()));
        }
        Ok(database)
    }

    fn checked(connection: Connection) -> Result<Database, StoreError> {
        let number = |name| pragma(&connection, name);
        match (number("application_id")?, number("user_version")?) {
            (APPLICATION_ID, 1..=VERSION) => {}
            (APPLICATION_ID, version @ 1..) => return Err(StoreError::LaterVersion(version)),
            _ if number("page_count")? == 0 => {
                return Err(StoreError::Damaged("it is empty".into()));
            }
            _ => return Err(StoreError::NotAStore("it is another program's database")),
        }
        let finding: String = connection.query_one("PRAGMA quick_check(1)", [], |it| it.get(0))?;
        if finding != "ok" {
            return Err(StoreError::Damaged(finding.lines().last().unwrap_or_default().into()));
        }
        Ok(Database(connection))
    }

    /// The bytes of a new file with these rows.
    pub fn bytes_with(
        records: Records,
        unreadable: &[UnreadableRow],
        uptime: Uptime,
    ) -> Result<Vec<u8>, StoreError> {
        let mut database = Database(Connection::open_in_memory()?);
        database.0.pragma_update(None, "page_size", PAGE_SIZE)?;
        database.0.pragma_update(None, "application_id", APPLICATION_ID)?;
        database.migrate()?;
        for UnreadableRow { id, bytes } in unreadable {
            database.0.execute("INSERT INTO rooms VALUES (?, CAST(? AS TEXT))", (id, bytes))?;
        }
        let changes = records.into_iter().map(|(row, record)| (row, Some(record))).collect();
        database.write(&changes, uptime, database.last_commit()? + 1)?;
        database.into_bytes()
    }

    /// A compact copy, as of one commit. It is in memory, so that a slow target cannot keep the
    /// file locked.
    pub fn copy(&self) -> Result<Database, StoreError> {
        let name = format!("file:/copy-{}?vfs=memdb", fastrand::u64(..));
        let copy = Connection::open(&name)?;
        self.0.execute("VACUUM INTO ?", [name])?;
        Ok(Database(copy))
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>, StoreError> {
        Ok(self.0.serialize(MAIN_DB)?.to_vec())
    }

    /// Brings the file to the present version, and checkpoints any WAL into it.
    pub fn prepare_for_writing(&mut self) -> Result<(), StoreError> {
        self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        self.0.execute_batch(SETTINGS)?;
        Ok(self.migrate()?)
    }

    fn migrate(&mut self) -> rusqlite::Result<()> {
        let transaction = self.0.transaction()?;
        let version = pragma(&transaction, "user_version")?;
        for (next, step) in (1..).zip(MIGRATIONS).filter(|&(next, _)| next > version) {
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "user_version", next)?;
        }
        transaction.commit()
    }

    pub fn count_rooms(&self) -> Result<u32, StoreError> {
        Ok(self.0.query_one("SELECT count(*) FROM rooms", [], |row| row.get(0))?)
    }

    /// The number of the latest commit, from the disk and not from SQLite's cache.
    ///
    /// If another file is copied over this one in mid-commit, the result has pages of both. Odd
    /// and even commits keep their numbers on separate pages, so in such a mix the two numbers are
    /// not consecutive.
    pub fn last_commit(&self) -> Result<i64, StoreError> {
        self.0.release_memory()?;
        let both = "SELECT * FROM even_commit, odd_commit";
        let (even, odd): (i64, i64) = self.0.query_one(both, [], |row| row.try_into())?;
        match even.abs_diff(odd) {
            1 => Ok(even.max(odd)),
            _ => Err(StoreError::Damaged("it is a mix of two files".into())),
        }
    }

    pub fn read(&self) -> Result<Contents, StoreError> {
        let seconds = self.0.query_one("SELECT seconds FROM uptime", [], |row| row.get(0))?;
        let uptime = Uptime::resume(seconds);
        let (mut records, mut rooms, mut unreadable) = (Records::new(), Vec::new(), Vec::new());
        let mut statement = self.0.prepare("SELECT id, room FROM rooms ORDER BY id")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (id, json): (i64, _) =
                (row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
            if let Ok(row) = RowId::try_from(id)
                && let Ok(record) = serde_json::from_slice::<Record>(json)
                && let Some(room) = record.restore(row, uptime)
            {
                records.insert(row, Arc::new(record));
                rooms.push(room);
            } else {
                unreadable.push(UnreadableRow { id, bytes: json.to_vec() });
            }
        }
        Ok(Contents { uptime, records, rooms, unreadable })
    }

    /// Writes all of `changes` and the time as the commit of this `number`, or nothing.
    pub fn write(
        &mut self,
        changes: &Changes,
        uptime: Uptime,
        number: i64,
    ) -> Result<(), StoreError> {
        let transaction = self.0.transaction()?;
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
        transaction.execute("UPDATE uptime SET seconds = ?", [uptime.at(Instant::now())])?;
        let table = if number % 2 == 0 { "even_commit" } else { "odd_commit" };
        transaction.execute(&format!("UPDATE {table} SET number = ?"), [number])?;
        Ok(transaction.commit()?)
    }
}

fn connect(path: &Path) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_URI;
    let mut connection = Connection::open_with_flags(path, flags)
        .map_err(|error| cause_of_failure(path, error.into()))?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_journal(path))?;
    // This waits for five seconds, like SQLite's own handler. It retries far more often, so that it
    // finds the pause between two commits on a slow disk.
    connection.busy_handler(Some(|tries| {
        sleep(Duration::from_millis(1));
        tries < 5000
    }))?;
    Ok(connection)
}

/// SQLite does not say why it cannot open a file for writing, so this asks the system.
fn cause_of_failure(path: &Path, otherwise: StoreError) -> StoreError {
    File::options().read(true).write(true).open(path).map_or_else(StoreError::Io, |_| otherwise)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

fn to_json(record: &Record) -> io::Result<String> {
    Ok(serde_json::to_string(record)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_commit_among_those_of_an_older_copy_are_noticed() {
        let (folder, uptime) = (tempfile::TempDir::new().unwrap(), Uptime::resume(0));
        let path = folder.path().join("store");
        let older = Database::bytes_with(Records::new(), &[], uptime).unwrap();
        std::fs::write(&path, &older).unwrap();
        let mut database = Database::open(&path).unwrap();
        let first = database.last_commit().unwrap();
        let [before, after] = [first + 1, first + 2].map(|number| {
            database.write(&Changes::new(), uptime, number).unwrap();
            assert_eq!(database.last_commit().unwrap(), number);
            std::fs::read(&path).unwrap()
        });
        let [older, before, after] =
            [&older, &before, &after].map(|it| it.chunks(PAGE_SIZE as usize));
        let pages = older.zip(before).zip(after);
        let mix = pages.map(|((older, before), after)| if after == before { older } else { after });
        std::fs::write(&path, Vec::from_iter(mix).concat()).unwrap();
        assert!(matches!(database.last_commit(), Err(StoreError::Damaged(_))));
    }
}
