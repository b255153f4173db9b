//! Giving guests what they came for: an opponent, the computer, or a table to watch.

use super::{Lobby, State};
use crate::{
    game::{ByMark, Computer, Mark},
    protocol::{Challenge, Goodbye, Notice, PlayerId, Refusal},
    server::{
        directory::TableId,
        mail::{LobbyMail, Purpose, TableMail},
        table::{Kind, Opponent, Seat, Table},
    },
};

impl Lobby {
    /// A guest stops waiting or watching, for a new purpose.
    pub(super) fn move_on(&mut self, id: PlayerId, purpose: Purpose) {
        let Some(player) = self.guests.get_mut(id) else { return };
        player.session.rest();
        self.audiences.leave(id);
        self.stop_waiting(id);
        self.route(id, purpose);
    }

    /// A guest has room for output again, so what was held back for lack of it goes on.
    pub(super) fn go_on(&mut self, id: PlayerId) {
        self.audiences.resume(id);
        let player = self.guests.about_to_run(id);
        if let Some(venue) = player.and_then(|player| player.session.waiting_at().cloned()) {
            self.stop_waiting(id);
            self.route(id, Purpose::Meet(venue));
        }
    }

    pub(super) fn route(&mut self, id: PlayerId, purpose: Purpose) {
        match purpose {
            Purpose::Watch(table) => self.audiences.join(id, table),
            Purpose::Visit(table) | Purpose::Return(table, _)
                if self.tables.contains_key(&table) =>
            {
                self.visit(id, table, purpose)
            }
            Purpose::Visit(_) => {
                self.tell(id, Notice::PlayersLeft);
                self.route(id, Purpose::Rest);
            }
            Purpose::Return(..) => {
                self.tell(id, Refusal::WrongKey);
                self.route(id, Purpose::Rest);
            }
            _ if self.state == State::Stopping => self.dismiss(id, Goodbye::Stopping),
            Purpose::Rest => {}
            Purpose::Meet(venue) => self.meet(id, venue, None),
            Purpose::Rejoin(venue, by) => self.rejoin(id, venue, by),
            Purpose::PlayComputer(challenge) => self.play_computer(id, challenge),
        }
    }

    fn play_computer(&mut self, id: PlayerId, Challenge { level, side, opening }: Challenge) {
        if let Some(mut player) = self.take(id) {
            let earlier = player.session.meet_computer();
            let computer = Computer::new(
                level,
                self.context.config.search_budget,
                self.context.config.seed,
                earlier,
            );
            let opponent = Opponent::new(computer, player.origin(), self.context.thinker.clone());
            let mut seats = ByMark { x: Seat::Person(player), o: Seat::Computer(opponent) };
            if side == Mark::O {
                seats.swap();
            }
            self.open_table(Kind::Computer { opening, side: side.other() }, seats);
        }
    }

    pub(super) fn open_table(&mut self, kind: Kind, seats: ByMark<Seat>) -> TableId {
        self.tables_opened += 1;
        let id = self.tables_opened;
        let table = Table::spawn(id, kind, seats, self.mailbox.clone(), &self.context);
        self.tables.insert(id, table);
        id
    }

    /// Sends a guest to a table, which seats them or hands them back to watch.
    pub(super) fn visit(&mut self, id: PlayerId, table: TableId, purpose: Purpose) {
        if let (Some(player), Some(mailbox)) = (self.take(id), self.tables.get(&table))
            && let Err(undelivered) = mailbox.unbounded_send(TableMail::Visit(player, purpose))
            && let TableMail::Visit(player, purpose) = undelivered.into_inner()
        {
            // The table has just closed. They come in again, behind the news of that.
            self.mailbox.send(LobbyMail::Enter(player, purpose));
        }
    }
}
