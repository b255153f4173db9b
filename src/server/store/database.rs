//! The store's format in SQLite: one row of JSON for each room and each account, the accounts'
//! [`history`], the host's [`Policy`], the [`Uptime`], and the numbers of the last two commits.

use std::{
    collections::BTreeMap, fs::File, io, ops::Range, path::Path, sync::Arc, thread::sleep,
    time::Duration,
};

use rusqlite::{Connection, MAIN_DB, OpenFlags, config::DbConfig};
use serde::Serialize;
use tokio::time::Instant;

use super::{
    changes::{Changes, Records},
    error::StoreError,
    history,
    location::has_journal,
};
use crate::{
    protocol::{AccountId, PlayedGame},
    server::{
        accounts::Account,
        policy::Policy,
        room::{Record, Restored, RowId},
        uptime::Uptime,
    },
};

/// The step from each version of the format to the next. A change to the tables, to [`Record`],
/// [`Account`] or [`Policy`] needs a new one, and a file in `tests/stores`.
const MIGRATIONS: [&str; 4] = [
    "CREATE TABLE rooms (id INTEGER PRIMARY KEY, room TEXT NOT NULL);
     CREATE TABLE uptime (seconds INTEGER NOT NULL);
     INSERT INTO uptime VALUES (0);",
    // The numbers start at random, so that no two stores have the same. The fields that this
    // version adds to a record have defaults.
    "CREATE TABLE even_commit (number INTEGER NOT NULL);
     CREATE TABLE odd_commit (number INTEGER NOT NULL);
     INSERT INTO even_commit VALUES (abs(random() / 4) * 2);
     INSERT INTO odd_commit SELECT number + 1 FROM even_commit;",
    "CREATE TABLE accounts (id INTEGER PRIMARY KEY, account TEXT NOT NULL);
     CREATE TABLE history (
         account INTEGER, number INTEGER, ended INTEGER NOT NULL, x TEXT NOT NULL, o TEXT NOT NULL,
         variant TEXT NOT NULL, moves BLOB NOT NULL, given INTEGER NOT NULL, forfeit TEXT,
         PRIMARY KEY (account, number)
     ) WITHOUT ROWID;",
    "CREATE TABLE policy (policy TEXT NOT NULL);
     INSERT INTO policy VALUES ('{}');",
];
const FIRST_WITH_ACCOUNTS: i32 = 3;
const FIRST_WITH_POLICY: i32 = 4;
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
        let database = Database(connection);
        if database.has_accounts()? {
            // The histories may be a hundred times as large as the rest, and a start reads none.
            ["sqlite_schema", "rooms", "accounts"]
                .into_iter()
                .try_for_each(|it| database.check(it))?;
        } else {
            database.check_all()?;
        }
        Ok(database)
    }

    pub fn check_all(&self) -> Result<(), StoreError> {
        self.check("1")
    }

    /// `scope` is a table, or else the most faults to look for.
    fn check(&self, scope: &str) -> Result<(), StoreError> {
        let check = format!("PRAGMA quick_check({scope})");
        match self.0.query_row(&check, [], |it| it.get::<_, String>(0))? {
            finding if finding == "ok" => Ok(()),
            finding => Err(StoreError::Damaged(finding.lines().last().unwrap_or_default().into())),
        }
    }

    fn has_accounts(&self) -> Result<bool, StoreError> {
        Ok(pragma(&self.0, "user_version")? >= FIRST_WITH_ACCOUNTS)
    }

    /// A new store in memory with these rows, and as much of the histories as `old` still has.
    pub fn new(
        unreadable: &[UnreadableRow],
        old: Option<&Database>,
    ) -> Result<Database, StoreError> {
        let mut database = Database(Connection::open_in_memory()?);
        database.0.pragma_update(None, "page_size", PAGE_SIZE)?;
        database.0.pragma_update(None, "application_id", APPLICATION_ID)?;
        database.migrate()?;
        for UnreadableRow { id, bytes } in unreadable {
            database.0.execute("INSERT INTO rooms VALUES (?, CAST(? AS TEXT))", (id, bytes))?;
        }
        if let Some(old) = old {
            let transaction = database.0.transaction()?;
            let _ = history::copy(&old.0, &transaction);
            transaction.commit()?;
        }
        Ok(database)
    }

    /// Writes each of `changes` to this store in memory, and returns the bytes of its file.
    pub fn bytes_with(
        &mut self,
        changes: &[&Changes],
        uptime: Uptime,
    ) -> Result<Vec<u8>, StoreError> {
        changes.iter().try_for_each(|it| self.write(it, uptime, self.last_commit()? + 1))?;
        // The histories may have come from another server's file, which was copied over this one's.
        self.0.execute("DELETE FROM history WHERE account NOT IN (SELECT id FROM accounts)", [])?;
        Ok(self.0.serialize(MAIN_DB)?.to_vec())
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

    /// How many rooms and how many accounts there are.
    pub fn count(&self) -> Result<(u32, u32), StoreError> {
        let count =
            |table| self.0.query_one(&format!("SELECT count(*) FROM {table}"), [], |it| it.get(0));
        Ok((count("rooms")?, if self.has_accounts()? { count("accounts")? } else { 0 }))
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
        let (mut records, mut rooms, mut unreadable) = (Records::default(), Vec::new(), Vec::new());
        let mut statement = self.0.prepare("SELECT id, room FROM rooms ORDER BY id")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (id, json): (i64, _) =
                (row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
            if let Ok(row) = RowId::try_from(id)
                && let Ok(record) = serde_json::from_slice::<Record>(json)
                && let Some(room) = record.restore(row, uptime)
            {
                records.rooms.insert(row, Arc::new(record));
                rooms.push(room);
            } else {
                unreadable.push(UnreadableRow { id, bytes: json.to_vec() });
            }
        }
        if self.has_accounts()? {
            records.accounts = self.read_accounts()?;
        }
        if pragma(&self.0, "user_version")? >= FIRST_WITH_POLICY {
            records.policy = self.read_policy()?;
        }
        Ok(Contents { uptime, records, rooms, unreadable })
    }

    /// Going on without an account would give its name away and forfeit its games, so one that
    /// cannot be read is an error.
    fn read_accounts(&self) -> Result<BTreeMap<AccountId, Arc<Account>>, StoreError> {
        let mut statement = self.0.prepare("SELECT id, account FROM accounts")?;
        let read = |row: &rusqlite::Row| {
            let (id, json) = (row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
            let account = serde_json::from_slice::<Account>(json).ok();
            let account = account.filter(|it| it.name().account() == Some(id));
            let damage = || StoreError::Damaged(format!("account {id} cannot be read"));
            Ok((id, Arc::new(account.ok_or_else(damage)?)))
        };
        statement.query_and_then([], read)?.collect()
    }

    /// Going on without the bans would let everyone in, so this too is an error.
    fn read_policy(&self) -> Result<Arc<Policy>, StoreError> {
        let read = |row: &rusqlite::Row| {
            Ok(serde_json::from_slice(row.get_ref(0)?.as_bytes().unwrap_or_default()).ok())
        };
        let policy = self.0.query_one("SELECT policy FROM policy", [], read)?;
        policy.map(Arc::new).ok_or(StoreError::Damaged("its bans cannot be read".into()))
    }

    pub fn history(
        &self,
        account: AccountId,
        numbers: Range<u32>,
    ) -> Result<BTreeMap<u32, Arc<PlayedGame>>, StoreError> {
        Ok(history::read(&self.0, account, numbers)?)
    }

    /// Writes all of `changes` and the time as the commit of this `number`, or nothing.
    pub fn write(
        &mut self,
        changes: &Changes,
        uptime: Uptime,
        number: i64,
    ) -> Result<(), StoreError> {
        let transaction = self.0.transaction()?;
        write_rows(&transaction, "rooms", &changes.rooms)?;
        write_rows(&transaction, "accounts", &changes.accounts)?;
        history::write(&transaction, &changes.games)?;
        for (id, _) in changes.accounts.iter().filter(|(_, change)| change.is_none()) {
            transaction.execute("DELETE FROM history WHERE account = ?", [id])?;
        }
        if let Some(policy) = changes.policy.as_deref() {
            let json = serde_json::to_string(policy).map_err(io::Error::from)?;
            transaction.execute("UPDATE policy SET policy = ?", [json])?;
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

fn write_rows(
    connection: &Connection,
    table: &str,
    changes: &BTreeMap<u32, Option<Arc<impl Serialize>>>,
) -> Result<(), StoreError> {
    let mut save = connection.prepare(&format!("REPLACE INTO {table} VALUES (?, ?)"))?;
    let mut delete = connection.prepare(&format!("DELETE FROM {table} WHERE id = ?"))?;
    for (id, change) in changes {
        match change.as_deref().map(serde_json::to_string) {
            Some(json) => save.execute((id, json.map_err(io::Error::from)?))?,
            None => delete.execute([id])?,
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_commit_among_those_of_an_older_copy_are_noticed() {
        let (folder, uptime) = (tempfile::TempDir::new().unwrap(), Uptime::resume(0));
        let path = folder.path().join("store");
        let older = Database::new(&[], None).unwrap().bytes_with(&[], uptime).unwrap();
        std::fs::write(&path, &older).unwrap();
        let mut database = Database::open(&path).unwrap();
        let first = database.last_commit().unwrap();
        let [before, after] = [first + 1, first + 2].map(|number| {
            database.write(&Changes::default(), uptime, number).unwrap();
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
