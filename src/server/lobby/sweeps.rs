//! The lobby's part in a [sweep](crate::server::sweep).

use std::sync::Arc;

use super::{Lobby, fault::isolate};
use crate::{
    protocol::PlayerId,
    server::{
        mail::TableMail,
        sweep::{Batch, Cursor, Order},
    },
};

/// How many players or tables a batch has.
const BATCH_SIZE: usize = 8;

pub fn run_batch(lobby: &mut Lobby, batch: &Batch, start: Cursor) {
    lobby.sweep = Arc::downgrade(&batch.sweep);
    match start {
        Cursor::Players(first) => {
            let ids = Vec::from_iter(lobby.players.keys_from(first).take(BATCH_SIZE));
            batch.continue_at(ids.last().map_or(Cursor::Tables(0), |it| Cursor::Players(it + 1)));
            ids.into_iter().for_each(|id| isolate(lobby, id, |lobby, id| _ = apply(lobby, id)));
        }
        Cursor::Tables(first) => {
            for id in lobby.rooms.tables_from(first).take(BATCH_SIZE) {
                batch.continue_at(Cursor::Tables(id + 1));
                lobby.rooms.send(id, TableMail::Sweep(batch.clone()));
            }
        }
    }
}

/// Applies the running sweep, if there is one, to a player. Returns whether it has closed them.
pub fn apply(lobby: &mut Lobby, id: PlayerId) -> bool {
    let Some(sweep) = lobby.sweep.upgrade() else { return false };
    let order = lobby.players.get_without_waking(id).and_then(|player| sweep.check(player));
    match order {
        Some(Order::Tell(update)) => lobby.tell(id, update.clone()),
        Some(&Order::Close(goodbye)) => lobby.dismiss(id, goodbye),
        None => {}
    }
    matches!(order, Some(Order::Close(_)))
}
