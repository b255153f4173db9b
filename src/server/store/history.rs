//! The rows of the `history` table. They are never all in memory, so they have columns and not
//! JSON, which would make the file twice as large.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use rusqlite::{Connection, Row, params_from_iter, types::Value};

use crate::{
    game::{AnyGame, ByMark, Move},
    protocol::{AccountId, Ending, HISTORY_LENGTH, PlayedGame, variant_name, variant_named},
    server::{accounts::Histories, stored_name::StoredName},
    unix_time,
};

const INSERT: &str = "REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
/// The start of the year 9999. A later time could not be written as a date.
const LATEST: u64 = 253_370_764_800;

/// The types of the table's columns, in order.
type Columns = (i64, i64, i64, String, String, String, Vec<u8>, u8, Option<String>);

/// Adds `games`, and deletes those that they push out of their accounts' histories.
pub fn write(database: &Connection, games: &Histories) -> rusqlite::Result<()> {
    let mut insert = database.prepare(INSERT)?;
    let mut trim = database.prepare("DELETE FROM history WHERE account = ? AND number <= ? - ?")?;
    for (account, number, played) in games.all() {
        let PlayedGame { ended, names, game, given, ending } = &**played;
        let ended = unix_time::to_seconds(*ended) as i64;
        let [x, o] = [&names.x, &names.o].map(|it| String::from(StoredName(it.clone())));
        let moves = Vec::from_iter(game.moves().map(Move::number));
        let forfeit = ending.dropout_and_cause().and_then(|it| serde_json::to_string(&it).ok());
        insert.execute((
            account,
            number,
            ended,
            x,
            o,
            variant_name(game.variant()),
            moves,
            given,
            forfeit,
        ))?;
        trim.execute((account, number, HISTORY_LENGTH))?;
    }
    Ok(())
}

/// A row that holds no valid game is left out.
pub fn read(
    database: &Connection,
    account: AccountId,
    numbers: Range<u32>,
) -> rusqlite::Result<BTreeMap<u32, Arc<PlayedGame>>> {
    let query = "SELECT * FROM history WHERE account = ? AND number >= ? AND number < ?";
    let mut statement = database.prepare(query)?;
    let rows = statement.query_map((account, numbers.start, numbers.end), |row| {
        Ok(row.get(1).ok().zip(game_in(row).map(Arc::new)))
    })?;
    rows.filter_map(Result::transpose).collect()
}

/// Copies rows until one cannot be read.
pub fn copy(from: &Connection, to: &Connection) -> rusqlite::Result<()> {
    let (mut select, mut insert) = (from.prepare("SELECT * FROM history")?, to.prepare(INSERT)?);
    let (columns, mut rows) = (insert.parameter_count(), select.query([])?);
    while let Some(row) = rows.next()? {
        let values: rusqlite::Result<Vec<Value>> = (0..columns).map(|it| row.get(it)).collect();
        insert.execute(params_from_iter(values?))?;
    }
    Ok(())
}

/// Plays the moves again, so that only a legal position comes back.
fn game_in(row: &Row) -> Option<PlayedGame> {
    let (_, _, ended, x, o, variant, moves, given, forfeit) = Columns::try_from(row).ok()?;
    let game = AnyGame::replay(variant_named(&variant)?, &moves)?;
    let ending = match forfeit {
        Some(json) => {
            serde_json::from_str(&json).ok().map(|(by, cause)| Ending::Forfeited(by, cause))?
        }
        None => Ending::Played(game.outcome()?),
    };
    let [x, o] = [x, o].map(|it| StoredName::try_from(it).ok());
    let ended = unix_time::from_seconds(u64::try_from(ended).ok()?.min(LATEST));
    Some(PlayedGame { ended, names: ByMark { x: x?.0, o: o?.0 }, game, given, ending })
}
