//! A room as the store holds it: one JSON object.
//!
//! The names of these fields and variants are the file's format, which every later release must
//! read. That is why they are not the types of [`Room`]. The fields with a default are new in
//! version 2.

mod text;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use self::text::Text;
use super::{Member, Room, RowId, chat::RecentChat, game::Game, offers::Offers};
use crate::{
    game::{AnyGame, ByMark, Mark, Move, Variant},
    protocol::{Cause, ChatText, Ending, Key, Name, Offer, Phase, RoomKind, RoomName, Score},
    server::{
        addresses::{AddressBook, AddressHash},
        secrets::{KeyTarget, Keys},
        uptime::Uptime,
    },
};

/// Times are seconds of [`Uptime`].
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Record {
    name: Text<RoomName>,
    kind: Text<RoomKind>,
    /// `None` while a member is connected.
    last_visit: Option<u32>,
    x: SeatRecord,
    o: SeatRecord,
    draws: u32,
    /// `None` while the room waits for a game.
    game: Option<GameRecord>,
    next_variant: Text<Variant>,
    variant_offer: Option<OfferRecord>,
    rematch_offer: Option<OfferRecord>,
    chat: Vec<(Text<Mark>, Text<ChatText>)>,
    /// The hash of the address that the room counts against.
    #[serde(default)]
    address_hash: Option<AddressHash>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SeatRecord {
    name: Text<Name>,
    /// `None` for a free seat.
    key: Option<Text<Key>>,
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
    variant: Text<Variant>,
    moves: Vec<u8>,
    /// `None` while the game runs.
    ending: Option<EndingRecord>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EndingRecord {
    Played,
    Forfeited(Text<Mark>, Text<Cause>),
    Cancelled(Text<Mark>, Text<Cause>),
    VariantChanged,
    Aborted,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct OfferRecord {
    by: Text<Mark>,
    variant: Text<Variant>,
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
            if let Some(member) = self.room.member(mark) {
                member.key = self.keys[mark].map(|key| keys.restore(key, target));
            }
        }
        self.room.lease = Some(book.lease_restored_room(self.address_hash));
        self.room
    }
}

impl Record {
    /// `None` unless somebody can come back to the room.
    pub fn of(room: &Room, is_in_use: bool, uptime: Uptime) -> Option<Record> {
        let name = room.name.clone().filter(|_| room.is_kept() && room.has_keys())?;
        let seat = |mark| SeatRecord {
            name: Text(room.names[mark].clone()),
            key: room.key_of(mark).map(Text),
            wins: room.score.wins[mark],
            unseen_chat: room.chat.unseen_by(mark),
            is_opener: room.is_opener(mark),
            never_moved: room.seats[mark].as_ref().is_some_and(|it| !it.has_moved),
        };
        let offer = |Offer { by, variant }| OfferRecord { by: Text(by), variant: Text(variant) };
        Some(Record {
            name: Text(name),
            kind: Text(room.kind),
            last_visit: (!is_in_use).then(|| uptime.at(room.last_visit)),
            x: seat(Mark::X),
            o: seat(Mark::O),
            draws: room.score.draws,
            game: GameRecord::of(room, uptime),
            next_variant: Text(room.offers.variant()),
            variant_offer: room.offers.other_variant().map(offer),
            rematch_offer: room.offers.rematch().map(offer),
            chat: room.chat.all().map(|(mark, text)| (Text(*mark), Text(text.clone()))).collect(),
            address_hash: room.lease.as_ref()?.address_hash(),
        })
    }

    /// `None` if no room could have been like this.
    pub fn restore(&self, row: RowId, uptime: Uptime) -> Option<Restored> {
        let seats = ByMark { x: &self.x, o: &self.o };
        let keys = ByMark::from_fn(|mark| seats[mark].key.as_ref().map(|key| key.0));
        let offer = |it: &OfferRecord| Offer { by: it.by.0, variant: it.variant.0 };
        let lines = self.chat.iter().map(|(mark, text)| (mark.0, text.0.clone())).collect();
        let member = |&SeatRecord { is_opener, never_moved, .. }| Member {
            key: None,
            guest: None,
            is_opener,
            has_moved: !never_moved,
        };
        let mut room = Box::new(Room {
            name: Some(self.name.0.clone()),
            seats: ByMark::from_fn(|mark| keys[mark].map(|_| member(seats[mark]))),
            names: ByMark::from_fn(|mark| seats[mark].name.0.clone()),
            score: Score { wins: ByMark::from_fn(|mark| seats[mark].wins), draws: self.draws },
            offers: Offers::restore(
                self.next_variant.0,
                self.variant_offer.as_ref().map(offer),
                self.rematch_offer.as_ref().map(offer),
            ),
            chat: RecentChat::restore(lines, ByMark::from_fn(|mark| seats[mark].unseen_chat)),
            last_visit: self.last_visit.map_or_else(Instant::now, |time| uptime.instant(time)),
            row: Some(row),
            ..Room::new(self.kind.0, Variant::Standard)
        });
        if let Some(game) = &self.game {
            (room.game, room.phase) = game.restore(uptime)?;
        }
        let has_its_members = match room.phase {
            Phase::Playing => room.is_full(),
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
            variant: Text(game.position.variant()),
            moves: game.position.moves().map(Move::number).collect(),
            ending,
        })
    }

    /// Plays the moves again, so that only a legal position comes back.
    fn restore(&self, uptime: Uptime) -> Option<(Game, Phase)> {
        let start = AnyGame::new(self.variant.0);
        let mut game = Game::new(self.number, start, uptime.instant(self.began));
        for &number in &self.moves {
            game.play(game.position.next_mark(), Move::from_number(number)?).ok()?;
        }
        let ending = match (&self.ending, game.position.outcome()) {
            (None, None) => return Some((game, Phase::Playing)),
            (Some(EndingRecord::Played), Some(outcome)) => Ending::Played(outcome),
            (Some(EndingRecord::Forfeited(by, cause)), None) => Ending::Forfeited(by.0, cause.0),
            (Some(EndingRecord::Cancelled(by, cause)), None) => Ending::Cancelled(by.0, cause.0),
            (Some(EndingRecord::VariantChanged), None) => Ending::VariantChanged,
            (Some(EndingRecord::Aborted), None) => Ending::Aborted,
            _ => return None,
        };
        Some((game, Phase::Over(ending)))
    }
}

impl EndingRecord {
    fn of(ending: Ending) -> EndingRecord {
        match ending {
            Ending::Played(_) => EndingRecord::Played,
            Ending::Forfeited(by, cause) => EndingRecord::Forfeited(Text(by), Text(cause)),
            Ending::Cancelled(by, cause) => EndingRecord::Cancelled(Text(by), Text(cause)),
            Ending::VariantChanged => EndingRecord::VariantChanged,
            Ending::Aborted => EndingRecord::Aborted,
        }
    }
}
