//! Emptying a table, and handing its players back to the lobby.

use std::mem;

use tracing::error;

use super::{Table, rules::AfterGame};
use crate::{
    game::Mark,
    net::Player,
    protocol::{Ending, Event, Goodbye, Notice, Venue},
    server::mail::{LobbyMail, Purpose, TableMail},
};

impl Table {
    pub(super) fn close(&mut self, after_game: &AfterGame) {
        if let AfterGame::Rejoin(stayer, Venue::Public) = after_game {
            self.report_spoiler(stayer.other());
        }
        if *after_game != AfterGame::Disconnect(Goodbye::Stopping) {
            self.offer_spectators(Notice::OfferFreeSeat);
        }
        let moved_on = self.leaving.len();
        for mark in Mark::BOTH {
            let Some(mut player) = self.seats[mark].vacate() else { continue };
            match self.see_off(mark, &mut player, after_game) {
                Ok(purpose) => self.leaving.push((player, purpose)),
                Err(goodbye) => self.context.dismiss(player, goodbye),
            }
        }
        // Whoever moved on goes last, so that whoever was left behind has their place back first.
        self.leaving.rotate_left(moved_on);
    }

    /// Tells a player what comes next for them.
    fn see_off(
        &self,
        mark: Mark,
        player: &mut Player,
        after_game: &AfterGame,
    ) -> Result<Purpose, Goodbye> {
        let room = self.rules.kind().room();
        match after_game {
            AfterGame::Disconnect(goodbye) => return Err(*goodbye),
            _ if self.rules.kind().is_public() && player.session.is_away() => {
                player.session.rest();
                player.session.tell(Notice::LeftQueue);
            }
            AfterGame::Rejoin(stayer, venue) if *stayer == mark => {
                player.session.rejoin();
                return Ok(Purpose::Rejoin(venue.clone(), self.seats[mark.other()].origin()));
            }
            // Two scripts hang up together, and writing to the second would be a wasted call.
            AfterGame::OpponentLeft { .. } if player.check_lost() => {}
            AfterGame::OpponentLeft { forfeited: false } => {
                player.session.opponent_left(self.seated(mark.other()), room);
            }
            AfterGame::OpponentLeft { forfeited: true }
            | AfterGame::Rejoin(..)
            | AfterGame::Rest => {
                player.session.part(room);
            }
        }
        Ok(player.session.waiting_at().cloned().map_or(Purpose::Rest, Purpose::Meet))
    }

    pub(super) fn close_after_panic(&mut self) {
        error!(game = self.number, "a match ended with a panic");
        let end = self.rules.abort().map(|_| Event::End(self.view(), Ending::Aborted));
        if let Some(end) = &end {
            self.record_end(&self.view(), Ending::Aborted);
            self.tell_spectators(|| end.clone());
        }
        let seated = Mark::BOTH.map(|mark| self.seats[mark].vacate()).into_iter().flatten();
        for player in seated.chain(self.leaving.drain(..).map(|(player, _)| player)) {
            self.context.dismiss_after_panic(player, end.clone());
        }
    }
}

/// The lobby cannot stop until it has this news, so no way out of the task may skip it.
impl Drop for Table {
    fn drop(&mut self) {
        self.mail.close();
        while let Ok(mail) = self.mail.try_recv() {
            if let TableMail::Visit(player, purpose) = mail {
                self.leaving.push((player, purpose));
            }
        }
        self.lobby.send(LobbyMail::TableClosed(self.id, mem::take(&mut self.leaving)));
    }
}
