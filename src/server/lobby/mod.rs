//! The lobby task. Its *guests* are all the players who are not at a table: those who wait, watch
//! or are idle. It never awaits a socket, and only stopping has to touch all of them at once.

mod audiences;
mod candidate;
mod deserted_rooms;
mod feed;
mod matchmaking;
mod penalty_queue;
mod places;
mod tables;
mod wake_set;

use std::{
    future::ready,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use tokio::{sync::mpsc, time::Instant};
use tracing::error;

use self::{
    audiences::Audiences,
    candidate::Candidate,
    deserted_rooms::DesertedRooms,
    matchmaking::Matchmaking,
    penalty_queue::{Due, PenaltyQueue},
    places::Places,
    tables::Tables,
    wake_set::WakeSet,
};
use super::{
    context::Context,
    directory::TableId,
    mail::{LobbyMail, LobbyMailbox, Place, Purpose, TableMail, TableState},
    secrets::KeyTarget,
};
use crate::{
    game::{ByMark, Variant},
    net::{ClientAddress, Player, Timer},
    protocol::{
        ChatText, Destination, Event, Goodbye, Notice, Passphrase, PlayerId, Refusal, RoomName,
        Speaker, Venue,
    },
    scheduler::next_round,
    session::{Request, Update},
};

/// Taken singly, a wave of mail could use up tokio's budget for the task, and starve the guests.
const MAIL_BATCH: usize = 128;
/// A shorter wait in the penalty queue is not worth explaining.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(1);
/// Someone who has cancelled this many games in a row waits a moment to meet anyone in a room, so
/// that repeating two commands cannot send the other a game each time.
const CANCELLATIONS_BEFORE_A_WAIT: u8 = 3;

pub struct Lobby {
    state: State,
    guests: WakeSet<PlayerId, Box<Player>>,
    penalties: PenaltyQueue,
    matchmaking: Matchmaking,
    places: Places,
    deserted_rooms: DesertedRooms,
    audiences: Audiences,
    tables: Tables,
    mail: mpsc::UnboundedReceiver<LobbyMail>,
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
            penalties: PenaltyQueue::new(context.addresses.clone()),
            matchmaking: Matchmaking::default(),
            places: Places::default(),
            deserted_rooms: DesertedRooms::new(context.config.max_per_ip),
            audiences: Audiences::default(),
            tables: Tables::new(mailbox.clone(), context.clone()),
            mail,
            context,
        };
        (lobby, mailbox)
    }

    pub async fn run(mut self) {
        let (mut batch, mut timer) = (Vec::new(), Timer::default());
        while !self.is_finished() {
            // Mail goes first, so two who arrive together are paired before either is written to.
            // Spectators' news goes last, so that no crowd keeps anyone from being answered.
            tokio::select! {
                biased;
                _ = self.mail.recv_many(&mut batch, MAIL_BATCH) => {
                    batch.drain(..).for_each(|mail| self.read_mail(mail));
                }
                () = timer.until(self.penalties.deadline()) => self.release_penalties(),
                id = self.guests.woken() => self.isolate(id, Lobby::serve),
                () = ready(()), if self.audiences.is_due() => self.serve_a_spectator().await,
            }
        }
        debug_assert!(self.penalties.is_empty() && self.matchmaking.is_empty());
        debug_assert!(self.places.is_empty() && self.deserted_rooms.is_empty());
        debug_assert!(self.audiences.is_empty());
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
            LobbyMail::Show(table, event) => self.audiences.tell(table, event),
            LobbyMail::TableChanged(table, state) => self.table_changed(table, state),
            LobbyMail::Spoiled { by, victim } => self.penalise(by, victim),
            LobbyMail::TableClosed(table, players) => {
                self.tables.remove(table);
                self.matchmaking.table_closed(table);
                self.deserted_rooms.remove(table);
                self.audiences.table_closed(table);
                players.into_iter().for_each(|(player, purpose)| self.enter(player, purpose));
            }
            LobbyMail::Stop { deadline } => {
                self.state = State::Stopping;
                self.tables.stop_all(deadline);
                // Spectators hear of it from their table, and stay until it closes.
                for id in self.guests.keys_where(|id| !self.audiences.is_watching(id)) {
                    self.isolate(id, |lobby, id| lobby.dismiss(id, Goodbye::Stopping));
                }
            }
        }
    }

    fn table_changed(&mut self, table: TableId, state: TableState) {
        self.matchmaking.remove_stall(table);
        self.deserted_rooms.remove(table);
        match state {
            TableState::Active => {}
            TableState::Stalled(address, variant) => {
                self.matchmaking.add_stall(table, address, variant);
                self.cancel_stalled_games();
            }
            TableState::Deserted(address) => {
                if let Some(evicted) = self.deserted_rooms.add(table, address) {
                    self.tables.send(evicted, TableMail::CloseIfDeserted);
                }
            }
        }
    }

    fn enter(&mut self, player: Box<Player>, purpose: Purpose) {
        let id = player.session.profile().id();
        self.guests.insert(id, player);
        self.isolate(id, |lobby, id| lobby.route(id, purpose));
    }

    /// Serves a guest for as long as that needs no waiting.
    fn serve(&mut self, id: PlayerId) {
        while let Some(request) = self.guests.try_run(id, async |player| player.request().await) {
            self.answer(id, request).unwrap_or_else(|refusal| self.tell(id, refusal));
        }
    }

    fn answer(&mut self, id: PlayerId, request: Request) -> Result<(), Refusal> {
        let Some(player) = self.guests.get_without_waking(id) else { return Ok(()) };
        let activity = player.session.activity();
        match request {
            Request::Move(_) | Request::Resign | Request::Claim => return Err(Refusal::NotPlaying),
            Request::Undo => return Err(Refusal::NoUndo),
            Request::Rematch | Request::DeclineRematch => return Err(Refusal::NoOpponent),
            Request::WaitAt(venue) => self.route(id, Purpose::Rejoin(venue.into())),
            // Each variant has a queue of its own.
            Request::ChoseVariant if activity.waiting_at() == Some(&Venue::Public) => {
                self.move_on(id, Purpose::Meet(Venue::Public));
            }
            Request::ChoseVariant | Request::Renamed | Request::StatusChanged => {}
            Request::RestartWatching => {
                let start = activity.view().cloned().map(Event::start_watching);
                start.into_iter().for_each(|start| player.session.tell(start));
            }
            Request::CaughtUp => {
                self.audiences.resume(id);
                if let (Some(venue), by @ Some(_)) =
                    (activity.waiting_at().cloned(), self.places.resume(id))
                {
                    self.meet(id, venue, by);
                }
            }
            Request::Games => player.session.tell(self.context.directory.newest()),
            Request::Info => self.context.tell_info(player),
            Request::Say(text) => self.say(id, text)?,
            Request::Go(_) if self.state == State::Stopping => return Err(Refusal::Stopping),
            Request::Go(Destination::Seat(key)) if self.places.key_of(id) == Some(key) => {
                return Err(Refusal::OwnSeat);
            }
            Request::Go(to) => {
                let purpose = Purpose::of(to, player, &self.context, None)?;
                self.move_on(id, purpose);
            }
            Request::Leave(goodbye) => self.dismiss(id, goodbye),
        }
        Ok(())
    }

    /// A guest stops waiting or watching, for a new purpose.
    fn move_on(&mut self, id: PlayerId, purpose: Purpose) {
        self.tell(id, Update::Left);
        self.audiences.leave(id);
        self.stop_waiting(id);
        self.route(id, purpose);
    }

    /// Gives a guest what they came for.
    fn route(&mut self, id: PlayerId, purpose: Purpose) {
        match purpose {
            Purpose::Watch(table) => self.audiences.join(id, table),
            Purpose::Visit(table) if self.tables.contains(table) => self.visit(id, table, purpose),
            Purpose::Visit(_) => {
                self.tell(id, Notice::PlayersLeft);
                self.route(id, Purpose::Idle);
            }
            Purpose::Return(key) => self.redeem(id, key),
            _ if self.state == State::Stopping => self.dismiss(id, Goodbye::Stopping),
            Purpose::Idle => {}
            Purpose::Meet(venue) => {
                self.meet(id, venue.clone(), None);
                if let Venue::Room(room) = venue {
                    self.offer_invitation(id, room);
                }
            }
            Purpose::Rejoin(place) => self.rejoin(id, place),
            Purpose::PlayComputer(challenge) => {
                if let Some(player) = self.take(id) {
                    self.tables.open_against_computer(player, challenge);
                }
            }
        }
    }

    /// Sends a guest to a table, which seats them or hands them back to watch.
    fn visit(&mut self, id: PlayerId, table: TableId, purpose: Purpose) {
        if let Some(player) = self.take(id) {
            self.tables.send(table, TableMail::Visit(player, purpose));
        }
    }

    /// Takes a guest to where their key leads. The connection that waits there is closed.
    fn redeem(&mut self, id: PlayerId, key: Passphrase) {
        match self.context.keys.find(key) {
            Ok(KeyTarget::Table(table)) if self.tables.contains(table) => {
                self.visit(id, table, Purpose::Return(key));
            }
            Ok(KeyTarget::Waiter(waiter)) => {
                let Some(player) = self.guests.get_without_waking(waiter) else { return };
                let Some(venue) = player.session.activity().waiting_at().cloned() else { return };
                let (identity, key) =
                    (player.session.profile().identity(), self.places.take_key(waiter));
                self.dismiss(waiter, Goodbye::Replaced);
                self.tell(id, Update::TookSeat(identity));
                self.rejoin(id, Place { key, ..venue.into() });
            }
            _ => {
                self.tell(id, Refusal::WrongKey);
                self.route(id, Purpose::Idle);
            }
        }
    }

    fn meet(&mut self, id: PlayerId, venue: Venue, cancelled_by: Option<ClientAddress>) {
        let Some(player) = self.guests.get_mut(id) else { return };
        let (address, profile, now) = (player.address(), player.session.profile(), Instant::now());
        let variant = profile.variant();
        let newcomer =
            Candidate { id, address, variant, arrived: now, cancelled_by, is_confined: false };
        if venue != Venue::Public
            && profile.cancellations() >= CANCELLATIONS_BEFORE_A_WAIT
            && self.matchmaking.waiter_at(&venue, variant).is_some()
        {
            self.penalties.hold_briefly(newcomer, venue.clone());
        } else if venue != Venue::Public || !self.penalties.hold(newcomer, now) {
            self.arrive(newcomer, &venue);
        }
        self.tell_waiting(id, venue);
    }

    /// Others can cancel game after game, so a guest with a full outbox gets no next one yet.
    fn rejoin(&mut self, id: PlayerId, Place { venue, cancelled_by, key }: Place) {
        let Some(player) = self.guests.get_mut(id) else { return };
        if let Some(key) = key {
            player.session.tell(Update::Key(Some(key.key)));
            self.places.keep_key(id, key);
        }
        if let Some(by) = cancelled_by
            && player.session.outbox().is_full()
        {
            player.session.outbox().note_held_back();
            self.places.hold_back(id, by);
            self.tell_waiting(id, venue);
        } else {
            self.meet(id, venue, cancelled_by);
        }
    }

    /// Tells a guest that they wait, unless they have been paired. In a room they need a key.
    fn tell_waiting(&mut self, id: PlayerId, venue: Venue) {
        let Some(player) = self.guests.get_mut(id) else { return };
        if venue == Venue::Public || self.places.key_of(id).is_some() {
            return player.session.tell(Event::Waiting(venue));
        }
        let issued = self.context.keys.issue(KeyTarget::Waiter(id));
        player.session.tell(Update::Key(issued.as_ref().map(|it| it.key)));
        player.session.tell(Event::Waiting(venue));
        if let Some(issued) = issued {
            player.session.tell(Notice::Key(issued.key));
            self.places.keep_key(id, issued);
        }
    }

    /// Tells a guest how to invite a friend, if they are the one who waits in `room`.
    fn offer_invitation(&mut self, id: PlayerId, room: RoomName) {
        let waiter = self.matchmaking.waiter_at(&Venue::Room(room.clone()), Variant::Standard);
        if let Some(player) = waiter.filter(|it| it.id == id).and_then(|_| self.guests.get_mut(id))
        {
            let endpoints = Box::new(self.context.endpoints(player));
            player.session.tell(Notice::NewRoom { room, endpoints });
        }
    }

    fn arrive(&mut self, newcomer: Candidate, venue: &Venue) {
        if let Some(table) = self.matchmaking.table_at(venue) {
            return self.visit(newcomer.id, table, Purpose::Meet(venue.clone()));
        }
        // Nobody is paired with a connection that is known to be lost.
        if self.dismiss_if_lost(newcomer.id) {
            return;
        }
        while let Some(waiter) = self.matchmaking.opponent_for(&newcomer, venue) {
            self.isolate(waiter.id, |lobby, waiter| _ = lobby.dismiss_if_lost(waiter));
            if self.guests.get_without_waking(waiter.id).is_some() {
                break;
            }
        }
        let Some(pair) = self.matchmaking.arrive(newcomer, venue) else {
            return self.cancel_stalled_games();
        };
        let keys = ByMark { x: self.places.take_key(pair.x), o: self.places.take_key(pair.o) };
        if let (Some(x), Some(o)) = (self.take(pair.x), self.take(pair.o)) {
            let table = self.tables.open_for_two(ByMark { x, o }, keys, venue);
            self.matchmaking.table_opened(table, venue);
        }
    }

    fn cancel_stalled_games(&mut self) {
        for table in self.matchmaking.take_stalled_tables() {
            self.tables.send(table, TableMail::CancelIfAway);
        }
    }

    fn penalise(&mut self, by: ClientAddress, victim: ClientAddress) {
        let now = Instant::now();
        self.context.addresses.spoiled(by, victim, now);
        // The spoiler's next connection may be in the public queue already.
        for variant in Variant::ALL {
            if let Some(waiter) = self.matchmaking.waiter_at(&Venue::Public, variant)
                && waiter.address == by
                && self.penalties.hold(waiter, now)
            {
                self.matchmaking.leave(waiter.id);
            }
        }
    }

    fn release_penalties(&mut self) {
        let now = Instant::now();
        while let Some(due) = self.penalties.tick(now) {
            match due {
                Due::Released(candidate, venue) => self.isolate(candidate.id, |lobby, id| {
                    lobby.matchmaking.leave(id);
                    lobby.arrive(candidate, &venue);
                }),
                Due::Delayed(candidate, wait) => self.isolate(candidate.id, |lobby, id| {
                    lobby.arrive(Candidate { is_confined: true, ..candidate }, &Venue::Public);
                    if wait >= NOTICEABLE_WAIT {
                        lobby.tell(id, Notice::Delayed(wait));
                    }
                }),
            }
        }
    }

    /// Serves one spectator and yields, since a move that comes meanwhile waits for that write.
    async fn serve_a_spectator(&mut self) {
        if let Some(id) = self.audiences.next_due() {
            self.isolate(id, |lobby, id| {
                lobby.pass_on_news(id);
                lobby.serve(id);
            });
            next_round().await;
        }
    }

    fn pass_on_news(&mut self, id: PlayerId) {
        let Some(player) = self.guests.get_without_waking(id) else { return };
        match (self.audiences.pass_on(&mut player.session), self.state) {
            (false, _) => {}
            (true, State::Stopping) => self.dismiss(id, Goodbye::Stopping),
            (true, State::Open) => {
                self.tell(id, Notice::PlayersLeft);
                self.move_on(id, Purpose::Idle);
            }
        }
    }

    /// In the lobby only spectators have anyone to talk to: each other.
    fn say(&mut self, id: PlayerId, text: ChatText) -> Result<(), Refusal> {
        let speaker = self.guests.get_without_waking(id).zip(self.audiences.chat_of(id));
        let (player, (table, limit)) = speaker.ok_or(Refusal::NobodyToHear)?;
        let from = Speaker::Spectator(player.session.profile().name().clone());
        let chat = limit.speak(&self.context.addresses, player, from, text)?;
        self.audiences.tell(table, chat);
        // The speaker's own line comes back before the answer to their next.
        self.pass_on_news(id);
        Ok(())
    }

    fn tell(&mut self, id: PlayerId, update: impl Into<Update>) {
        if let Some(player) = self.guests.get_mut(id) {
            player.session.tell(update);
        }
    }

    fn stop_waiting(&mut self, id: PlayerId) {
        self.places.leave(id);
        self.penalties.leave(id);
        self.matchmaking.leave(id);
    }

    fn dismiss_if_lost(&mut self, id: PlayerId) -> bool {
        let is_lost = self.guests.get_mut(id).is_none_or(|player| player.check_lost());
        if is_lost {
            self.dismiss(id, Goodbye::InputEnded);
        }
        is_lost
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
