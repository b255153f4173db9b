//! What the lobby does with each report from a table, the store or the server.

use tokio::time::Instant;

use super::{
    Lobby,
    expiry::end_room,
    stopping::stop,
    sweeps,
    waiting::{self, follow_queue},
};
use crate::{
    protocol::Goodbye,
    server::mail::{Report, TableMail},
};

pub fn read(lobby: &mut Lobby, report: Report) {
    match report {
        Report::Requeue { player, .. } if lobby.is_stopping => {
            lobby.context.tasks.dismiss(player, Goodbye::Stopping);
        }
        Report::Requeue { player, key, cancelled_by } => {
            lobby.enter(player, |lobby, id| lobby.join_queue(id, key, cancelled_by));
        }
        Report::Cancelled { by, victim } => lobby.queue.note_cancelled(by, victim, Instant::now()),
        Report::KeptWaiting(room, variant) => {
            lobby.queue.set_kept_waiting(room, variant);
            follow_queue(lobby);
        }
        Report::Watch(player, audience, now) => {
            lobby.enter(player, |lobby, id| lobby.audiences.join(id, audience, now));
        }
        Report::Show(audience, update) => lobby.audiences.tell(&audience, update),
        Report::TableClosed(id, _, Some(room))
            if room.retention.lease.is_some() && room.members.have_keys() && !lobby.is_stopping =>
        {
            lobby.rooms.keep(id, room);
        }
        Report::TableClosed(id, audience, room) => end_room(lobby, id, &audience, room),
        Report::AccountChange(id, change) => {
            lobby.rooms.visit(id, TableMail::AccountChange(change.into()), |it| {
                lobby.audiences.contains(it)
            });
        }
        Report::WhoWaits(answer) => _ = answer.send(waiting::list(lobby)),
        Report::Sweep(batch, start) => sweeps::run_batch(lobby, &batch, start),
        Report::Restore(store, rooms) => lobby.rooms.restore(store, rooms),
        Report::StoreHealthChanged => lobby.rooms.tell_tables(|| TableMail::StoreHealthChanged),
        Report::Stop { deadline } => stop(lobby, deadline),
    }
}
