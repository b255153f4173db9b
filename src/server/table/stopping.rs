//! What becomes of a table when the server stops.

use tokio::time::Instant;

use super::{Table, keeping::key_to_show, snapshot};
use crate::{
    game::Mark,
    protocol::{Ending, Goodbye, Notice},
};

/// A room that is safely in the store closes at once. Any other game has until `deadline`.
pub fn begin(table: &mut Table, deadline: Instant) {
    (table.timers.stop_at, table.is_unsettled) = (Some(deadline), true);
    match snapshot::of_table(table).is_saved {
        Some(true) => return suspend(table),
        Some(false) => {}
        // The next server cannot have the store for as long as a table holds it.
        None => table.keeper = None.into(),
    }
    let grace = deadline - Instant::now();
    if table.room.running().is_some() && !grace.is_zero() {
        Mark::BOTH.into_iter().for_each(|mark| table.seats[mark].tell(Notice::Stopping(grace)));
        table.link.pass_on(|| Notice::Stopping(grace).into());
    }
}

/// The grace has run out.
pub fn end_grace(table: &mut Table) {
    match table.room.retention.row {
        Some(_) => suspend(table),
        None => table.end(Ending::Aborted),
    }
}

/// Closes the players of a stored room, and leaves their seats, game and offers as they are.
pub fn suspend(table: &mut Table) {
    let now = Instant::now();
    let players = Mark::BOTH.map(|mark| table.seats[mark].take_player(now));
    table.timers.stop_clock();
    (table.room.retention.last_visit, table.is_unsettled) = (now, false);
    table.keeper.save(&mut table.room, &table.seats);
    for (mark, player) in Mark::BOTH.into_iter().zip(players) {
        let (Some(mut player), Some(store), Some(key)) =
            (player, table.keeper.store(), table.room.members.key_of(mark))
        else {
            continue;
        };
        let (is_on_disk, key) = (store.flush(), key_to_show(&player, &table.room, mark, key));
        table.context.tasks.spawn(async move {
            player.tell(match is_on_disk.await {
                true => Notice::RoomSaved(key),
                false => Notice::LastSaveFailed(key),
            });
            player.close(Goodbye::Stopping).await;
        });
    }
}
