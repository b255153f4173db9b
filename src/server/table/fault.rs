//! The task around a table, which confines a panic to that one room.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Instrument, debug_span, error};

use super::Table;
use crate::{
    game::Mark,
    protocol::{Change, Ending, Notice, OwnSeat},
    server::{context::Context, secrets::KeyTarget},
    session::Update,
};

/// Runs `table` in a task of its own. If it has no player, a visitor must be on the way.
pub fn spawn(mut table: Table) {
    let (id, kind) = (table.link.room_id(), table.room.rules.kind);
    let span = debug_span!(parent: None, "match", table = id, kind);
    let tasks = table.context.tasks.clone();
    let task = async move {
        // The table lives outside the future that may panic, so its players can still be told.
        match AssertUnwindSafe(table.run()).catch_unwind().await {
            Ok(()) => table.link.close(table.room),
            Err(_) => close_after_panic(table),
        }
    };
    tasks.spawn(task.instrument(span));
}

/// A panic may have left the room in any state. So a stored room goes back to its last saved state,
/// and any other ends with its game cancelled.
fn close_after_panic(mut table: Table) {
    error!(game = table.room.running().map(|it| it.number), "a match ended with a panic");
    let players = Mark::BOTH.map(|mark| table.seats[mark].take_player(Instant::now()));
    table.timers.stop_clock();
    let tasks = table.context.tasks.clone();
    let saved = table.keeper.store().and_then(|store| store.last_saved(table.room.retention.row?));
    let Some(saved) = saved else {
        let was_running = table.room.running().is_some();
        table.end(Ending::Aborted);
        for (mark, player) in Mark::BOTH.into_iter().zip(players) {
            let (seat, change) = (OwnSeat { mark, key: None }, Change::Ended(Ending::Aborted));
            let end = table.latest.clone().map(|now| Update::Changed(now, Some(seat), change));
            if let Some(player) = player {
                tasks.dismiss_after_panic(player, end.filter(|_| was_running));
            }
        }
        return;
    };
    for player in players.into_iter().flatten() {
        tasks.dismiss_after_panic(player, Some(Notice::RoomRolledBack.into()));
    }
    // Dropping the old room ends its keys, so that must come before the same keys are restored.
    drop(table.room);
    let Context { keys, addresses, .. } = &*table.context;
    table.room = saved.activate(KeyTarget::Room(table.link.room_id()), keys, addresses);
    table.keeper.save(&mut table.room, &table.seats);
    table.link.pass_on(|| Notice::RoomEmpty.into());
    table.publish();
    table.link.close(table.room);
}
