//! A room: two seats, their game, score, offers and chat. Every game is played in one.
//!
//! A room is a plain value with no socket, task or timer in it, so it can outlive its players'
//! connections. Its table knows who is connected, and runs the clock.

mod chat;
mod game;
mod offers;
mod record;
mod rules;

use tokio::time::Instant;

use self::{chat::RecentChat, game::Game, offers::Offers};
pub use self::{
    record::{Record, Restored},
    rules::{Rules, Tenure},
};
use super::{addresses::Lease, secrets::IssuedKey};
use crate::{
    game::{AnyGame, ByMark, Mark, Move, Variant},
    protocol::{
        Cause, Ending, Event, GameNumber, Key, Name, OwnSeat, Peek, Phase, PlayerId, Refusal,
        RoomKind, RoomName, Score, Snapshot, View,
    },
};

/// A room's number in the store. Unlike a `RoomId`, it outlasts the server, and is used again.
pub type RowId = u32;

pub struct Room {
    pub kind: RoomKind,
    pub name: Option<RoomName>,
    seats: ByMark<Option<Member>>,
    /// Who has each seat, or had it last.
    pub names: ByMark<Name>,
    phase: Phase,
    /// The latest game, unless the room waits for one.
    game: Game,
    score: Score,
    pub offers: Offers,
    pub chat: RecentChat,
    /// Counts the room against `--max-rooms`. A room without one ends when its table closes.
    pub lease: Option<Lease>,
    /// When a member was last connected.
    pub last_visit: Instant,
    /// Where the store has the room, if it does.
    pub row: Option<RowId>,
}

pub struct Member {
    /// A member with no key cannot come back.
    pub key: Option<IssuedKey>,
    /// The member's latest connection. The computer has none, and neither has a member who has not
    /// been back since a restart.
    pub guest: Option<PlayerId>,
    /// Whether the member was the first in the room.
    is_opener: bool,
    /// Whether the member has ever moved in this room.
    has_moved: bool,
}

impl Room {
    /// A room with both seats free.
    pub fn new(kind: RoomKind, variant: Variant) -> Room {
        let now = Instant::now();
        Room {
            kind,
            name: None,
            seats: ByMark::default(),
            names: ByMark::from_fn(|_| Name::Guest(0)),
            phase: Phase::Waiting,
            game: Game::new(0, AnyGame::new(variant), now),
            score: Score::default(),
            offers: Offers::new(variant),
            chat: RecentChat::default(),
            lease: None,
            last_visit: now,
            row: None,
        }
    }

    /// A made-up name is a secret that nobody else will want, so its room can last.
    pub fn named(name: RoomName) -> Room {
        let kind = if name.is_made_up() { RoomKind::Invitation } else { RoomKind::Named };
        Room { name: Some(name), ..Room::new(kind, Variant::default()) }
    }

    pub fn rules(&self) -> &'static Rules {
        Rules::of(self.kind)
    }

    /// Whether the players can count on coming back to the room after both have gone.
    pub fn is_kept(&self) -> bool {
        self.name.is_some() && self.lease.is_some()
    }

    pub fn member(&mut self, mark: Mark) -> Option<&mut Member> {
        self.seats[mark].as_mut()
    }

    pub fn is_free(&self, mark: Mark) -> bool {
        self.seats[mark].is_none()
    }

    pub fn is_full(&self) -> bool {
        !self.is_free(Mark::X) && !self.is_free(Mark::O)
    }

    pub fn guests(&self) -> ByMark<Option<PlayerId>> {
        ByMark::from_fn(|mark| self.seats[mark].as_ref()?.guest)
    }

    pub fn key_of(&self, mark: Mark) -> Option<Key> {
        self.seats[mark].as_ref()?.key.as_ref().map(IssuedKey::key)
    }

    pub fn has_keys(&self) -> bool {
        Mark::find(|mark| self.key_of(mark).is_some()).is_some()
    }

    pub fn seat_of(&self, key: Key) -> Option<Mark> {
        Mark::find(|mark| self.key_of(mark) == Some(key))
    }

    pub fn is_opener(&self, mark: Mark) -> bool {
        self.seats[mark].as_ref().is_some_and(|it| it.is_opener)
    }

    /// Whether somebody else could get the seat of `mark`, if its member were absent.
    pub fn is_replaceable(&self, mark: Mark) -> bool {
        let Some(member) = &self.seats[mark] else { return false };
        match self.rules().tenure {
            Tenure::OneMatch => false,
            Tenure::UntilReplaced => self.phase != Phase::Playing,
            // A friend who has never moved may have missed their key, or be the opener by mistake.
            Tenure::Permanent => !member.is_opener && !member.has_moved,
        }
    }

    /// The seat that the room's name gives: a free one, or else that of an absent member who can be
    /// replaced. In a named room, the other member must be there to play.
    pub fn open_seat(&self, is_absent: ByMark<bool>) -> Option<Mark> {
        self.name.as_ref()?;
        let may_be_taken_now =
            |mark: Mark| !is_absent[mark.other()] || self.rules().tenure == Tenure::Permanent;
        let absent =
            Mark::find(|it| is_absent[it] && self.is_replaceable(it) && may_be_taken_now(it));
        Mark::find(|mark| self.is_free(mark)).or(absent)
    }

    /// Gives the [open seat](Room::open_seat) to a new member. A running game goes on, since the
    /// member before has not moved in it. Otherwise the score starts anew.
    pub fn seat(
        &mut self,
        mark: Mark,
        name: Name,
        key: Option<IssuedKey>,
        guest: Option<PlayerId>,
    ) {
        self.vacate(mark);
        let member = Member { key, guest, is_opener: self.is_free(mark.other()), has_moved: false };
        (self.seats[mark], self.names[mark]) = (Some(member), name);
        if self.phase != Phase::Playing {
            self.score = Score::default();
            self.wait_again();
        }
    }

    /// Frees a seat, which ends its key.
    pub fn vacate(&mut self, mark: Mark) {
        if self.seats[mark].take().is_none() {
            return;
        }
        self.offers.withdraw(mark);
        if self.phase != Phase::Playing {
            self.offers.accept_other_variant();
        }
        match self.rules().tenure {
            // What the opener has said is for the friend who is still to come.
            Tenure::Permanent => self.chat.remove_lines_of(mark),
            // Nobody who comes later reads the chat.
            Tenure::OneMatch | Tenure::UntilReplaced => self.chat = RecentChat::default(),
        }
    }

    /// Swaps the marks between games. All that is a member's goes with them.
    pub fn swap_marks(&mut self) {
        self.seats.swap();
        self.names.swap();
        self.score.wins.swap();
        self.chat.swap_marks();
        self.offers.swap_marks();
    }

    /// `mark` chooses the variant of the next game. Only another person has to agree.
    pub fn choose(&mut self, mark: Mark, variant: Variant) {
        if self.is_free(mark.other()) || self.kind == RoomKind::Computer {
            self.offers.agree(variant);
        } else {
            self.offers.choose(mark, variant);
        }
    }

    /// Asks for a rematch, or accepts one. Once it is agreed, this returns its variant.
    pub fn ask_rematch(&mut self, mark: Mark) -> Result<Option<Variant>, Refusal> {
        match (self.phase, self.kind) {
            (Phase::Waiting, _) => Err(Refusal::OpponentAbsent),
            (Phase::Playing, _) => Err(Refusal::GameRunning),
            (_, RoomKind::Computer) => Ok(Some(self.offers.variant())),
            _ => self.offers.ask_rematch(mark),
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn running(&self) -> Option<&Game> {
        (self.phase == Phase::Playing).then_some(&self.game)
    }

    /// The variant of the running game, or else of the next.
    pub fn variant(&self) -> Variant {
        self.running().map_or(self.offers.variant(), |game| game.position.variant())
    }

    pub fn turn(&self) -> Option<Mark> {
        self.running().map(|game| game.position.next_mark())
    }

    /// Whether a game is running in which both have moved.
    pub fn game_counts(&self) -> bool {
        self.running().is_some_and(|game| game.counts)
    }

    /// How many games the two members have finished.
    pub fn games_played(&self) -> u32 {
        self.score.games()
    }

    /// The number of the latest game, or 0 before the first.
    pub fn game_number(&self) -> GameNumber {
        self.game.number
    }

    pub fn wait_again(&mut self) {
        self.phase = Phase::Waiting;
        self.offers.drop_rematch();
    }

    pub fn start(&mut self, number: GameNumber, position: AnyGame, now: Instant) {
        (self.phase, self.game) = (Phase::Playing, Game::new(number, position, now));
        self.offers.drop_rematch();
    }

    /// Returns the ending, if the move has brought one. A refused move changes nothing.
    pub fn play(&mut self, mark: Mark, chosen: Move) -> Result<Option<Ending>, Refusal> {
        let was_unplayed = self.running().ok_or(Refusal::GameOver)?.is_unplayed();
        self.game.play(mark, chosen)?;
        if was_unplayed {
            self.offers.decline_variant();
        }
        self.chat.note_seen(mark);
        if let Some(member) = self.member(mark) {
            member.has_moved = true;
        }
        Ok(self.game.position.outcome().map(Ending::Played))
    }

    pub fn undo(&mut self, mark: Mark) -> Result<Move, Refusal> {
        self.running().filter(|_| self.kind == RoomKind::Computer).ok_or(Refusal::NoUndo)?;
        self.game.undo(mark)
    }

    /// How the running game would end if `mark` dropped out now.
    pub fn dropping_out(&self, mark: Mark, cause: Cause) -> Result<Ending, Refusal> {
        match self.phase {
            Phase::Waiting => Err(Refusal::NotPlaying),
            Phase::Playing if self.game.counts => Ok(Ending::Forfeited(mark, cause)),
            Phase::Playing => Ok(Ending::Cancelled(mark, cause)),
            Phase::Over(_) => Err(Refusal::GameOver),
        }
    }

    /// Ends the running game and returns it. This is the only way to end one, so each ends once.
    pub fn end(&mut self, ending: Ending) -> Option<&Game> {
        self.running()?;
        self.phase = Phase::Over(ending);
        if let Some(outcome) = ending.outcome() {
            self.score.count(outcome);
        }
        Some(&self.game)
    }

    /// The latest game, or else the board of the next. A table adds absences and the clock.
    pub fn view(&self) -> View {
        let Game { number, position, given, undos, counts, .. } = &self.game;
        let is_waiting = self.phase == Phase::Waiting;
        View {
            kind: self.kind,
            number: *number,
            game: if is_waiting { AnyGame::new(self.offers.variant()) } else { position.clone() },
            given: *given,
            undos: (self.kind == RoomKind::Computer).then_some(*undos),
            names: self.names.clone(),
            may_be_cancelled: is_waiting || !counts,
            may_be_claimed: false,
            is_absent: ByMark::default(),
            clock: Default::default(),
            score: self.score,
        }
    }

    /// A key shows the room as its seat sees it, and a name as a spectator does.
    pub fn answer_peek(&self, peek: Peek, snapshot: Snapshot) -> Event {
        let Peek::Seat(key) = peek else { return Event::Peek(peek, Some(snapshot.into()), None) };
        let seat = |mark| OwnSeat { mark, key: Some(key), chat: None, next_level: None };
        let own = self.seat_of(key).map(seat);
        Event::Peek(peek, own.is_some().then(|| snapshot.into()), own)
    }

    pub fn snapshot(&self, view: View) -> Snapshot {
        Snapshot {
            room: self.name.clone(),
            is_kept: self.is_kept(),
            is_saved: None,
            phase: self.phase,
            is_free: ByMark::from_fn(|mark| self.is_free(mark)),
            open_seat: self.open_seat(view.is_absent),
            may_rematch: false,
            rematch_offer: self.offers.rematch(),
            variant_offer: self.offers.other_variant(),
            is_away: false,
            view,
        }
    }
}
