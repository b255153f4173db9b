//! A table has a [`Room`] for as long as somebody is connected to it, and runs its games. Each
//! table is a [`task`], which hands the room back to the lobby when the last player has gone.

mod after_game;
mod announcer;
mod arrivals;
mod computer;
mod departures;
mod fault;
mod link;
mod seat;
mod stopping;
mod task;
mod timers;
mod turn_clock;

use std::{
    mem,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use tokio::time::Instant;
use tracing::debug;

use self::{
    after_game::AfterGame,
    announcer::{Announcer, Told},
    timers::{Timers, claim_opens},
};
pub use self::{computer::ComputerPlayer, link::LobbyLink, seat::Seat, task::spawn};
use super::{
    addresses::{Conversation, Resource},
    chat::ChatLimit,
    context::Context,
    mail::{KeptWaiting, LobbyMail},
    room::{Room, Tenure},
    store::Store,
};
use crate::{
    game::{AnyGame, ByMark, Mark, Move},
    net::Player,
    protocol::{
        Cause, ChatText, Ending, Keeping, Limit, Notice, Phase, Refusal, RoomKind, Seated,
        Snapshot, Speaker,
    },
    session::Update,
};

pub struct Table {
    room: Box<Room>,
    seats: ByMark<Seat>,
    timers: Timers,
    /// A game has ended or a player has come or gone, and [`departures::settle`] has yet to run.
    is_unsettled: bool,
    told: Told,
    chat: ChatLimit,
    /// Only a room with a name can be stored.
    store: Option<Box<Store>>,
    context: Arc<Context>,
    link: LobbyLink,
}

impl Table {
    pub fn new(
        room: Box<Room>,
        seats: ByMark<Seat>,
        link: LobbyLink,
        store: Option<Store>,
        context: Arc<Context>,
    ) -> Table {
        Table {
            timers: Timers::new(room.rules().turn(&context.config)),
            room,
            seats,
            is_unsettled: false,
            told: Told::default(),
            chat: ChatLimit::new(Conversation::Players(link.room_id())),
            store: store.map(Box::new),
            context,
            link,
        }
    }

    fn announce(&mut self) -> Announcer<'_> {
        let Table { room, timers, seats, told, link, context, .. } = self;
        Announcer { room, timers, seats, told, link, context }
    }

    fn has_player(&self) -> bool {
        self.seats.x.player().is_some() || self.seats.o.player().is_some()
    }

    fn after_game(&self) -> Option<AfterGame> {
        AfterGame::of(&self.room, self.timers.stop_at.is_some(), self.context.config.once)
    }

    fn may_rematch(&self) -> bool {
        self.after_game() == Some(AfterGame::Stay) && self.room.is_full()
    }

    fn snapshot(&mut self) -> Snapshot {
        let (may_rematch, is_away) = (self.may_rematch(), self.kept_waiting().is_some());
        let view = self.announce().view();
        Snapshot { may_rematch, is_away, is_saved: self.is_saved(), ..self.room.snapshot(view) }
    }

    /// A game between terminals has nobody who reads snapshots, and so takes none.
    fn send_snapshots(&mut self) {
        let reads = |mark| self.seats[mark].profile().is_some_and(|it| it.reads_snapshots());
        if self.link.is_watched() || Mark::find(reads).is_some() {
            let snapshot = self.snapshot();
            self.announce().snapshot(snapshot);
        }
    }

    /// Gives the store what has changed, and tells the players if that has begun or ceased to fail.
    fn save(&mut self) {
        let is_in_use = self.has_player();
        let Some(store) = &self.store else { return };
        store.save(&mut self.room, is_in_use);
        let fails = store.is_failing();
        if self.room.row.is_some() && mem::replace(&mut self.told.saving_fails, fails) != fails {
            let notice = if fails { Notice::SavingFailed } else { Notice::SavingResumed };
            Mark::BOTH.into_iter().for_each(|mark| self.seats[mark].tell(notice.clone()));
        }
    }

    /// As [`Snapshot::is_saved`].
    fn is_saved(&self) -> Option<bool> {
        (self.room.row.is_some() && self.store.is_some()).then_some(!self.told.saving_fails)
    }

    fn keeping(&self) -> Keeping {
        match &self.store {
            _ if !self.room.is_kept() => Keeping::WhileConnected,
            None => Keeping::UntilRestart,
            Some(store) if store.is_failing() => Keeping::Unsaved,
            Some(_) => Keeping::Saved,
        }
    }

    /// Counts the room among those that are kept, against the address of `player`, if it may.
    fn keep_room(&mut self, player: &Player) {
        if self.room.lease.is_none() {
            match self.context.addresses.lease(player.address(), Resource::Room) {
                Ok(lease) => self.room.lease = Some(lease),
                Err(_) => player.limit_exceeded(Limit::Rooms),
            }
        }
    }

    fn swap_marks(&mut self) {
        self.room.swap_marks();
        self.seats.swap();
    }
}

/// Starting and ending games.
impl Table {
    /// Whether a game is awaited, and its players are there.
    fn is_ready(&mut self) -> bool {
        let Table { room, seats, timers, .. } = self;
        let is_due = room.phase() == Phase::Waiting && room.is_full() && timers.stop_at.is_none();
        if !is_due || room.kind != RoomKind::Named {
            return is_due;
        }
        // Others can cancel game after game, so a player with a full outbox gets no next one yet.
        let can_play = |player: &mut Player| {
            let is_behind =
                timers.last_game_was_cancelled() && player.session.outbox().holds_back();
            !is_behind && !player.check_lost()
        };
        let are_there = Mark::BOTH.map(|mark| seats[mark].player_mut().is_some_and(can_play));
        are_there == [true; 2] && timers.start_at.is_none()
    }

    fn start_if_ready(&mut self) {
        if self.is_ready() {
            self.start();
        }
    }

    fn start(&mut self) {
        let number = self.context.next_game_number();
        debug!(game = number, "game started");
        let variant = self.room.offers.variant();
        let opening = self.seats.x.opening().or(self.seats.o.opening());
        let opening = opening.filter(|it| it.variant() == variant).cloned();
        self.room.start(number, opening.unwrap_or_else(|| AnyGame::new(variant)), Instant::now());
        self.start_clock();
        self.announce().start();
    }

    fn next_turn(&mut self) {
        self.start_clock();
        self.announce().moved();
    }

    /// Starts the turn afresh. A game counts as active for as long as it has a turn.
    fn start_clock(&mut self) {
        let Some(mark) = self.room.turn() else { return };
        if self.timers.turn.is_none() {
            self.context.metrics.games_active.fetch_add(1, Relaxed);
        }
        self.timers.start_turn(&self.seats[mark], Instant::now());
    }

    /// Starts the clock of a room that was empty.
    fn resume_clock(&mut self) {
        if self.timers.turn.is_none() {
            self.start_clock();
        }
    }

    fn stop_clock(&mut self) {
        if self.timers.turn.take().is_some() {
            self.context.metrics.games_active.fetch_sub(1, Relaxed);
        }
    }

    /// Ends the running game, if there is one, with `mark` dropping out.
    fn drop_out(&mut self, mark: Mark, cause: Cause) {
        if let Ok(ending) = self.room.dropping_out(mark, cause) {
            self.end(ending);
        }
    }

    fn end(&mut self, ending: Ending) {
        let Some(end) = self.context.end_game(&mut self.room, ending) else { return };
        self.stop_clock();
        self.timers.game_ended(ending);
        self.announce().tell_all(end);
        self.is_unsettled = true;
        if ending.outcome().is_some() && self.room.games_played() > 1 {
            self.announce().score();
        }
        match (ending, ending.winner()) {
            (Ending::Cancelled(by, cause), _) if self.requeues(cause) => self.report_spoiler(by),
            (Ending::Forfeited(_, Cause::Left), _) => {}
            (_, Some(winner)) if self.may_rematch() => {
                self.seats[winner.other()].tell(Update::Lost)
            }
            _ => {}
        }
    }
}

/// What players ask for.
impl Table {
    fn play(&mut self, mark: Mark, chosen: Move) -> Result<(), Refusal> {
        let ending = self.room.play(mark, chosen)?;
        self.seats[mark].tell(Update::MoveAccepted);
        match ending {
            Some(ending) => self.end(ending),
            None => self.next_turn(),
        }
        Ok(())
    }

    fn undo(&mut self, mark: Mark) -> Result<(), Refusal> {
        let undone = self.room.undo(mark)?;
        Mark::BOTH.into_iter().for_each(|it| self.seats[it].tell(Update::Undone(undone)));
        self.next_turn();
        Ok(())
    }

    fn claim(&mut self, mark: Mark) -> Result<(), Refusal> {
        let opens =
            claim_opens(&self.room, mark.other(), &self.seats[mark.other()], &self.context.config);
        let wait = opens.ok_or(Refusal::NothingToClaim)? - Instant::now();
        if !wait.is_zero() {
            return Err(Refusal::ClaimTooEarly(wait));
        }
        self.drop_out(mark.other(), Cause::Left);
        Ok(())
    }

    fn ask_rematch(&mut self, mark: Mark) -> Result<(), Refusal> {
        let has_gone =
            self.seats[mark.other()].is_empty() && self.room.rules().tenure != Tenure::Permanent;
        match self.room.ask_rematch(mark) {
            Ok(Some(variant)) => {
                let variant = self.announce().playable(variant);
                self.room.offers.agree(variant);
                self.swap_marks();
                self.announce().score();
                self.start();
                return Ok(());
            }
            Ok(None) => {
                self.seats[mark].tell(Update::RematchAsked);
                self.announce().rematch_offer(mark.other());
            }
            Err(Refusal::AlreadyOffered) if has_gone => {}
            Err(refusal) => return Err(refusal),
        }
        // A program plays until its `rematch` is refused. The offer stands all the same.
        if has_gone { Err(Refusal::OpponentAbsent) } else { Ok(()) }
    }

    fn decline_rematch(&mut self, mark: Mark) {
        if self.room.offers.decline_rematch(mark) {
            self.seats[mark].tell(Update::RematchDeclined { is_own: true });
            self.seats[mark.other()].tell(Update::RematchDeclined { is_own: false });
        }
    }

    fn choose_variant(&mut self, mark: Mark) {
        let Some(variant) = self.seats[mark].profile().map(|it| it.variant()) else { return };
        self.room.choose(mark, variant);
        let unplayed =
            self.room.running().filter(|it| it.is_unplayed() && self.timers.stop_at.is_none());
        if unplayed.is_some_and(|it| it.position.variant() != self.room.offers.variant()) {
            self.end(Ending::VariantChanged);
            Mark::BOTH.into_iter().for_each(|mark| self.seats[mark].tell(Update::Requeued));
            self.start();
        } else {
            self.announce().variant_offer();
        }
    }

    fn say(&mut self, mark: Mark, text: ChatText) -> Result<(), Refusal> {
        let from = Speaker::Player(Seated::at(mark, &self.room.names));
        let player = self.seats[mark].player_mut().filter(|_| self.room.kind != RoomKind::Computer);
        let player = player.ok_or(Refusal::NobodyToHear)?;
        let chat = self.chat.speak(&self.context.addresses, player, from, text.clone())?;
        self.room.chat.push(mark, text);
        self.announce().tell_all(chat);
        if self.seats[mark.other()].is_empty() {
            // In other rooms, the chat ends when either member leaves.
            let keeping = match self.room.rules().tenure {
                Tenure::Permanent => self.keeping(),
                Tenure::OneMatch | Tenure::UntilReplaced => Keeping::WhileConnected,
            };
            self.seats[mark].tell(Notice::ChatKept(keeping));
        }
        Ok(())
    }

    fn rename(&mut self, mark: Mark) {
        let Some(profile) = self.seats[mark].profile() else { return };
        self.room.names[mark] = profile.name().clone();
        self.announce().updated();
    }

    fn pause_for_hint(&mut self) {
        let awaits_hint =
            |mark| self.seats[mark].player().is_some_and(|it| it.session.situation().awaits_hint());
        let is_paused = self.room.turn().is_some_and(awaits_hint);
        if let Some(turn) = self.timers.turn.as_mut().filter(|it| it.is_paused() != is_paused) {
            turn.toggle_pause(Instant::now());
            self.announce().updated();
        }
    }
}

/// Players who keep a stranger waiting.
impl Table {
    /// Being away counts only in a public game. That keeps its whole clock, unless the opponent
    /// asks for someone else, or the lobby has someone else waiting.
    fn is_away(&self, mark: Mark) -> bool {
        self.room.kind == RoomKind::Public
            && self.seats[mark].player().is_some_and(|it| it.session.is_away())
    }

    fn kept_waiting(&self) -> Option<KeptWaiting> {
        let on_turn =
            self.room.turn().filter(|&it| !self.room.game_counts() && self.is_away(it))?;
        let waiting = self.seats[on_turn.other()].player()?;
        Some(KeptWaiting {
            address: waiting.address(),
            variant: waiting.session.profile().variant(),
        })
    }

    fn report_kept_waiting(&mut self) {
        if let (true, Some(on_turn)) = (self.link.report(self.kept_waiting()), self.room.turn()) {
            self.seats[on_turn.other()].tell(Notice::OpponentAway);
        }
    }

    fn cancel_if_away(&mut self) {
        if let Some(on_turn) = self.kept_waiting().and(self.room.turn()) {
            self.drop_out(on_turn, Cause::Away);
        }
    }

    /// Whether a game that is cancelled for `cause` sends the other player back to the queue.
    fn requeues(&self, cause: Cause) -> bool {
        self.room.kind == RoomKind::Public
            && (self.room.games_played() == 0 || cause == Cause::Away)
    }

    /// Tells the lobby who spoiled a public game that `canceller` has dropped out of. Nobody is to
    /// blame for giving up on a player who is away or absent.
    fn report_spoiler(&self, canceller: Mark) {
        let other = canceller.other();
        let spoiler =
            if self.is_away(other) || self.seats[other].is_empty() { other } else { canceller };
        if let Some((by, victim)) =
            self.seats[spoiler].address().zip(self.seats[spoiler.other()].address())
        {
            self.link.send(LobbyMail::Spoiled { by, victim });
        }
    }
}
