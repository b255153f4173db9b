//! The end of a room that has no table.

use std::sync::Arc;

use super::Lobby;
use crate::{
    protocol::{Change, Ending},
    server::{directory::RoomId, mail::AudienceId, room::Room, table::snapshot},
    session::Update,
};

/// Ends one room at a time, so that a wave of expiries holds up no mail.
pub fn end_expired_room(lobby: &mut Lobby) {
    if let Some((id, audience, mut room)) = lobby.rooms.take_oldest() {
        lobby.rooms.delete_from_store(&mut room);
        end_room(lobby, id, &audience, Some(room));
    }
}

/// Forgets a room, and cancels the game that nobody has come back to. If the room stays in the
/// store, its game goes on at the next server instead.
pub fn end_room(lobby: &mut Lobby, id: RoomId, audience: &AudienceId, room: Option<Box<Room>>) {
    let Lobby { rooms, queue, audiences, context, .. } = lobby;
    let snapshot_of = |room: &Room| snapshot::build(room, None, None, &context.config);
    rooms.remove(id, audience);
    queue.set_kept_waiting(id, None);
    if room.as_ref().is_none_or(|it| it.name.is_some()) {
        context.accounts.lock().forget_room(id);
    }
    if let Some(mut room) = room.filter(|it| it.retention.row.is_none())
        && room.end(Ending::Aborted)
    {
        let (now, change) = (Arc::new(snapshot_of(&room)), Change::Ended(Ending::Aborted));
        context.game_log.record(&room, Ending::Aborted);
        context.directory.follow(&now, change, id);
        audiences.tell(audience, Update::Changed(now, None, change));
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
