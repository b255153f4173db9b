//! A table's link to the lobby, which also serves the room's spectators.

use std::{
    mem,
    task::{Context, Poll},
};

use futures::{StreamExt, channel::mpsc};

use crate::{
    net::Player,
    protocol::{Event, Snapshot},
    server::{
        directory::RoomId,
        mail::{
            AudienceId, KeptWaiting, LobbyAction, LobbyMail, LobbyMailbox, TableMail, TableMailbox,
        },
        room::Room,
    },
};

pub struct LobbyLink {
    id: RoomId,
    audience: AudienceId,
    lobby: LobbyMailbox,
    mail: mpsc::UnboundedReceiver<TableMail>,
    /// Somebody has come to watch, at some time.
    is_watched: bool,
    /// What the lobby was last told.
    kept_waiting: Option<KeptWaiting>,
    leaving: Vec<(Box<Player>, LobbyAction)>,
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

    /// `None` if the lobby is gone.
    pub fn poll_mail(&mut self, cx: &mut Context<'_>) -> Poll<Option<TableMail>> {
        self.mail.poll_next_unpin(cx)
    }

    pub fn send(&self, mail: LobbyMail) {
        self.lobby.send(mail);
    }

    /// Tells the lobby if `kept_waiting` has changed, and returns whether a wait has just begun.
    pub fn report(&mut self, kept_waiting: Option<KeptWaiting>) -> bool {
        if kept_waiting != self.kept_waiting {
            self.send(LobbyMail::KeptWaiting(self.id, kept_waiting));
        }
        mem::replace(&mut self.kept_waiting, kept_waiting).is_none() && kept_waiting.is_some()
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    pub fn add_spectator(&mut self, player: Box<Player>, snapshot: Snapshot) {
        self.is_watched = true;
        self.send(LobbyMail::Enter(
            player,
            LobbyAction::Watch(self.audience.clone(), snapshot.into()),
        ));
    }

    pub fn tell_spectators(&self, event: impl FnOnce() -> Event) {
        if self.is_watched {
            self.send(LobbyMail::Show(self.audience.clone(), event()));
        }
    }

    /// Keeps `player` until [`LobbyLink::send_leavers`].
    pub fn release(&mut self, player: Box<Player>, action: LobbyAction) {
        self.leaving.push((player, action));
    }

    /// Sends them in reverse order, so that a player whose game was cancelled is back in the queue
    /// before the opponent who cancelled it.
    pub fn send_leavers(&mut self) {
        while let Some((player, action)) = self.leaving.pop() {
            self.send(LobbyMail::Enter(player, action));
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
        self.send(LobbyMail::TableClosed(self.id, self.audience.clone(), room));
        while let Ok(mail) = self.mail.try_recv() {
            if let TableMail::Visit(player, visit) = mail {
                self.send(LobbyMail::Enter(player, LobbyAction::Visit(visit)));
            }
        }
    }
}
