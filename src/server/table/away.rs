//! A public game whose first move does not come. It keeps the whole clock, unless the player who
//! waits for that move asks for someone else, or someone else turns up.

use super::Table;
use crate::{
    game::Mark,
    protocol::{Cause, Notice},
    server::mail::LobbyMail,
};

impl Table {
    pub(super) fn is_away(&self, mark: Mark) -> bool {
        self.rules.kind().is_public() && self.seats[mark].is_away()
    }

    pub(super) fn report_away(&mut self, mark: Mark) {
        if let (true, Some(variant)) = (self.is_away(mark), self.seats[mark.other()].variant()) {
            self.seats[mark.other()].tell(Notice::OpponentAway);
            self.lobby.send(LobbyMail::Stalled(self.id, variant));
        }
    }

    /// Cancels the game, unless the player has come back meanwhile.
    pub(super) fn make_way(&mut self) {
        let on_turn = self.rules.game().next_mark();
        if self.is_away(on_turn) && self.rules.may_be_cancelled() {
            self.apply(|rules, _| rules.drop_out(on_turn, Cause::Away));
        }
    }

    /// Tells the lobby who spoiled a public game that `canceller` has dropped out of. Nobody is to
    /// blame for giving up on a player who is away.
    pub(super) fn report_spoiler(&self, canceller: Mark) {
        let spoiler = if self.is_away(canceller.other()) { canceller.other() } else { canceller };
        if let (Some(by), Some(victim)) =
            (self.seats[spoiler].origin(), self.seats[spoiler.other()].origin())
        {
            self.lobby.send(LobbyMail::Spoiled { by, victim });
        }
    }
}
