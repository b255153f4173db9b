//! A table's link to the lobby, which also serves the table's spectators.

use std::mem;

use futures::{StreamExt, channel::mpsc};

use crate::{
    net::Player,
    protocol::Event,
    server::{
        directory::TableId,
        mail::{LobbyMail, LobbyMailbox, Purpose, TableMail, TableMailbox, TableState},
    },
};

pub struct LobbyLink {
    table: TableId,
    lobby: LobbyMailbox,
    mail: mpsc::UnboundedReceiver<TableMail>,
    /// Somebody has come to watch, at some time.
    is_watched: bool,
    /// What the lobby was last told.
    state: TableState,
    /// Players who go to the lobby with the news that the table has closed.
    leaving: Vec<(Box<Player>, Purpose)>,
}

impl LobbyLink {
    pub fn new(table: TableId, lobby: LobbyMailbox) -> (LobbyLink, TableMailbox) {
        let (mailbox, mail) = mpsc::unbounded();
        let (state, leaving) = (TableState::Active, Vec::new());
        (LobbyLink { table, lobby, mail, is_watched: false, state, leaving }, mailbox)
    }

    pub fn table(&self) -> TableId {
        self.table
    }

    /// `None` if the lobby is gone. Cancel-safe.
    pub async fn receive(&mut self) -> Option<TableMail> {
        self.mail.next().await
    }

    pub fn send(&self, mail: LobbyMail) {
        self.lobby.send(mail);
    }

    /// Tells the lobby of `state` if that is news, and returns the previous one.
    pub fn report(&mut self, state: TableState) -> TableState {
        if state != self.state {
            self.send(LobbyMail::TableChanged(self.table, state));
        }
        mem::replace(&mut self.state, state)
    }

    pub fn add_spectator(&mut self, player: Box<Player>) {
        self.is_watched = true;
        self.send(LobbyMail::Enter(player, Purpose::Watch(self.table)));
    }

    pub fn tell_spectators(&self, event: impl Into<Event>) {
        if self.is_watched {
            self.send(LobbyMail::Show(self.table, event.into()));
        }
    }

    /// Keeps `player` until the table closes, so that they never find its room still taken.
    pub fn return_on_close(&mut self, player: Box<Player>, purpose: Purpose) {
        self.leaving.push((player, purpose));
    }

    pub fn take_leaving(&mut self) -> Vec<(Box<Player>, Purpose)> {
        mem::take(&mut self.leaving)
    }
}

/// The lobby cannot stop until it hears that the table has closed, so no way out may skip that.
impl Drop for LobbyLink {
    fn drop(&mut self) {
        self.mail.close();
        while let Ok(mail) = self.mail.try_recv() {
            if let TableMail::Visit(player, purpose) = mail {
                self.return_on_close(player, purpose);
            }
        }
        let players = self.take_leaving();
        self.send(LobbyMail::TableClosed(self.table, players));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Notice;

    #[test]
    fn an_unwatched_table_mails_the_lobby_only_that_it_has_closed() {
        let (lobby, mut mail) = tokio::sync::mpsc::unbounded_channel();
        let (link, mailbox) = LobbyLink::new(7, LobbyMailbox(lobby));
        link.tell_spectators(Notice::StillHere);
        drop(link);
        assert!(matches!(mail.try_recv(), Ok(LobbyMail::TableClosed(7, _))));
        assert!(mail.is_empty() && mailbox.is_closed());
    }
}
