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
        mail::{AudienceId, LobbyMail, LobbyMailbox, Purpose, Stall, TableMail, TableMailbox},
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
    stall: Option<Stall>,
    leaving: Vec<(Box<Player>, Purpose)>,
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
            stall: None,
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

    /// Tells the lobby of `stall` if that is news, and returns whether the game has just stalled.
    pub fn report(&mut self, stall: Option<Stall>) -> bool {
        if stall != self.stall {
            self.send(LobbyMail::Stalled(self.id, stall));
        }
        mem::replace(&mut self.stall, stall).is_none() && stall.is_some()
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    pub fn add_spectator(&mut self, player: Box<Player>, snapshot: Snapshot) {
        self.is_watched = true;
        self.send(LobbyMail::Enter(player, Purpose::Watch(self.audience.clone(), snapshot.into())));
    }

    pub fn tell_spectators(&self, event: impl FnOnce() -> Event) {
        if self.is_watched {
            self.send(LobbyMail::Show(self.audience.clone(), event()));
        }
    }

    /// Keeps `player` until [`LobbyLink::send_leavers`].
    pub fn release(&mut self, player: Box<Player>, purpose: Purpose) {
        self.leaving.push((player, purpose));
    }

    /// Whoever moved on first goes last, so that the player left behind has their place back first.
    pub fn send_leavers(&mut self) {
        while let Some((player, purpose)) = self.leaving.pop() {
            self.send(LobbyMail::Enter(player, purpose));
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
                self.send(LobbyMail::Enter(player, Purpose::Visit(visit)));
            }
        }
    }
}
