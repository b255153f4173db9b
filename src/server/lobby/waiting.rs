//! How the lobby keeps the queue and its players in step, between the games that it starts.

use tokio::time::Instant;

use super::{Lobby, fault::isolate};
use crate::{
    game::Variant,
    protocol::{Goodbye, Name, Notice, PlayerId},
    server::mail::TableMail,
};

/// The queue is short, since any two who suit each other leave it.
const MAX_LISTED: usize = 4;

/// The first in the queue, and the variant that each would like.
pub fn list(Lobby { queue, players, .. }: &mut Lobby) -> Vec<(Name, Variant)> {
    let seeker = |id| {
        let profile = &players.get_without_waking(id)?.session.profile;
        Some((profile.name().clone(), profile.variant()))
    };
    queue.ids().take(MAX_LISTED).filter_map(seeker).collect()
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
