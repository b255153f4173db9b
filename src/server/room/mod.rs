//! A room: two seats, their game, score, offers and chat. Every game is played in one.
//!
//! A room is a plain value with no socket, task or timer in it, so it can outlive its players'
//! connections. Its table knows who is connected, and runs the clock.

mod chat;
mod game;
mod members;
mod offers;
mod record;
mod retention;
mod terms;

use tokio::time::Instant;

use self::{
    chat::RecentChat, members::Members, offers::Offers, retention::Retention, terms::Terms,
};
pub use self::{
    game::Game,
    record::{Record, Restored},
    retention::RowId,
};
use super::secrets::IssuedKey;
use crate::{
    game::{AnyGame, ByMark, Mark, Move, Variant},
    protocol::{
        Cause, Ending, GameNumber, Name, OwnSeat, Phase, PlayerId, Refusal, RoomName, Rules, Score,
        Tenure, rules,
    },
};

pub struct Room {
    pub rules: &'static Rules,
    pub name: Option<RoomName>,
    pub members: Members,
    /// Who has each seat, or had it last.
    pub names: ByMark<Name>,
    phase: Phase,
    /// The latest game, unless the room waits for one.
    game: Game,
    score: Score,
    pub offers: Offers,
    pub chat: RecentChat,
    pub retention: Retention,
    terms: Option<Box<Terms>>,
}

/// Playing a game.
impl Room {
    pub fn start(&mut self, number: GameNumber, position: AnyGame, now: Instant) {
        (self.phase, self.game) = (Phase::Playing, Game::new(number, position, now));
        self.offers.drop_rematch();
        self.begin_terms();
    }

    /// Returns the ending, if the move has brought one. A refused move changes nothing.
    pub fn play(&mut self, mark: Mark, chosen: Move) -> Result<Option<Ending>, Refusal> {
        let was_unplayed = self.running().ok_or(Refusal::GameOver)?.is_unplayed();
        self.game.play(mark, chosen)?;
        if was_unplayed {
            self.offers.decline_variant();
        }
        self.chat.note_seen(mark);
        if let Some(member) = self.members.get_mut(mark) {
            member.has_moved = true;
        }
        Ok(self.game.position.outcome().map(Ending::Played))
    }

    pub fn undo(&mut self, mark: Mark) -> Result<Move, Refusal> {
        self.running().filter(|_| self.rules.has_computer).ok_or(Refusal::NoUndo)?;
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

    /// Ends the running game, and returns whether there was one. So each game ends only once.
    pub fn end(&mut self, ending: Ending) -> bool {
        if self.phase != Phase::Playing {
            return false;
        }
        self.phase = Phase::Over(ending);
        if let Some(outcome) = ending.outcome() {
            self.score.count(outcome);
        }
        true
    }

    /// Asks for a rematch, or accepts one. Once it is agreed, this returns its variant.
    pub fn ask_rematch(&mut self, mark: Mark) -> Result<Option<Variant>, Refusal> {
        match self.phase {
            Phase::Waiting => Err(Refusal::OpponentAbsent),
            Phase::Playing => Err(Refusal::GameRunning),
            Phase::Over(_) if self.rules.has_computer => Ok(Some(self.offers.variant())),
            Phase::Over(_) => self.offers.ask_rematch(mark),
        }
    }

    /// `mark` chooses the variant of the next game. Only another person has to agree.
    pub fn choose(&mut self, mark: Mark, variant: Variant) {
        if self.members.is_free(mark.other()) || self.rules.has_computer {
            self.offers.agree(variant);
        } else {
            self.offers.choose(mark, variant);
        }
    }

    pub fn wait_again(&mut self) {
        self.phase = Phase::Waiting;
        self.offers.drop_rematch();
    }
}

/// Taking and leaving seats.
impl Room {
    /// A room with both seats free.
    pub fn new(rules: &'static Rules, variant: Variant) -> Room {
        let now = Instant::now();
        Room {
            rules,
            name: None,
            members: Members::default(),
            names: ByMark::from_fn(|_| Name::Guest(0)),
            phase: Phase::Waiting,
            game: Game::new(0, AnyGame::new(variant), now),
            score: Score::default(),
            offers: Offers::new(variant),
            chat: RecentChat::default(),
            retention: Retention::new(now),
            terms: None,
        }
    }

    pub fn named(name: RoomName) -> Room {
        let rules = if name.is_made_up() { &rules::INVITATION } else { &rules::NAMED };
        Room { name: Some(name), ..Room::new(rules, Variant::default()) }
    }

    /// Gives the [open seat](Room::open_seat) to a new member. A running game goes on, since the
    /// member before has not moved in it. Otherwise the score starts anew.
    pub fn seat(&mut self, mark: Mark, name: Name, key: Option<IssuedKey>, id: Option<PlayerId>) {
        self.vacate(mark);
        self.members.add(mark, key, id);
        self.names[mark] = name;
        if self.phase != Phase::Playing {
            self.score = Score::default();
            self.wait_again();
        }
    }

    pub fn vacate(&mut self, mark: Mark) {
        if self.members.remove(mark).is_none() {
            return;
        }
        self.offers.withdraw(mark);
        if self.phase != Phase::Playing {
            self.offers.accept_other_variant();
        }
        match self.rules.keeps_seats() {
            // What the opener has said is for the friend who is still to come.
            true => self.chat.remove_lines_of(mark),
            false => self.chat = RecentChat::default(),
        }
    }

    /// Swaps the marks between games. Each member keeps their name, wins, chat and offers.
    pub fn swap_marks(&mut self) {
        self.members.swap();
        self.names.swap();
        self.score.wins.swap();
        self.chat.swap_marks();
        self.offers.swap_marks();
    }

    /// Whether somebody else could get the seat of `mark`, if its member were absent.
    pub fn is_replaceable(&self, mark: Mark) -> bool {
        self.members.get(mark).is_some_and(|member| match self.rules.tenure {
            Tenure::OneMatch => false,
            Tenure::UntilReplaced => self.phase != Phase::Playing,
            // A friend who has never moved may have lost their key. Or the opener may have followed
            // their own link, and taken the friend's seat by mistake.
            Tenure::Permanent => {
                !member.is_opener && !member.has_moved && self.account_at(mark).is_none()
            }
        })
    }

    /// The seat that the room's name gives: a free one, or else that of an absent member who can be
    /// replaced. If a game needs both members, the other one must be there.
    pub fn open_seat(&self, is_absent: impl Fn(Mark) -> bool) -> Option<Mark> {
        self.name.as_ref().filter(|_| !self.is_open_challenge())?;
        let could_play = |mark: Mark| !self.waits_for_both() || !is_absent(mark.other());
        let absent = Mark::find(|it| is_absent(it) && self.is_replaceable(it) && could_play(it));
        Mark::find(|mark| self.members.is_free(mark)).or(absent)
    }
}

/// Reading a room.
impl Room {
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The latest game. Before the first, its number is 0.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn running(&self) -> Option<&Game> {
        (self.phase == Phase::Playing).then_some(&self.game)
    }

    pub fn turn(&self) -> Option<Mark> {
        self.running().map(|game| game.position.next_mark())
    }

    /// Whether a game is running in which both have moved.
    pub fn game_counts(&self) -> bool {
        self.running().is_some_and(|game| game.counts)
    }

    /// The variant of the running game, or else of the next.
    pub fn variant(&self) -> Variant {
        self.running().map_or(self.offers.variant(), |game| game.position.variant())
    }

    pub fn score(&self) -> Score {
        self.score
    }

    pub fn own_seat(&self, mark: Mark) -> OwnSeat {
        OwnSeat { mark, key: self.members.key_of(mark) }
    }

    /// Whether the players can count on coming back to the room after both have left.
    pub fn is_kept(&self) -> bool {
        self.name.is_some() && self.retention.lease.is_some()
    }
}
