//! Serving spectators, who stay in the lobby so that their table never waits for them.

use tokio::{task::yield_now, time::Instant};

use super::{Lobby, State};
use crate::{
    protocol::{ChatText, Goodbye, Notice, PlayerId, Refusal, Speaker},
    server::mail::Purpose,
};

impl Lobby {
    /// One in each round, since that is a write, and a move that comes meanwhile waits for it.
    pub(super) async fn serve_a_spectator(&mut self) {
        if let Some(id) = self.audiences.next_due() {
            self.isolate(id, |lobby, id| {
                lobby.pass_on_news(id);
                lobby.serve(id);
            });
            yield_now().await;
        }
    }

    fn pass_on_news(&mut self, id: PlayerId) {
        let Some(player) = self.guests.about_to_run(id) else { return };
        match (self.audiences.pass_on(&mut player.session), self.state) {
            (false, _) => {}
            (true, State::Stopping) => self.dismiss(id, Goodbye::Stopping),
            (true, State::Open) => {
                self.tell(id, Notice::PlayersLeft);
                self.move_on(id, Purpose::Rest);
            }
        }
    }

    /// In the lobby only spectators have anyone to talk to: each other.
    pub(super) fn say(&mut self, id: PlayerId, text: ChatText) -> Result<(), Refusal> {
        let (Some(player), Some((table, budget))) =
            (self.guests.about_to_run(id), self.audiences.chat_of(id))
        else {
            return Err(Refusal::NobodyToHear);
        };
        let from = Speaker::Spectator(player.session.name().clone());
        let chat = budget.speak(player, from, text, Instant::now())?;
        self.audiences.tell(table, chat);
        // Their own line comes back before the answer to their next.
        self.pass_on_news(id);
        Ok(())
    }
}
