//! A table's link to the lobby, which also serves the room's spectators.

use std::{mem, sync::Arc};

use futures::{StreamExt, channel::mpsc};

use crate::{
    game::Variant,
    net::{ClientAddress, Player},
    protocol::{Route, Snapshot},
    server::{
        directory::RoomId,
        mail::{AudienceId, LobbyMail, LobbyMailbox, Report, TableMail, TableMailbox},
        room::Room,
        secrets::IssuedKey,
    },
    session::Update,
};

pub struct LobbyLink {
    id: RoomId,
    audience: AudienceId,
    lobby: LobbyMailbox,
    mail: mpsc::UnboundedReceiver<TableMail>,
    /// Whether anybody has ever come to watch.
    is_watched: bool,
    /// The latest [`Report::KeptWaiting`].
    kept_waiting: Option<Variant>,
    /// The mail with the players who have left in this step.
    leaving: Vec<LobbyMail>,
    /// The room, once the table has given it back.
    room: Option<Box<Room>>,
}

impl LobbyLink {
    pub fn new(
        id: RoomId,
        audience: AudienceId,
        is_watched: bool,
        lobby: LobbyMailbox,
    ) -> (LobbyLink, TableMailbox) {
        let (mailbox, mail) = mpsc::unbounded();
        let link = LobbyLink {
            id,
            audience,
            lobby,
            mail,
            is_watched,
            kept_waiting: None,
            leaving: Vec::new(),
            room: None,
        };
        (link, mailbox)
    }

    pub fn room_id(&self) -> RoomId {
        self.id
    }

    /// The next mail, or `None` if the lobby has ended. Cancel-safe.
    pub async fn recv(&mut self) -> Option<TableMail> {
        self.mail.next().await
    }

    pub fn lobby(&self) -> &LobbyMailbox {
        &self.lobby
    }

    pub fn report(&self, report: Report) {
        self.lobby.send(report);
    }

    /// Tells the lobby, if `kept_waiting` has changed.
    pub fn report_kept_waiting(&mut self, kept_waiting: Option<Variant>) {
        if mem::replace(&mut self.kept_waiting, kept_waiting) != kept_waiting {
            self.report(Report::KeptWaiting(self.id, kept_waiting));
        }
    }

    /// `player` has been shown the room as it is `now`.
    pub fn add_spectator(&mut self, player: Box<Player>, now: Arc<Snapshot>) {
        self.is_watched = true;
        self.report(Report::Watch(player, self.audience.clone(), now));
    }

    /// Sends an update to the lobby once, for any number of spectators.
    pub fn pass_on(&self, update: impl FnOnce() -> Update) {
        if self.is_watched {
            self.report(Report::Show(self.audience.clone(), update()));
        }
    }

    /// Has `player` go to the lobby at the end of this step, and on by `route`.
    pub fn release(&mut self, player: Box<Player>, route: Option<Route>) {
        self.leaving.push(LobbyMail::Enter(player, route));
    }

    /// Has `player` go back to the queue at the end of this step.
    pub fn requeue(
        &mut self,
        player: Box<Player>,
        key: Option<IssuedKey>,
        cancelled_by: Option<ClientAddress>,
    ) {
        self.leaving.push(Report::Requeue { player, key, cancelled_by }.into());
    }

    /// Sends the players in reverse order, so that one whose game was cancelled is back in the
    /// queue before the opponent who cancelled it.
    pub fn send_leavers(&mut self) {
        while let Some(mail) = self.leaving.pop() {
            self.lobby.send(mail);
        }
    }

    pub fn close(mut self, room: Box<Room>) {
        self.room = Some(room);
    }
}

/// The lobby cannot stop until it hears that the table has closed, so no way out may skip that.
impl Drop for LobbyLink {
    fn drop(&mut self) {
        self.mail.close();
        self.send_leavers();
        let room = self.room.take();
        self.report(Report::TableClosed(self.id, self.audience.clone(), room));
        while let Ok(mail) = self.mail.try_recv() {
            mail.returned(self.id).into_iter().for_each(|it| self.lobby.send(it));
        }
    }
}
