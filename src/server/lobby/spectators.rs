//! How the lobby serves those who watch a room.

use super::{Lobby, fault::isolate};
use crate::{
    protocol::{Action, Goodbye, Notice, PlayerId, Refusal, Speaker},
    scheduler::next_round,
};

/// Serves one spectator and then yields, since a move that comes meanwhile has to wait for that.
pub async fn serve(lobby: &mut Lobby, id: PlayerId) {
    isolate(lobby, id, |lobby, id| {
        pass_on_news(lobby, id);
        lobby.serve(id);
    });
    next_round().await;
}

/// The only action that needs no seat is chat, which reaches the other spectators.
pub fn act(lobby: &mut Lobby, id: PlayerId, action: Action) -> Result<(), Refusal> {
    let Action::Say(text) = action else { return Err(Refusal::NotPlaying) };
    let speaker = lobby.players.get_without_waking(id).zip(lobby.audiences.chat_of(id));
    let (player, (audience, limit)) = speaker.ok_or(Refusal::NobodyToHear)?;
    let from = Speaker::Spectator(player.session.profile.name().clone());
    let line = limit.speak(&lobby.context, player, from, text)?;
    lobby.audiences.tell(&audience, line);
    // The speaker's own line comes back before the answer to their next.
    pass_on_news(lobby, id);
    lobby.tell(id, Notice::OnlySpectatorsHear);
    Ok(())
}

fn pass_on_news(lobby: &mut Lobby, id: PlayerId) {
    let Some(player) = lobby.players.get_without_waking(id) else { return };
    let has_seen_all = lobby.audiences.pass_on(player);
    if has_seen_all && lobby.is_stopping {
        lobby.dismiss(id, Goodbye::Stopping);
    } else if has_seen_all {
        player.session.show_snapshot();
        player.tell(Notice::PlayersLeft);
        lobby.return_to_menu(id);
    }
}
