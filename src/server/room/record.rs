//! A room as the store holds it: one JSON object.
//!
//! The names of these fields and variants are the file's format, which every later release must
//! read. That is why they are not the types of [`Room`]. The fields with a default are new since
//! version 1.
//!
//! Players' text is checked again as it is read, so that an edited file cannot reach a terminal.

use std::{borrow::Cow, time::Duration};

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{
    Retention, Room, RowId,
    chat::RecentChat,
    game::Game,
    members::Member,
    offers::Offers,
    terms::{Challenge, Terms},
};
use crate::{
    game::{AnyGame, ByMark, Mark, Move, Variant},
    protocol::{
        Cause, ChatText, Ending, Key, Offer, Phase, RoomName, Score,
        rules::{INVITATION, NAMED},
    },
    server::{
        addresses::{AddressBook, AddressHash},
        secrets::{KeyTarget, Keys},
        stored_name::StoredName,
        uptime::Uptime,
    },
};

/// Times are seconds of [`Uptime`].
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Record {
    name: RoomName,
    kind: Cow<'static, str>,
    /// `None` while a member is connected.
    last_visit: Option<u32>,
    x: SeatRecord,
    o: SeatRecord,
    draws: u32,
    /// `None` while the room waits for a game.
    game: Option<GameRecord>,
    next_variant: Variant,
    variant_offer: Option<OfferRecord>,
    rematch_offer: Option<OfferRecord>,
    chat: Vec<(Mark, ChatText)>,
    /// The hash of the address that the room counts against.
    #[serde(default)]
    address_hash: Option<AddressHash>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    terms: Option<Box<TermsRecord>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SeatRecord {
    name: StoredName,
    /// `None` for a free seat.
    key: Option<Key>,
    wins: u32,
    unseen_chat: u8,
    #[serde(default)]
    is_opener: bool,
    /// False in a record of version 1, so that nobody else can take its seats.
    #[serde(default)]
    never_moved: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct GameRecord {
    number: u64,
    began: u32,
    variant: Variant,
    moves: Vec<u8>,
    /// `None` while the game runs.
    ending: Option<EndingRecord>,
    /// How many of the moves were given, and not played.
    #[serde(default)]
    given: u8,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EndingRecord {
    Played,
    Forfeited(Mark, Cause),
    Cancelled(Mark, Cause),
    VariantChanged,
    Aborted,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct OfferRecord {
    by: Mark,
    variant: Variant,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct TermsRecord {
    variant: Variant,
    opening: Vec<u8>,
    ms_per_move: Option<u32>,
    challenge: Option<Challenge>,
}

/// A room that has been read back. Its keys do not work yet, and it counts against no limit.
pub struct Restored {
    pub room: Box<Room>,
    keys: ByMark<Option<Key>>,
    address_hash: Option<AddressHash>,
    /// Whether a member was connected when the record was made.
    pub was_in_use: bool,
}

impl Restored {
    /// Makes the room's keys lead to `target`, and counts it among the rooms that are kept.
    pub fn activate(mut self, target: KeyTarget, keys: &Keys, book: &AddressBook) -> Box<Room> {
        for mark in Mark::BOTH {
            if let Some(member) = self.room.members.get_mut(mark) {
                member.key = self.keys[mark].map(|key| keys.restore(key, target));
            }
        }
        self.room.retention.lease = Some(book.lease_restored_room(self.address_hash));
        self.room
    }
}

impl Record {
    /// `None` unless somebody can come back to the room.
    pub fn of(room: &Room, is_in_use: bool, uptime: Uptime) -> Option<Record> {
        let name = room.name.clone().filter(|_| room.is_kept() && room.members.have_keys())?;
        let seat = |mark| SeatRecord {
            name: StoredName(room.names[mark].clone()),
            key: room.members.key_of(mark),
            wins: room.score.wins[mark],
            unseen_chat: room.chat.unseen_by(mark),
            is_opener: room.members.is_opener(mark),
            never_moved: room.members.get(mark).is_some_and(|it| !it.has_moved),
        };
        let offer = |Offer { by, variant }| OfferRecord { by, variant };
        Some(Record {
            name,
            kind: room.rules.kind.into(),
            last_visit: (!is_in_use).then(|| uptime.at(room.retention.last_visit)),
            x: seat(Mark::X),
            o: seat(Mark::O),
            draws: room.score.draws,
            game: GameRecord::of(room, uptime),
            next_variant: room.offers.variant(),
            variant_offer: room.offers.other_variant().map(offer),
            rematch_offer: room.offers.rematch().map(offer),
            chat: room.chat.lines().to_vec(),
            address_hash: room.retention.lease.as_ref()?.address_hash(),
            terms: room.terms.as_deref().map(|it| TermsRecord::of(it).into()),
        })
    }

    /// `None` if no room could have been like this.
    pub fn restore(&self, row: RowId, uptime: Uptime) -> Option<Restored> {
        let seats = ByMark { x: &self.x, o: &self.o };
        let keys = ByMark::from_fn(|mark| seats[mark].key);
        let offer = |it: &OfferRecord| Offer { by: it.by, variant: it.variant };
        let rules = [&NAMED, &INVITATION].into_iter().find(|it| it.kind == self.kind)?;
        let member = |&SeatRecord { is_opener, never_moved, .. }| Member {
            key: None,
            connection: None,
            is_opener,
            has_moved: !never_moved,
        };
        let last_visit = self.last_visit.map_or_else(Instant::now, |time| uptime.instant(time));
        let mut room = Box::new(Room {
            name: Some(self.name.clone()),
            members: ByMark::from_fn(|mark| keys[mark].map(|_| member(seats[mark]))).into(),
            names: ByMark::from_fn(|mark| seats[mark].name.0.clone()),
            score: Score { wins: ByMark::from_fn(|mark| seats[mark].wins), draws: self.draws },
            offers: Offers::restore(
                self.next_variant,
                self.variant_offer.as_ref().map(offer),
                self.rematch_offer.as_ref().map(offer),
            ),
            chat: RecentChat::restore(&self.chat, ByMark::from_fn(|mark| seats[mark].unseen_chat)),
            retention: Retention { lease: None, last_visit, row: Some(row) },
            ..Room::new(rules, Variant::Standard)
        });
        if let Some(terms) = &self.terms {
            room.terms = Some(terms.restore()?.into());
        }
        if let Some(game) = &self.game {
            (room.game, room.phase) = game.restore(uptime)?;
        }
        let has_its_members = match room.phase {
            Phase::Playing => room.members.is_full(),
            Phase::Waiting | Phase::Over(_) => keys.x.or(keys.o).is_some(),
        };
        let (address_hash, was_in_use) = (self.address_hash, self.last_visit.is_none());
        has_its_members.then_some(Restored { room, keys, address_hash, was_in_use })
    }
}

impl GameRecord {
    fn of(Room { game, phase, .. }: &Room, uptime: Uptime) -> Option<GameRecord> {
        let ending = match *phase {
            Phase::Waiting => return None,
            Phase::Playing => None,
            Phase::Over(ending) => Some(EndingRecord::of(ending)),
        };
        Some(GameRecord {
            number: game.number,
            began: uptime.at(game.began),
            variant: game.position.variant(),
            moves: game.position.moves().map(Move::number).collect(),
            ending,
            given: game.given,
        })
    }

    /// Plays the moves again, so that only a legal position comes back.
    fn restore(&self, uptime: Uptime) -> Option<(Game, Phase)> {
        let (given, played) = self.moves.split_at_checked(self.given.into())?;
        let mut game =
            Game::new(self.number, opening(self.variant, given)?, uptime.instant(self.began));
        for &number in played {
            game.play(game.position.next_mark(), Move::from_number(number)?).ok()?;
        }
        let ending = match (&self.ending, game.position.outcome()) {
            (None, None) => return Some((game, Phase::Playing)),
            (Some(EndingRecord::Played), Some(outcome)) => Ending::Played(outcome),
            (Some(EndingRecord::Forfeited(by, cause)), None) => Ending::Forfeited(*by, *cause),
            (Some(EndingRecord::Cancelled(by, cause)), None) => Ending::Cancelled(*by, *cause),
            (Some(EndingRecord::VariantChanged), None) => Ending::VariantChanged,
            (Some(EndingRecord::Aborted), None) => Ending::Aborted,
            _ => return None,
        };
        Some((game, Phase::Over(ending)))
    }
}

impl TermsRecord {
    fn of(Terms { opening, clock, challenge }: &Terms) -> TermsRecord {
        TermsRecord {
            variant: opening.variant(),
            opening: opening.moves().map(Move::number).collect(),
            ms_per_move: clock.map(|it| it.as_millis() as u32),
            challenge: *challenge,
        }
    }

    fn restore(&self) -> Option<Terms> {
        let clock = self.ms_per_move.map(|it| Duration::from_millis(it.into()));
        Some(Terms {
            opening: opening(self.variant, &self.opening)?,
            clock,
            challenge: self.challenge,
        })
    }
}

/// The position after `moves`, unless one is illegal or the game is over by then.
fn opening(variant: Variant, moves: &[u8]) -> Option<AnyGame> {
    AnyGame::replay(variant, moves).filter(|game| game.outcome().is_none())
}

impl EndingRecord {
    fn of(ending: Ending) -> EndingRecord {
        match ending {
            Ending::Played(_) => EndingRecord::Played,
            Ending::Forfeited(by, cause) => EndingRecord::Forfeited(by, cause),
            Ending::Cancelled(by, cause) => EndingRecord::Cancelled(by, cause),
            Ending::VariantChanged => EndingRecord::VariantChanged,
            Ending::Aborted => EndingRecord::Aborted,
        }
    }
}
