//! The lobby task. Its *guests* are all the players who are not at a table: those who queue, watch
//! or are idle. It never awaits a socket, and only stopping has to touch all of them at once.

mod audiences;
mod feed;
mod guest;
mod matchmaking;
mod penalty_queue;
mod rooms;
mod seeker;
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
    guest::Guest,
    matchmaking::Matchmaking,
    penalty_queue::{Due, PenaltyQueue},
    rooms::Rooms,
    seeker::Seeker,
    wake_set::WakeSet,
};
use super::{
    context::Context,
    directory::RoomId,
    mail::{AudienceId, LobbyAction, LobbyMail, LobbyMailbox, TableMail, Visit},
    room::Room,
    secrets::{IssuedKey, KeyTarget, random_room_name},
};
use crate::{
    deadline::earliest,
    game::{ByMark, Variant},
    net::{ClientAddress, Player, Timer},
    protocol::{
        ChatText, Destination, Ending, Event, Goodbye, Notice, Peek, PlayerId, Refusal, Speaker,
    },
    scheduler::next_round,
    session::{Request, Update},
};

/// Taken singly, a wave of mail could use up tokio's budget for the task, and starve the guests.
const MAIL_BATCH: usize = 128;
/// A shorter wait in the penalty queue is not worth explaining.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(1);

pub struct Lobby {
    state: State,
    guests: WakeSet<PlayerId, Guest>,
    penalties: PenaltyQueue,
    matchmaking: Matchmaking,
    audiences: Audiences,
    rooms: Rooms,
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
            audiences: Audiences::default(),
            rooms: Rooms::new(mailbox.clone(), context.clone()),
            mail,
            context,
        };
        (lobby, mailbox)
    }

    pub async fn run(mut self) {
        let (mut batch, mut timer) = (Vec::new(), Timer::default());
        while !self.is_finished() {
            let deadline = earliest(self.penalties.deadline(), self.rooms.next_expiry());
            // Mail goes first, so two who arrive together are paired before either is written to.
            // Spectators' news goes last, so that no crowd keeps anyone from being answered.
            tokio::select! {
                biased;
                _ = self.mail.recv_many(&mut batch, MAIL_BATCH) => {
                    batch.drain(..).for_each(|mail| self.read_mail(mail));
                }
                () = timer.until(deadline) => self.tick(),
                id = self.guests.woken() => self.isolate(id, Lobby::serve),
                () = ready(()), if self.audiences.is_due() => self.serve_a_spectator().await,
            }
        }
        debug_assert!(self.penalties.is_empty() && self.matchmaking.is_empty());
        debug_assert!(self.audiences.is_empty());
    }

    /// The ports close before the lobby is told to stop, so with no table left nobody can come.
    fn is_finished(&self) -> bool {
        self.state == State::Stopping
            && self.rooms.is_empty()
            && self.guests.is_empty()
            && self.mail.is_empty()
    }

    /// Does `work` for one guest, so that a panic in it costs that guest alone. They are in
    /// `guests` meanwhile, and so are still there to be told.
    fn isolate(&mut self, id: PlayerId, work: impl FnOnce(&mut Lobby, PlayerId)) {
        if catch_unwind(AssertUnwindSafe(|| work(self, id))).is_err() {
            error!(guest = id, "serving a guest ended with a panic");
            if let Some(Guest { player, .. }) = self.take(id) {
                self.context.dismiss_after_panic(player, None);
            }
        }
    }

    fn read_mail(&mut self, mail: LobbyMail) {
        match mail {
            LobbyMail::Enter(player, action) => self.enter(player, action),
            LobbyMail::Show(audience, event) => self.audiences.tell(&audience, event),
            LobbyMail::KeptWaiting(room, kept_waiting) => {
                self.matchmaking.set_kept_waiting(room, kept_waiting);
                self.cancel_games_with_a_player_away();
            }
            LobbyMail::Spoiled { by, victim } => self.penalise(by, victim),
            LobbyMail::TableClosed(id, _, Some(room))
                if room.lease.is_some() && room.has_keys() && self.state == State::Open =>
            {
                self.rooms.keep(id, room);
            }
            LobbyMail::TableClosed(id, audience, room) => self.end_room(id, &audience, room),
            LobbyMail::Restore(store, rooms) => self.rooms.restore(store, rooms),
            LobbyMail::StoreHealthChanged => {
                self.rooms.tell_tables(|| TableMail::StoreHealthChanged)
            }
            LobbyMail::Stop { deadline } => self.stop(deadline),
        }
    }

    fn stop(&mut self, deadline: Instant) {
        self.state = State::Stopping;
        self.rooms.close_store();
        while let Some((id, audience, room)) = self.rooms.take_oldest() {
            self.end_room(id, &audience, Some(room));
        }
        self.rooms.tell_tables(|| TableMail::Stop { deadline });
        // Spectators hear of it from their table, and stay until it closes.
        self.audiences.close_where(|audience| !self.rooms.has_room_watched_by(audience));
        for id in self.guests.keys_where(|id| !self.audiences.is_watching(id)) {
            self.isolate(id, |lobby, id| lobby.dismiss(id, Goodbye::Stopping));
        }
    }

    fn tick(&mut self) {
        let now = Instant::now();
        self.release_penalties(now);
        // One room at a time, so that a wave of expiries holds up no guest.
        if self.rooms.next_expiry().is_some_and(|at| at <= now)
            && let Some((id, audience, mut room)) = self.rooms.take_oldest()
        {
            self.rooms.delete_from_store(&mut room);
            self.end_room(id, &audience, Some(room));
        }
    }

    /// Forgets a room, and cancels the game that nobody has come back to. The game of a room that
    /// stays in the store goes on at the next server.
    fn end_room(&mut self, id: RoomId, audience: &AudienceId, room: Option<Box<Room>>) {
        self.rooms.remove(id, audience);
        self.matchmaking.set_kept_waiting(id, None);
        if let Some(mut room) = room.filter(|it| it.row.is_none())
            && let Some(end) = self.context.end_game(&mut room, Ending::Aborted)
        {
            self.audiences.tell(audience, end);
        }
        match audience {
            _ if !self.audiences.contains(audience) => {}
            AudienceId::Name(name) if self.state == State::Open => {
                let vacant = Room::named(name.clone());
                self.audiences
                    .tell(audience, Event::Snapshot(vacant.snapshot(vacant.view()).into(), None));
            }
            _ => self.audiences.close(audience),
        }
    }

    fn enter(&mut self, player: Box<Player>, action: LobbyAction) {
        let id = player.session.profile().id();
        self.guests.insert(id, Guest::new(player));
        self.isolate(id, |lobby, id| lobby.carry_out(id, action));
    }

    /// Serves a guest for as long as that needs no waiting.
    fn serve(&mut self, id: PlayerId) {
        while let Some(request) = self.guests.poll(id, Guest::poll_request) {
            self.answer(id, request).unwrap_or_else(|refusal| self.tell(id, refusal));
        }
    }

    fn answer(&mut self, id: PlayerId, request: Request) -> Result<(), Refusal> {
        let Some(Guest { player, key, held_back, .. }) = self.guests.get_without_waking(id) else {
            return Ok(());
        };
        match request {
            Request::Move(_) | Request::Resign | Request::Claim => return Err(Refusal::NotPlaying),
            Request::Undo => return Err(Refusal::NoUndo),
            Request::Rematch | Request::DeclineRematch => return Err(Refusal::NoOpponent),
            // Each variant has a queue of its own.
            Request::ChoseVariant { has_changed: true }
                if player.session.activity().is_queued() =>
            {
                self.move_on(id, LobbyAction::Queue);
            }
            Request::ChoseVariant { .. } | Request::Renamed | Request::StatusChanged => {}
            Request::CaughtUp if held_back.is_some() => {
                let cancelled_by = held_back.take();
                self.queue(id, cancelled_by);
            }
            Request::CaughtUp => self.audiences.resume(id),
            Request::Snapshot => {
                self.audiences.resume(id);
                self.pass_on_news(id);
            }
            Request::Lookup(lookup) => self.context.answer(player, lookup),
            Request::Say(text) => self.say(id, text)?,
            Request::Go(_) | Request::Peek(_) if self.state == State::Stopping => {
                return Err(Refusal::Stopping);
            }
            Request::Peek(peek) => self.peek(id, peek),
            Request::Go(Destination::Seat(it)) if key.as_ref().map(IssuedKey::key) == Some(it) => {
                return Err(Refusal::OwnSeat);
            }
            Request::Go(to) => {
                let action = LobbyAction::for_destination(to, player, &self.context, None)?;
                self.move_on(id, action);
            }
            Request::Leave(goodbye) => self.dismiss(id, goodbye),
        }
        Ok(())
    }

    /// A guest stops waiting or watching, and asks for something else.
    fn move_on(&mut self, id: PlayerId, action: LobbyAction) {
        self.withdraw(id);
        if let Some(guest) = self.guests.get_mut(id) {
            guest.player.session.tell(Update::Left);
            (guest.key, guest.held_back) = (None, None);
        }
        self.carry_out(id, action);
    }

    fn carry_out(&mut self, id: PlayerId, action: LobbyAction) {
        match action {
            LobbyAction::Watch(audience, snapshot) => {
                self.audiences.join(id, audience, snapshot);
                self.pass_on_news(id);
            }
            _ if self.state == State::Stopping => self.dismiss(id, Goodbye::Stopping),
            LobbyAction::None => {}
            LobbyAction::ShowMenu => self.tell(id, Notice::BackAtMenu),
            LobbyAction::Queue => self.queue(id, None),
            LobbyAction::Requeue(cancelled_by, key) => {
                if let Some(guest) = self.guests.get_mut(id) {
                    guest.key = key.inspect(|key| key.retarget(KeyTarget::Queue(id)));
                }
                self.queue(id, cancelled_by);
            }
            LobbyAction::PlayComputer(challenge) => {
                if let Some(guest) = self.take(id) {
                    self.rooms.open_against_computer(guest.player, challenge);
                }
            }
            LobbyAction::Visit(visit) => self.visit(id, visit),
        }
    }

    /// Sends a guest to a room's table, which seats them or hands them back.
    fn visit(&mut self, id: PlayerId, visit: Visit) {
        let room = match &visit {
            Visit::Invite => self.rooms.find_or_add(&random_room_name(), true),
            Visit::Join(name) => self.rooms.find_or_add(name, true),
            Visit::WatchRoom(name) => self.rooms.find_or_add(name, false),
            &Visit::WatchGame(room) if self.rooms.contains(room) => room,
            Visit::WatchGame(_) => return self.tell(id, Notice::PlayersLeft),
            Visit::Peek(peek) => return self.peek(id, peek.clone()),
            &Visit::Return(key) => match self.context.keys.find(key) {
                Ok(KeyTarget::Room(room)) if self.rooms.contains(room) => room,
                Ok(KeyTarget::Queue(waiter)) => return self.replace_in_queue(waiter, id),
                _ => {
                    self.tell(id, Refusal::WrongKey);
                    return self.tell(id, Update::Left);
                }
            },
        };
        if let Some(guest) = self.take(id) {
            self.rooms.visit(room, guest.player, visit, |it| self.audiences.contains(it));
        }
    }

    /// Shows a guest a room, which changes nothing in it, and does not put off its expiry.
    fn peek(&mut self, id: PlayerId, peek: Peek) {
        let room = match &peek {
            Peek::Room(name) => self.rooms.find(name, true),
            &Peek::Seat(key) => match self.context.keys.find(key) {
                Ok(KeyTarget::Room(room)) => Some(room),
                _ => None,
            },
        };
        if let Some(answer) = self.rooms.answer_peek(room, &peek) {
            self.tell(id, answer);
        } else if let Some((room, guest)) = room.zip(self.take(id)) {
            self.rooms.send(room, TableMail::Visit(guest.player, Visit::Peek(peek)));
        }
    }

    fn replace_in_queue(&mut self, waiter: PlayerId, id: PlayerId) {
        let Some(Guest { player, key, .. }) = self.take(waiter) else { return };
        let profile = player.session.profile();
        self.tell(id, Update::Returned(profile.name().clone(), profile.variant()));
        self.context.dismiss(player, Goodbye::Replaced);
        self.carry_out(id, LobbyAction::Requeue(None, key));
    }

    /// Pairs a guest, or has them wait. `cancelled_by` has cancelled their last game.
    fn queue(&mut self, id: PlayerId, cancelled_by: Option<ClientAddress>) {
        let Some(Guest { player, key, held_back, .. }) = self.guests.get_mut(id) else { return };
        let (address, profile, now) = (player.address(), player.session.profile(), Instant::now());
        let variant = profile.variant();
        let newcomer =
            Seeker { id, address, variant, arrived: now, cancelled_by, is_confined: false };
        let issue = || self.context.keys.issue(KeyTarget::Queue(id));
        let key = profile.is_web().then(|| key.get_or_insert_with(issue).key());
        // Others can cancel game after game, so a guest with a full outbox gets no next one yet.
        if cancelled_by.is_some() && player.session.outbox().holds_back() {
            *held_back = cancelled_by;
        } else if !self.penalties.hold(newcomer, now) {
            self.arrive(newcomer);
        }
        self.tell(id, Event::Waiting { room: None, key });
    }

    fn arrive(&mut self, newcomer: Seeker) {
        // Nobody is paired with a connection that is known to be lost.
        if self.dismiss_if_lost(newcomer.id) {
            return;
        }
        while let Some(waiter) = self.matchmaking.opponent_for(&newcomer) {
            self.isolate(waiter.id, |lobby, waiter| _ = lobby.dismiss_if_lost(waiter));
            if self.guests.get_without_waking(waiter.id).is_some() {
                break;
            }
        }
        let Some(pair) = self.matchmaking.arrive(newcomer) else {
            return self.cancel_games_with_a_player_away();
        };
        if let (Some(x), Some(o)) = (self.take(pair.x), self.take(pair.o)) {
            self.rooms.open_public(ByMark { x: (x.player, x.key), o: (o.player, o.key) });
        }
    }

    fn cancel_games_with_a_player_away(&mut self) {
        for room in self.matchmaking.take_games_to_cancel() {
            self.rooms.send(room, TableMail::CancelIfAway);
        }
    }

    fn penalise(&mut self, by: ClientAddress, victim: ClientAddress) {
        let now = Instant::now();
        self.context.addresses.spoiled(by, victim, now);
        // The spoiler's next connection may be in the public queue already.
        for variant in Variant::ALL {
            if let Some(waiter) = self.matchmaking.waiter_for(variant)
                && waiter.address == by
                && self.penalties.hold(waiter, now)
            {
                self.matchmaking.leave(waiter.id);
            }
        }
    }

    fn release_penalties(&mut self, now: Instant) {
        while let Some(due) = self.penalties.tick(now) {
            match due {
                Due::Released(seeker) => self.isolate(seeker.id, |lobby, id| {
                    lobby.matchmaking.leave(id);
                    lobby.arrive(seeker);
                }),
                Due::Delayed(seeker, wait) => self.isolate(seeker.id, |lobby, id| {
                    lobby.arrive(Seeker { is_confined: true, ..seeker });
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
        let Some(Guest { player, .. }) = self.guests.get_without_waking(id) else { return };
        match (self.audiences.pass_on(&mut player.session), self.state) {
            (false, _) => {}
            (true, State::Stopping) => self.dismiss(id, Goodbye::Stopping),
            (true, State::Open) => {
                self.tell(id, Notice::PlayersLeft);
                self.move_on(id, LobbyAction::None);
            }
        }
    }

    /// In the lobby only spectators have anyone to talk to: each other.
    fn say(&mut self, id: PlayerId, text: ChatText) -> Result<(), Refusal> {
        let speaker = self.guests.get_without_waking(id).zip(self.audiences.chat_of(id));
        let (Guest { player, .. }, (audience, limit)) = speaker.ok_or(Refusal::NobodyToHear)?;
        let from = Speaker::Spectator(player.session.profile().name().clone());
        let chat = limit.speak(&self.context.addresses, player, from, text)?;
        self.audiences.tell(&audience, chat);
        // The speaker's own line comes back before the answer to their next.
        self.pass_on_news(id);
        self.tell(id, Notice::OnlySpectatorsHear);
        Ok(())
    }

    fn tell(&mut self, id: PlayerId, update: impl Into<Update>) {
        if let Some(guest) = self.guests.get_mut(id) {
            guest.player.session.tell(update);
        }
    }

    /// Takes a guest out of whatever they wait for or watch.
    fn withdraw(&mut self, id: PlayerId) {
        self.penalties.leave(id);
        self.matchmaking.leave(id);
        self.audiences.leave(id);
    }

    fn dismiss_if_lost(&mut self, id: PlayerId) -> bool {
        let is_lost = self.guests.get_mut(id).is_none_or(|guest| guest.player.check_lost());
        if is_lost {
            self.dismiss(id, Goodbye::InputEnded);
        }
        is_lost
    }

    fn dismiss(&mut self, id: PlayerId, goodbye: Goodbye) {
        if let Some(guest) = self.take(id) {
            self.context.dismiss(guest.player, goodbye);
        }
    }

    /// The only way out of the lobby, which is why nobody is paired after leaving it.
    fn take(&mut self, id: PlayerId) -> Option<Guest> {
        self.withdraw(id);
        self.guests.remove(id)
    }
}
