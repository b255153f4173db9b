//! The rooms of each account, as its `games` lists them. This is derived from the rooms, and is not
//! stored.

use std::collections::{BTreeMap, HashMap};

use tokio::time::Instant;

use crate::{
    game::{ByMark, Mark},
    protocol::{AccountId, GameStatus, OwnGame, Phase, PlayerId, RoomName},
    server::{directory::RoomId, room::Room},
};

#[derive(Default)]
pub struct OwnGames {
    entries: BTreeMap<(AccountId, RoomId), Entry>,
    owners: HashMap<RoomId, [Option<AccountId>; 2]>,
}

pub struct Entry {
    pub game: OwnGame,
    /// The account's connection in the room.
    pub seated: Option<PlayerId>,
    /// In a challenge whose game has not begun, whether the account has made it.
    pub is_challenger: Option<bool>,
    /// When the status last changed.
    since: Instant,
    /// The account has called the challenge off, and the room has yet to end.
    is_declined: bool,
}

impl OwnGames {
    /// The account's games: first those that wait for it, the longest first, and then the others,
    /// the latest first. Finished ones come last.
    pub fn of(&self, account: AccountId) -> Vec<(RoomId, &Entry)> {
        let mut all = Vec::from_iter(self.unsorted(account));
        all.sort_by(|(_, a), (_, b)| {
            let group = |it: &Entry| (!it.game.status.is_due(), it.game.status.is_over());
            let by_age = a.since.cmp(&b.since);
            group(a).cmp(&group(b)).then(if a.game.status.is_due() {
                by_age
            } else {
                by_age.reverse()
            })
        });
        all
    }

    pub fn unsorted(&self, account: AccountId) -> impl Iterator<Item = (RoomId, &Entry)> {
        let all = self.entries.range((account, 0)..=(account, RoomId::MAX));
        all.filter(|(_, it)| !it.is_declined).map(|(&(_, room), entry)| (room, entry))
    }

    pub fn get(&self, account: AccountId, room: RoomId) -> Option<&Entry> {
        self.entries.get(&(account, room)).filter(|it| !it.is_declined)
    }

    /// The account's room with this name. The lobby may have given the name to a newer room.
    pub fn room_named(&self, account: AccountId, name: &RoomName) -> Option<RoomId> {
        self.unsorted(account).filter(|(_, it)| it.game.room == *name).map(|(room, _)| room).last()
    }

    pub(super) fn has_declined(&self, account: AccountId, room: RoomId) -> bool {
        self.entries.get(&(account, room)).is_some_and(|it| it.is_declined)
    }

    /// Takes a challenge off the lists of both its accounts at once. Only `by` has declined it.
    pub(super) fn decline(&mut self, by: AccountId, room: RoomId) {
        for owner in self.owners.get(&room).into_iter().flatten().flatten() {
            match self.entries.get_mut(&(*owner, room)) {
                Some(entry) if *owner == by => entry.is_declined = true,
                _ => _ = self.entries.remove(&(*owner, room)),
            }
        }
    }

    /// Returns the accounts that are no longer among the room's `owners`.
    pub(super) fn set_owners(
        &mut self,
        room: RoomId,
        owners: [Option<AccountId>; 2],
    ) -> Vec<AccountId> {
        let before = match owners {
            [None, None] => self.owners.remove(&room),
            _ => self.owners.insert(room, owners),
        };
        let gone = before.into_iter().flatten().filter(|it| !owners.contains(it)).flatten();
        gone.inspect(|&account| _ = self.entries.remove(&(account, room))).collect()
    }

    /// Notes how `room` stands for the account at `you`, and returns whether it has begun to wait
    /// for that account.
    pub(super) fn update(
        &mut self,
        account: AccountId,
        id: RoomId,
        room: &Room,
        you: Mark,
        seated: ByMark<Option<PlayerId>>,
        now: Instant,
    ) -> bool {
        let Some(game) = own_game(room, you, seated) else { return false };
        let before = self.entries.get(&(account, id)).filter(|it| it.game.status == game.status);
        let (since, is_news) =
            (before.map_or(now, |it| it.since), before.is_none() && game.status.is_due());
        let is_challenger = room.is_open_challenge().then(|| room.members.is_opener(you));
        let entry = Entry { game, seated: seated[you], is_challenger, since, is_declined: false };
        self.entries.insert((account, id), entry);
        is_news
    }
}

fn own_game(room: &Room, you: Mark, seated: ByMark<Option<PlayerId>>) -> Option<OwnGame> {
    let (other, is_waiting) = (you.other(), room.phase() == Phase::Waiting);
    let status = match room.phase() {
        Phase::Playing if room.turn() == Some(you) => GameStatus::YourTurn,
        Phase::Playing => GameStatus::TheirTurn,
        Phase::Waiting if room.members.is_free(you) => GameStatus::Challenged,
        Phase::Waiting if seated[other].is_some() && seated[you].is_none() => GameStatus::Awaited,
        Phase::Waiting if room.is_open_challenge() && room.members.is_free(other) => {
            GameStatus::Sent
        }
        Phase::Waiting => GameStatus::Waiting,
        Phase::Over(_) if room.offers.rematch().is_some_and(|it| it.by == other) => {
            GameStatus::Offered
        }
        Phase::Over(ending) => GameStatus::after(ending, you),
    };
    let has_opponent = !is_waiting || !room.members.is_free(other) || room.is_open_challenge();
    let unseen = usize::from(room.chat.unseen_by(you)).min(room.chat.lines().len());
    Some(OwnGame {
        room: room.name.clone()?,
        rules: room.rules,
        you,
        opponent: has_opponent.then(|| room.names[other].clone()),
        status,
        game: if is_waiting { room.opening() } else { room.game().position.clone() },
        clock: room.clock(),
        unread: if seated[you].is_some() { 0 } else { unseen as u8 },
    })
}
