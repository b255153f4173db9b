//! Who is told what when something changes at a table.

use std::{mem, sync::Arc};

use tokio::time::Instant;

use super::{
    link::LobbyLink,
    seat::Seat,
    timers::{Timers, absence_ends},
};
use crate::{
    game::{ByMark, Mark, Variant},
    net::Player,
    protocol::{
        ChatLine, ChatText, Event, Keeping, Notice, Offer, OwnSeat, Phase, RoomKind, Seated,
        Snapshot, Speaker, View,
    },
    server::{context::Context, room::Room},
    session::Update,
};

/// Borrows the parts of a table that its news goes to. It can read the room, and not change it.
pub struct Announcer<'a> {
    pub room: &'a Room,
    pub timers: &'a Timers,
    pub seats: &'a mut ByMark<Seat>,
    pub told: &'a mut Told,
    pub link: &'a LobbyLink,
    pub context: &'a Context,
}

/// What need not be told again.
#[derive(Default)]
pub struct Told {
    /// These two come once in a game, since a player could otherwise repeat them without end.
    variant_offer: bool,
    open_seat: bool,
    /// Whether the players last heard that the room cannot be saved.
    pub saving_fails: bool,
    snapshot: Option<Box<Snapshot>>,
    asker: Option<Mark>,
}

impl Told {
    /// `mark` gets the next snapshot even if nothing has changed, and the recent chat with it.
    pub fn ask_for_snapshot(&mut self, mark: Mark) {
        self.asker = Some(mark);
    }
}

impl Announcer<'_> {
    /// The latest game, with who is absent, and the clock as of its last change.
    pub fn view(&self) -> View {
        let mut view = self.room.view();
        view.clock = self.timers.clock();
        for mark in Mark::BOTH {
            let absence = self.seats[mark].absence().filter(|_| !self.room.is_free(mark));
            view.is_absent[mark] = absence.is_some();
            view.may_be_claimed |=
                self.timers.turn.and(absence).is_some_and(|it| it.may_be_claimed);
        }
        view
    }

    /// Changes are found by comparing, so that no code that makes one can forget to send it.
    pub fn snapshot(&mut self, snapshot: Snapshot) {
        let asker = self.told.asker.take();
        let has_changed = self.told.snapshot.as_deref() != Some(&snapshot);
        for mark in Mark::BOTH.into_iter().filter(|&mark| has_changed || asker == Some(mark)) {
            let chat = (asker == Some(mark)).then(|| self.chat_lines());
            let own = OwnSeat { mark, key: self.room.key_of(mark), chat, next_level: None };
            if let Some(player) = self.seats[mark].player_mut() {
                player.session.show_snapshot(&snapshot, Some(own), Instant::now());
            }
        }
        if has_changed {
            self.link.tell_spectators(|| Event::Snapshot(snapshot.clone().into(), None));
            self.told.snapshot = Some(snapshot.into());
        }
    }

    /// The variant of a rematch that was asked for in `wanted`, which a program may not know.
    pub fn playable(&self, wanted: Variant) -> Variant {
        let cannot = |mark| self.seats[mark].profile().is_some_and(|it| !it.may_play(wanted));
        Mark::find(cannot).map_or(wanted, |_| Variant::Standard)
    }

    pub fn start(&mut self) {
        (self.told.variant_offer, self.told.open_seat) = (false, false);
        let view = Arc::new(self.view());
        self.list(&view);
        self.variant_offer();
        Mark::BOTH.into_iter().for_each(|mark| self.tell_start(mark, view.clone()));
        self.link.tell_spectators(|| Event::start_watching(view));
    }

    pub fn moved(&mut self) {
        self.tell_all(Event::Moved(self.view().into()));
    }

    /// A name or the clock has changed.
    pub fn updated(&mut self) {
        if self.room.running().is_some() {
            let view = self.view_now();
            self.list(&view);
            self.tell_all(Event::Updated(view.into()));
        }
    }

    pub fn score(&mut self) {
        Mark::BOTH.into_iter().for_each(|mark| self.tell_score(mark));
        self.link.tell_spectators(|| self.score_for(None).into());
    }

    /// Shows an offer of the other variant, if it could replace this game.
    pub fn variant_offer(&mut self) {
        let Some(offer) = self.open_variant_offer() else { return };
        if !mem::replace(&mut self.told.variant_offer, true) {
            self.tell_variant_offer(offer);
        }
        self.seats[offer.by].tell(Notice::VariantTakesBoth(offer.variant));
        if self.room.kind == RoomKind::Public {
            self.seats[offer.by].tell(Notice::OfferNewGame);
        }
    }

    /// Shows `mark` the opponent's offer of a rematch, if there is one.
    pub fn rematch_offer(&mut self, mark: Mark) {
        let Some(offer) = self.room.offers.rematch().filter(|it| it.by != mark) else { return };
        let (from, last) = (self.seated(offer.by), self.room.view().game.variant());
        let change = Some(self.playable(offer.variant)).filter(|&it| it != last);
        self.seats[mark].tell(Event::RematchOffer { from, change });
    }

    /// Tells the players who stay after a game what they can do next.
    pub fn between_games(&mut self) {
        for mark in Mark::BOTH {
            let (other, has_offer) = (mark.other(), self.room.offers.rematch().is_some());
            if !has_offer {
                self.seats[mark].tell(Update::NoOffer);
            }
            let notice = match (self.room.is_free(other), self.seats[other].is_empty()) {
                (true, _) => Notice::OpponentLeftRoom(self.seated(other)),
                (_, true) => Notice::OpponentAbsent {
                    who: self.seated(other),
                    is_replaceable: self.room.is_replaceable(other),
                },
                _ if has_offer => continue,
                _ => Notice::OfferRematch,
            };
            self.seats[mark].tell(notice);
        }
    }

    pub fn waiting(&mut self, mark: Mark) {
        let (room, key) = (self.room.name.clone(), self.room.key_of(mark));
        self.seats[mark].tell(Event::Waiting { room, key });
    }

    /// Tells a new member how to come back. The first member is also told how to invite a friend.
    /// In an invitation, the second is told who sent it.
    pub fn welcome(&mut self, mark: Mark, keeping: Keeping, has_expired: bool) {
        let (is_invitation, other) =
            (self.room.kind == RoomKind::Invitation, self.seated(mark.other()));
        let (Some(room), Some(key), Some(player)) =
            (self.room.name.clone(), self.room.key_of(mark), self.seats[mark].player_mut())
        else {
            return;
        };
        if keeping == Keeping::WhileConnected {
            player.session.tell(Notice::RoomNotKept);
        } else if is_invitation {
            let time = self.room.rules().keep(&self.context.config);
            player.session.tell(Notice::RoomKept(time, keeping));
        }
        // The key comes late, since a board of ultimate pushes the first lines off the screen.
        player.session.tell(Notice::Key(key));
        if !self.room.is_full() {
            let endpoints = Box::new(self.context.endpoints(player));
            player.session.tell(Notice::NewRoom { room, endpoints, has_expired });
        } else if is_invitation {
            player.session.tell(Notice::InvitedBy(other));
        }
    }

    /// `mark` has taken the seat of an absent member.
    pub fn newcomer(&mut self, mark: Mark) {
        self.tell_others(mark, Notice::Newcomer(self.seated(mark)).into());
    }

    /// `mark` has come back to a game.
    pub fn returned(&mut self, mark: Mark) {
        let name = self.room.names[mark].clone();
        self.tell_others(mark, Notice::SeatRetaken { mark, name }.into());
        self.resumed(mark);
    }

    /// Shows `mark` the game that began before they came, as it stands or as it has ended.
    pub fn resumed(&mut self, mark: Mark) {
        let view = Arc::new(self.view_now());
        if let Phase::Over(ending) = self.room.phase() {
            self.seats[mark].tell(Update::MissedEnding { view, side: mark, ending });
            self.tell_score(mark);
            if self.room.offers.rematch().is_some_and(|offer| offer.by == mark) {
                self.seats[mark].tell(Update::RematchAsked);
            }
            return self.rematch_offer(mark);
        }
        let may_claim = view.may_be_claimed;
        self.tell_others(mark, Event::Updated(view.clone()));
        self.tell_score(mark);
        if let Some(offer) = self.open_variant_offer().filter(|offer| offer.by != mark) {
            self.tell_variant_offer(offer);
        }
        self.tell_start(mark, view);
        if may_claim {
            self.seats[mark].tell(Notice::OfferClaim);
        }
    }

    /// `mark` has gone from a running game, and keeps the seat.
    pub fn absent(&mut self, mark: Mark) {
        self.seats[mark.other()].tell(Update::OpponentAbsent);
        self.tell_others(mark, self.absence_of(mark).into());
    }

    pub fn unseen_chat(&mut self, mark: Mark) {
        for line in self.chat_lines().into_iter().skip(self.room.chat.seen_by(mark)) {
            self.seats[mark].tell(Event::Chat(line));
        }
    }

    /// Whoever watches a room may have come for a seat.
    pub fn open_seat(&mut self) {
        if let Some(room) = &self.room.name
            && self.room.open_seat(self.view().is_absent).is_some()
            && !mem::replace(&mut self.told.open_seat, true)
        {
            self.link.tell_spectators(|| Notice::OfferFreeSeat(room.clone()).into());
        }
    }

    pub fn greet_spectator(&self, player: &mut Player) {
        player.session.tell(Update::JoinedAudience);
        if self.room.name.is_some() {
            player.session.tell(Update::ExemptFromIdleTimeout);
        }
        player.session.tell(match self.room.phase() {
            Phase::Waiting => Notice::NoGameYet.into(),
            Phase::Playing => Event::start_watching(self.view_now()),
            Phase::Over(_) => Notice::BetweenGames.into(),
        });
    }

    /// The recent chat, under the members' present names.
    fn chat_lines(&self) -> Vec<ChatLine> {
        let line = |&(mark, ref text): &(Mark, ChatText)| ChatLine {
            id: self.room.guests()[mark].unwrap_or_default(),
            from: Speaker::Player(self.seated(mark)),
            text: text.clone(),
        };
        self.room.chat.all().map(line).collect()
    }

    fn seated(&self, mark: Mark) -> Seated {
        Seated::at(mark, &self.room.names)
    }

    pub fn tell_all(&mut self, event: Event) {
        self.seats.x.tell(event.clone());
        self.tell_others(Mark::X, event);
    }

    fn tell_others(&mut self, mark: Mark, event: Event) {
        self.link.tell_spectators(|| event.clone());
        self.seats[mark.other()].tell(event);
    }

    fn view_now(&self) -> View {
        let mut view = self.view();
        view.clock.run_until(Instant::now().into_std());
        view
    }

    fn tell_start(&mut self, mark: Mark, view: Arc<View>) {
        let key = self.room.key_of(mark);
        let absence = view.is_absent[mark.other()].then(|| self.absence_of(mark.other()));
        self.seats[mark].tell(Event::Start { view, you: Some(mark), key });
        if let Some(notice) = absence {
            self.seats[mark].tell(notice);
        }
    }

    fn absence_of(&self, mark: Mark) -> Notice {
        let (name, config) = (self.room.names[mark].clone(), &self.context.config);
        match absence_ends(self.room, mark, &self.seats[mark], config) {
            Some(end) => Notice::SeatHeld { mark, name, grace: end - Instant::now() },
            None => Notice::SeatLeft { mark, name, kept_for: self.room.rules().keep(config) },
        }
    }

    fn open_variant_offer(&self) -> Option<Offer> {
        self.room.running().filter(|it| it.is_unplayed()).and(self.room.offers.other_variant())
    }

    fn tell_variant_offer(&mut self, Offer { by, variant }: Offer) {
        let notice = Notice::VariantOffered(self.seated(by), variant);
        self.seats[by.other()].tell(notice);
    }

    /// Puts a public game on the list, or brings its names there up to date.
    fn list(&self, view: &View) {
        if self.room.kind == RoomKind::Public {
            self.context.directory.list(view, self.link.room_id());
        }
    }

    fn tell_score(&mut self, mark: Mark) {
        if self.room.games_played() > 0 {
            let score = self.score_for(Some(mark));
            self.seats[mark].tell(score);
        }
    }

    fn score_for(&self, you: Option<Mark>) -> Notice {
        let View { names, score, .. } = self.room.view();
        Notice::Score { names, score, you }
    }
}
