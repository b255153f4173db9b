//! The lobby: one task that holds every player who is not at a table.
//!
//! Players come by mail, from a port or from a table. The lobby answers their requests, pairs those
//! who want a public game, and opens a table for each pair. It never waits for any one socket.

mod audiences;
mod cancellations;
mod expiry;
mod fault;
mod queue;
mod reports;
mod rooms;
mod spectators;
mod stopping;
mod sweeps;
mod visits;
mod waiting;
mod wake_set;

use std::sync::{Arc, Weak};

use tokio::{select, sync::mpsc, time::Instant};

use self::{
    audiences::Audiences,
    fault::isolate,
    queue::{Queue, Seeker},
    rooms::Rooms,
    wake_set::WakeSet,
};
use super::{
    accounts::{self, logins},
    context::Context,
    lookups,
    mail::{LobbyMail, LobbyMailbox},
    secrets::IssuedKey,
    sweep::Sweep,
};
use crate::{
    game::ByMark,
    net::{ClientAddress, Player},
    protocol::{Goodbye, Notice, PlayerId, Refusal, Route},
    session::{Place, Request, Update},
};

/// Taken singly, a wave of mail would use up tokio's budget for the task, and starve the players.
const MAIL_BATCH: usize = 128;

pub struct Lobby {
    players: WakeSet<PlayerId, Box<Player>>,
    queue: Queue,
    rooms: Rooms,
    audiences: Audiences,
    mail: mpsc::UnboundedReceiver<LobbyMail>,
    /// The server is stopping, so no game starts any more.
    is_stopping: bool,
    /// The sweep that is under way, if any.
    sweep: Weak<Sweep>,
    context: Arc<Context>,
}

impl Lobby {
    pub fn new(context: Arc<Context>) -> (Lobby, LobbyMailbox) {
        let (mailbox, mail) = LobbyMailbox::new();
        let lobby = Lobby {
            players: WakeSet::new(),
            queue: Queue::new(&context),
            rooms: Rooms::new(mailbox.clone(), context.clone()),
            audiences: Audiences::default(),
            mail,
            is_stopping: false,
            sweep: Weak::new(),
            context,
        };
        (lobby, mailbox)
    }

    pub async fn run(mut self) {
        let mut batch = Vec::new();
        while !stopping::is_finished(&self) {
            // Mail goes first, so two who arrive together are paired before either is written to.
            select! {
                biased;
                _ = self.mail.recv_many(&mut batch, MAIL_BATCH) => {
                    batch.drain(..).for_each(|mail| self.read_mail(mail));
                }
                () = self.queue.changed() => self.start_games(),
                () = self.rooms.expired() => expiry::end_expired_room(&mut self),
                id = self.players.woken() => isolate(&mut self, id, Lobby::serve),
                id = self.audiences.next_due() => spectators::serve(&mut self, id).await,
            }
        }
    }

    fn read_mail(&mut self, mail: LobbyMail) {
        match mail {
            LobbyMail::Enter(player, route) => self.enter(player, |lobby, id| lobby.go(id, route)),
            LobbyMail::Report(report) => reports::read(self, report),
        }
    }

    /// Takes `player` in, and then does `work` for them.
    fn enter(&mut self, player: Box<Player>, work: impl FnOnce(&mut Lobby, PlayerId)) {
        let id = player.id();
        self.players.insert(id, player);
        isolate(self, id, |lobby, id| {
            let is_closed = sweeps::apply(lobby, id);
            if !is_closed {
                work(lobby, id);
            }
        });
    }

    /// Serves a player for as long as that needs no waiting.
    fn serve(&mut self, id: PlayerId) {
        while let Some(request) = self.players.try_run(id, async |it| it.next_request().await) {
            self.answer(id, request).unwrap_or_else(|refusal| self.tell(id, refusal));
        }
    }

    fn answer(&mut self, id: PlayerId, request: Request) -> Result<(), Refusal> {
        let Some(player) = self.players.get_without_waking(id) else { return Ok(()) };
        match request {
            Request::Go(_) if self.is_stopping => return Err(Refusal::Stopping),
            Request::Go(route) => {
                self.queue.check(id, &route)?;
                lookups::check(&route, player, None, &self.context)?;
                self.return_to_menu(id);
                self.go(id, Some(route));
            }
            Request::LeaveQueue => self.return_to_menu(id),
            Request::Play(action) => spectators::act(self, id, action)?,
            Request::Lookup(lookup) => lookups::answer(lookup, player, &self.context)?,
            Request::Account(command) => {
                accounts::commands::answer(command, player, &self.context, self.rooms.mailbox())?;
            }
            Request::Refresh(refresh) => logins::refresh(refresh, player, &self.context),
            Request::StatusChanged => waiting::note_status(self, id),
            Request::Leave(goodbye) => self.dismiss(id, goodbye),
        }
        Ok(())
    }

    /// Sends a player on by `route`. With none, they stay at the menu.
    fn go(&mut self, id: PlayerId, route: Option<Route>) {
        match route {
            _ if self.is_stopping => self.dismiss(id, Goodbye::Stopping),
            None => {}
            Some(Route::Menu) => self.tell(id, Notice::BackAtMenu),
            Some(Route::Queue) => self.join_queue(id, None, None),
            Some(Route::Computer(setup)) => {
                if let Some((player, _)) = self.take(id) {
                    self.rooms.open_against_computer(player, setup);
                }
            }
            Some(route) => visits::visit(self, id, route),
        }
    }

    /// Pairs a player, or has them wait. A player who has been in the queue before may bring their
    /// `key` to it, and the address of the opponent who has cancelled their game.
    fn join_queue(
        &mut self,
        id: PlayerId,
        key: Option<IssuedKey>,
        cancelled_by: Option<ClientAddress>,
    ) {
        let Some(player) = self.players.get_without_waking(id) else { return };
        let key = self.queue.add(Seeker::of(player, key, cancelled_by), Instant::now());
        self.start_games();
        // A player who has been paired has left the lobby, and is not told to wait.
        self.tell(id, Place::Queue { key });
    }

    /// Opens a table for each pair that the queue has.
    fn start_games(&mut self) {
        while let Some(ByMark { x, o }) = self.queue.next_pair(Instant::now()) {
            if waiting::is_connected(self, x)
                && waiting::is_connected(self, o)
                && let (Some(x), Some(o)) = (self.take(x), self.take(o))
            {
                self.rooms.open_public(ByMark { x, o });
            }
        }
        waiting::follow_queue(self);
    }

    fn tell(&mut self, id: PlayerId, update: impl Into<Update>) {
        if let Some(player) = self.players.get_mut(id) {
            player.tell(update);
        }
    }

    fn return_to_menu(&mut self, id: PlayerId) {
        self.withdraw(id);
        self.tell(id, Place::Menu);
    }

    fn dismiss(&mut self, id: PlayerId, goodbye: Goodbye) {
        if let Some((player, _)) = self.take(id) {
            self.context.tasks.dismiss(player, goodbye);
        }
    }

    /// Removes a player, with their key to the queue if they have one. This is the only way out of
    /// the lobby, which is why nobody can be paired after leaving it.
    fn take(&mut self, id: PlayerId) -> Option<(Box<Player>, Option<IssuedKey>)> {
        let key = self.withdraw(id);
        Some((self.players.remove(id)?, key))
    }

    fn withdraw(&mut self, id: PlayerId) -> Option<IssuedKey> {
        self.audiences.leave(id);
        self.queue.remove(id)
    }
}
