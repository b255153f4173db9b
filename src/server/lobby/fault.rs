//! Confines a panic in the lobby to the one player who was being served.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tracing::error;

use super::Lobby;
use crate::protocol::PlayerId;

/// Does `work` for one player. They stay in the lobby meanwhile, so after a panic they can be told.
pub fn isolate(lobby: &mut Lobby, id: PlayerId, work: impl FnOnce(&mut Lobby, PlayerId)) {
    if catch_unwind(AssertUnwindSafe(|| work(lobby, id))).is_err() {
        error!(guest = id, "serving a player ended with a panic");
        if let Some((player, _)) = lobby.take(id) {
            lobby.context.tasks.dismiss_after_panic(player, None);
        }
    }
}
