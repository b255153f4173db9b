//! What becomes of a table after a panic, which may have left its room in any state.

use tokio::time::Instant;
use tracing::error;

use super::Table;
use crate::{
    game::Mark,
    protocol::{Ending, Event, Notice},
    server::{context::Context, room::Restored, secrets::KeyTarget},
};

/// A stored room goes back to its last saved state. Any other ends, and its game is cancelled.
pub fn close(mut table: Table) {
    error!(game = table.room.running().map(|it| it.number), "a match ended with a panic");
    table.stop_clock();
    match table.store.as_ref().and_then(|store| store.last_saved(table.room.row?)) {
        Some(saved) => return_to(saved, table),
        None => {
            let end = table.context.end_game(&mut table.room, Ending::Aborted);
            if let Some(end) = &end {
                table.link.tell_spectators(|| end.clone());
            }
            dismiss_players(&mut table, end);
        }
    }
}

fn return_to(saved: Restored, mut table: Table) {
    // Dropping the old room ends its keys, so that must come before the same keys are restored.
    drop(table.room);
    let Context { keys, addresses, .. } = &*table.context;
    table.room = saved.activate(KeyTarget::Room(table.link.room_id()), keys, addresses);
    dismiss_players(&mut table, Some(Notice::RoomRolledBack.into()));
    table.save();
    table.link.tell_spectators(|| Notice::RoomEmpty.into());
    table.send_snapshots();
    table.link.close(table.room);
}

fn dismiss_players(table: &mut Table, news: Option<Event>) {
    for mark in Mark::BOTH {
        if let Some(player) = table.seats[mark].take_player(Instant::now()) {
            table.context.dismiss_after_panic(player, news.clone());
        }
    }
}
