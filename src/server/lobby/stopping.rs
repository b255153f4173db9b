//! What becomes of the lobby when the server stops.

use tokio::time::Instant;

use super::{Lobby, expiry::end_room, fault::isolate};
use crate::{protocol::Goodbye, server::mail::TableMail};

pub fn stop(lobby: &mut Lobby, deadline: Instant) {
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
