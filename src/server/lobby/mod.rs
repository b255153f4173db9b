//! The lobby task. Its guests are all the players who are not at a table: those who wait, watch or
//! rest. It never awaits a socket, and only stopping has to touch all of them at once.

mod audiences;
mod backoff;
mod candidate;
mod feed;
mod gate;
mod matchmaking;
mod meeting;
mod routing;
mod wake_set;
mod watching;

use std::{
    future::ready,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use tokio::{sync::mpsc, time::Instant};
use tracing::error;

use self::{
    audiences::Audiences, backoff::Backoff, gate::Gate, matchmaking::Matchmaking, wake_set::WakeSet,
};
use super::{
    context::Context,
    directory::TableId,
    mail::{LobbyMail, LobbyMailbox, Purpose, TableMail, TableMailbox},
};
use crate::{
    net::{Player, Timer},
    protocol::{Event, Goodbye, PlayerId, Refusal},
    session::Request,
};

/// Taken singly, a wave of mail could use up the task's budget and leave none for the guests.
const MAIL_BATCH: usize = 128;

/// For keys that the server makes up. No client can choose them, so the hash need not resist that.
type IdMap<K, V> = rustc_hash::FxHashMap<K, V>;

pub struct Lobby {
    state: State,
    guests: WakeSet<PlayerId, Box<Player>>,
    gate: Gate,
    matchmaking: Matchmaking,
    audiences: Audiences,
    /// Every table whose last mail has yet to come.
    tables: IdMap<TableId, TableMailbox>,
    tables_opened: TableId,
    mail: mpsc::UnboundedReceiver<LobbyMail>,
    /// For new tables to write back to, and for visitors who found theirs closed.
    mailbox: LobbyMailbox,
    context: Arc<Context>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// No game starts, and only spectators may stay.
    Stopping,
}

impl Lobby {
    pub fn new(context: Arc<Context>) -> (Lobby, LobbyMailbox) {
        let (sender, mail) = mpsc::unbounded_channel();
        let mailbox = LobbyMailbox(sender);
        let lobby = Lobby {
            state: State::Open,
            guests: WakeSet::new(),
            gate: Gate::new(Backoff::new(context.config.max_per_ip.is_some())),
            matchmaking: Matchmaking::default(),
            audiences: Audiences::default(),
            tables: IdMap::default(),
            tables_opened: 0,
            mail,
            mailbox: mailbox.clone(),
            context,
        };
        (lobby, mailbox)
    }

    pub async fn run(mut self) {
        let mut batch = Vec::new();
        let mut timer = Timer::default();
        while !self.is_finished() {
            // Mail goes first, so two who arrive together are paired before either is written to.
            // Spectators' news goes last, so that no crowd keeps anyone from being answered.
            tokio::select! {
                biased;
                _ = self.mail.recv_many(&mut batch, MAIL_BATCH) => {
                    batch.drain(..).for_each(|mail| self.read_mail(mail));
                }
                () = timer.until(self.gate.deadline()) => self.open_gate(),
                id = self.guests.woken() => self.isolate(id, Lobby::serve),
                () = ready(()), if self.audiences.is_due() => self.serve_a_spectator().await,
            }
        }
        debug_assert!(
            self.gate.is_empty() && self.matchmaking.is_empty() && self.audiences.is_empty()
        );
    }

    /// The ports close before the lobby is told to stop, so with no table left nobody can come.
    fn is_finished(&self) -> bool {
        self.state == State::Stopping
            && self.tables.is_empty()
            && self.guests.is_empty()
            && self.mail.is_empty()
    }

    /// Does `work` for one guest, so that a panic in it costs that guest alone. They are in
    /// `guests` meanwhile, and so are still there to be told.
    fn isolate(&mut self, id: PlayerId, work: impl FnOnce(&mut Lobby, PlayerId)) {
        if catch_unwind(AssertUnwindSafe(|| work(self, id))).is_err() {
            error!(guest = id, "serving a guest ended with a panic");
            if let Some(player) = self.take(id) {
                self.context.dismiss_after_panic(player, None);
            }
        }
    }

    fn read_mail(&mut self, mail: LobbyMail) {
        match mail {
            LobbyMail::Enter(player, purpose) => self.enter(player, purpose),
            LobbyMail::Show(table, event) => self.audiences.tell(table, *event),
            LobbyMail::Stalled(table, variant) => {
                self.matchmaking.table_stalled(table, variant);
                self.make_way();
            }
            LobbyMail::Spoiled { by, victim } => self.note_spoiled(by, victim),
            LobbyMail::TableClosed(table, players) => {
                self.tables.remove(&table);
                self.matchmaking.table_closed(table);
                self.audiences.table_closed(table);
                players.into_iter().for_each(|(player, purpose)| self.enter(player, purpose));
            }
            LobbyMail::Stop { deadline } => self.stop(deadline),
        }
    }

    fn enter(&mut self, player: Box<Player>, purpose: Purpose) {
        let id = player.session.id();
        self.guests.insert(id, player);
        self.isolate(id, |lobby, id| lobby.route(id, purpose));
    }

    fn stop(&mut self, deadline: Instant) {
        self.state = State::Stopping;
        for table in self.tables.values() {
            let _ = table.unbounded_send(TableMail::Stop { deadline });
        }
        // Spectators hear of it from their table, and stay until it closes.
        for id in self.guests.keys_where(|id| !self.audiences.is_watching(id)) {
            self.isolate(id, |lobby, id| lobby.dismiss(id, Goodbye::Stopping));
        }
    }

    /// Serves a guest for as long as that needs no waiting.
    fn serve(&mut self, id: PlayerId) {
        while let Some(request) = self.guests.try_run(id, async |player| player.request().await) {
            self.answer(id, request).unwrap_or_else(|refusal| self.tell(id, refusal));
        }
    }

    fn answer(&mut self, id: PlayerId, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Move(_) | Request::Resign => return Err(Refusal::NotPlaying),
            Request::Rematch => {
                let player = self.guests.get_mut(id).ok_or(Refusal::NoOpponent)?;
                let venue = player.session.wait_for_rematch()?;
                self.route(id, Purpose::Meet(venue));
            }
            Request::ChoseVariant => self.change_queues(id),
            Request::Renamed | Request::Away => {}
            Request::CaughtUp => self.go_on(id),
            Request::Games => self.tell(id, self.context.directory.newest()),
            Request::Say(text) => self.say(id, text)?,
            Request::Go(_) if self.state == State::Stopping => return Err(Refusal::Stopping),
            Request::Go(to) => {
                let Some(player) = self.guests.about_to_run(id) else { return Ok(()) };
                let purpose = Purpose::of(to, player, &self.context, None)?;
                self.move_on(id, purpose);
            }
            Request::Leave(goodbye) => self.dismiss(id, goodbye),
        }
        Ok(())
    }

    fn tell(&mut self, id: PlayerId, event: impl Into<Event>) {
        if let Some(player) = self.guests.get_mut(id) {
            player.session.tell(event);
        }
    }

    fn dismiss(&mut self, id: PlayerId, goodbye: Goodbye) {
        if let Some(player) = self.take(id) {
            self.context.dismiss(player, goodbye);
        }
    }

    /// The only way out of the lobby, which is why nobody is paired after leaving it.
    fn take(&mut self, id: PlayerId) -> Option<Box<Player>> {
        self.stop_waiting(id);
        self.audiences.leave(id);
        self.guests.remove(id)
    }
}
