//! Accounts: a name that is its owner's, one key for all their games, and their results.
//!
//! All tasks share them, as they do the keys to seats. So the lobby and a table answer the same
//! [`commands`] on the spot, in order with their other answers. A player's account is part of their
//! `Name`, and so is a seat's. A game between guests in a room with no name never comes here.

mod account;
mod challenges;
pub mod commands;
mod connections;
mod histories;
mod lists;
pub mod logins;
mod own_games;
mod quota;
mod ranking;
mod registry;

use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard},
};

use tokio::time::Instant;

pub use self::{account::Account, histories::Histories, lists::own_games_page};
use self::{account::KeyHash, connections::Connections, own_games::OwnGames, registry::Registry};
use super::{
    config::Config,
    directory::RoomId,
    mail::{AccountChange, LobbyMailbox, Report},
    room::Room,
    secrets::random_key,
};
use crate::{
    game::{ByMark, Mark},
    lock::lock,
    protocol::{AccountId, Key, Name, PlayedGame, PlayerId},
};

/// A handle to the server's accounts.
#[derive(Clone)]
pub struct SharedAccounts(Arc<Mutex<Accounts>>);

pub struct Accounts {
    pub registry: Registry,
    pub games: OwnGames,
    connections: Connections,
}

impl SharedAccounts {
    pub fn new(config: &Config) -> SharedAccounts {
        let (registry, (games, connections)) = (Registry::new(config), Default::default());
        SharedAccounts(Arc::new(Mutex::new(Accounts { registry, games, connections })))
    }

    /// A player's login must not be dropped while this is held, since that locks too.
    pub fn lock(&self) -> MutexGuard<'_, Accounts> {
        lock(&self.0)
    }

    /// Like [`Registry::history`], with the name that each account has now.
    pub fn history(
        &self,
        id: AccountId,
        numbers: Range<u32>,
    ) -> impl Future<Output = Option<Vec<Arc<PlayedGame>>>> + use<> {
        let (games, accounts) = (self.lock().registry.history(id, numbers), self.clone());
        async move {
            let mut games = games.await?;
            let registry = &accounts.lock().registry;
            for played in &mut games {
                Arc::make_mut(played).names = registry.current_names(&played.names);
            }
            Some(games)
        }
    }
}

impl Accounts {
    /// Brings the accounts' lists of games up to date with `room`, and tells those whose turn has
    /// come. `seated` are the connections in the room.
    ///
    /// Returns the side of an account that has to leave the room, since it has been deleted or has
    /// declined the challenge.
    pub fn follow_room(
        &mut self,
        id: RoomId,
        room: &Room,
        seated: ByMark<Option<PlayerId>>,
        now: Instant,
    ) -> Option<Mark> {
        let has_left = |account| {
            self.registry.get(account).is_none()
                || room.is_open_challenge() && self.games.has_declined(account, id)
        };
        if let Some(mark) = Mark::find(|mark| room.account_at(mark).is_some_and(has_left)) {
            return Some(mark);
        }
        let owners = Mark::BOTH.map(|mark| room.account_at(mark));
        for account in self.games.set_owners(id, owners) {
            self.connections.drop_news(account, id);
        }
        for (mark, account) in Mark::BOTH.into_iter().zip(owners) {
            if let Some(account) = account
                && self.games.update(account, id, room, mark, seated, now)
            {
                self.connections.add_news(account, id, seated[mark]);
            }
        }
        None
    }

    /// A room has ended.
    pub fn forget_room(&mut self, id: RoomId) {
        for account in self.games.set_owners(id, [None; 2]) {
            self.connections.drop_news(account, id);
        }
    }

    /// Deletes the accounts that have had no visit for too long.
    pub fn expire(&mut self, lobby: &LobbyMailbox) {
        self.connections.accounts().for_each(|account| self.registry.note_visit(account));
        self.registry.expired().into_iter().for_each(|account| self.delete(account, lobby));
    }

    pub fn is_online(&self, account: AccountId) -> bool {
        self.connections.online(account).is_some()
    }

    /// Gives the account a new key, and closes its connections other than `except`.
    pub fn replace_key(&mut self, account: AccountId, except: Option<PlayerId>) -> Key {
        let key = random_key();
        self.registry.update(account, |it| it.key_hash = KeyHash::of(key));
        self.connections.close(account, except);
        key
    }

    /// Renames the account, and wakes the tables of its rooms so that they rename its seats.
    pub fn rename(&mut self, account: AccountId, name: &Name, lobby: &LobbyMailbox) {
        self.registry.rename(account, name);
        self.connections.rename(account, name);
        for (room, _) in self.games.unsorted(account) {
            lobby.send(Report::AccountChange(room, AccountChange::Renamed));
        }
    }

    /// Deletes the account, and wakes the tables of its rooms so that they free its seats.
    pub fn delete(&mut self, account: AccountId, lobby: &LobbyMailbox) {
        self.registry.delete(account);
        self.connections.close(account, None);
        for (room, _) in self.games.unsorted(account) {
            lobby.send(Report::AccountChange(room, AccountChange::Left));
        }
    }
}
