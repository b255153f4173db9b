//! What the lobby does when no player has asked for it: on reports from tables, when a room
//! expires, and when the server stops.

use tokio::time::Instant;

use super::{Lobby, fault::isolate};
use crate::{
    protocol::{Change, Ending, Goodbye, Notice, PlayerId},
    server::{
        directory::RoomId,
        mail::{AudienceId, Report, TableMail},
        room::Room,
        table::snapshot,
    },
    session::Update,
};

pub fn read_report(lobby: &mut Lobby, report: Report) {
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
        Report::Restore(store, rooms) => lobby.rooms.restore(store, rooms),
        Report::StoreHealthChanged => lobby.rooms.tell_tables(|| TableMail::StoreHealthChanged),
        Report::Stop { deadline } => stop(lobby, deadline),
    }
}

/// Dismisses a player who is known to have hung up, and returns whether they are still there.
pub fn is_connected(lobby: &mut Lobby, id: PlayerId) -> bool {
    isolate(lobby, id, |lobby, id| {
        if lobby.players.get_mut(id).is_none_or(|player| player.has_hung_up()) {
            lobby.dismiss(id, Goodbye::InputEnded);
        }
    });
    lobby.players.get_without_waking(id).is_some()
}

/// Does what the queue asks for once it has no more pairs.
pub fn follow_queue(lobby: &mut Lobby) {
    for room in lobby.queue.take_games_to_cancel() {
        lobby.rooms.send(room, TableMail::CancelIfAway);
    }
    while let Some((id, wait)) = lobby.queue.next_delayed(Instant::now()) {
        lobby.tell(id, Notice::Delayed(wait));
    }
}

/// A player who was behind with their output gets news and games again once they have caught up.
pub fn note_status(lobby: &mut Lobby, id: PlayerId) {
    if lobby.players.get_without_waking(id).is_some_and(|it| !it.session.status().is_behind) {
        lobby.audiences.resume(id);
        lobby.queue.resume(id, Instant::now());
        lobby.start_games();
    }
}

/// Ends one room at a time, so that a wave of expiries holds up no mail.
pub fn end_expired_room(lobby: &mut Lobby) {
    if let Some((id, audience, mut room)) = lobby.rooms.take_oldest() {
        lobby.rooms.delete_from_store(&mut room);
        end_room(lobby, id, &audience, Some(room));
    }
}

/// Forgets a room, and cancels the game that nobody has come back to. If the room stays in the
/// store, its game goes on at the next server instead.
fn end_room(lobby: &mut Lobby, id: RoomId, audience: &AudienceId, room: Option<Box<Room>>) {
    let Lobby { rooms, queue, audiences, context, .. } = lobby;
    let snapshot_of = |room: &Room| snapshot::build(room, None, None, &context.config);
    rooms.remove(id, audience);
    queue.set_kept_waiting(id, None);
    if let Some(mut room) = room.filter(|it| it.retention.row.is_none())
        && room.end(Ending::Aborted)
    {
        let (now, change) = (snapshot_of(&room), Change::Ended(Ending::Aborted));
        context.game_log.record(&room, Ending::Aborted);
        context.directory.follow(&now, change, id);
        audiences.tell(audience, Update::Changed(now.into(), None, change));
    }
    match audience {
        _ if !audiences.contains(audience) => {}
        // Those who watch a name stay for the next room that has it.
        AudienceId::Name(name) if !lobby.is_stopping => {
            let vacant = snapshot_of(&Room::named(name.clone()));
            audiences.tell(audience, Update::Changed(vacant.into(), None, Change::Other));
        }
        _ => audiences.close(audience),
    }
}

fn stop(lobby: &mut Lobby, deadline: Instant) {
    lobby.is_stopping = true;
    lobby.rooms.close_store();
    while let Some((id, audience, room)) = lobby.rooms.take_oldest() {
        end_room(lobby, id, &audience, Some(room));
    }
    lobby.rooms.tell_tables(|| TableMail::Stop { deadline });
    // Spectators hear of the stop from their table, and stay until it closes.
    lobby.audiences.close_where(|audience| !lobby.rooms.has_room_watched_by(audience));
    for id in lobby.players.keys_where(|id| !lobby.audiences.is_watching(id)) {
        isolate(lobby, id, |lobby, id| lobby.dismiss(id, Goodbye::Stopping));
    }
}

/// The ports close before the lobby is told to stop, so with no table left nobody can come.
pub fn is_finished(lobby: &Lobby) -> bool {
    let Lobby { players, queue, rooms, audiences, mail, .. } = lobby;
    let is_finished =
        lobby.is_stopping && rooms.is_empty() && players.is_empty() && mail.is_empty();
    debug_assert!(!is_finished || queue.is_empty() && audiences.is_empty());
    is_finished
}
