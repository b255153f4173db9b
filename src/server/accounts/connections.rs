//! The connections that are logged in, and what each has yet to be told.

use std::{
    collections::{BTreeSet, HashMap},
    mem,
};

use futures::channel::mpsc;

use crate::{
    protocol::{AccountId, MAX_CHALLENGES, Name, Online, OwnGame, PlayerId},
    server::directory::RoomId,
    session::AccountStatus,
};

#[derive(Default)]
pub struct Connections {
    by_account: HashMap<AccountId, (Name, Vec<Connection>)>,
    /// The connected accounts, sorted by their names in lower case.
    sorted: Vec<(String, AccountId)>,
    count: usize,
}

pub struct Connection {
    id: PlayerId,
    /// Wakes the player. Dropping this sender closes their connection.
    signal: mpsc::Sender<()>,
    pub status: AccountStatus,
    /// The account's games, in the order in which this connection last saw them numbered.
    pub listed: Option<Vec<RoomId>>,
    /// The rooms that have begun to wait for the account.
    news: BTreeSet<RoomId>,
    /// The account's challenges that have been declined, and whose rooms have gone.
    declined: Vec<OwnGame>,
}

impl Connections {
    /// Returns the player's end of the signal.
    pub fn add(
        &mut self,
        account: AccountId,
        name: &Name,
        id: PlayerId,
        status: AccountStatus,
    ) -> mpsc::Receiver<()> {
        let (signal, signals) = mpsc::channel(0);
        let (listed, news, declined) = Default::default();
        let (_, all) = self.by_account.entry(account).or_insert_with(|| (name.clone(), Vec::new()));
        all.push(Connection { id, signal, status, listed, news, declined });
        if let Err(index) = self.sorted.binary_search(&sort_key(account, name)) {
            self.sorted.insert(index, sort_key(account, name));
        }
        self.count += 1;
        signals
    }

    pub fn remove(&mut self, account: AccountId, id: PlayerId) {
        self.retain(account, |it| it.id != id);
    }

    pub fn rename(&mut self, account: AccountId, new: &Name) {
        let Some((name, _)) = self.by_account.get_mut(&account) else { return };
        *name = new.clone();
        self.sorted.retain(|&(_, it)| it != account);
        let key = sort_key(account, new);
        self.sorted.insert(self.sorted.partition_point(|it| *it < key), key);
    }

    /// Closes the account's connections, but for one.
    pub fn close(&mut self, account: AccountId, except: Option<PlayerId>) {
        self.retain(account, |it| Some(it.id) == except);
    }

    pub fn get_mut(&mut self, account: AccountId, id: PlayerId) -> Option<&mut Connection> {
        self.of(account).find(|it| it.id == id)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The connected accounts, in the order of their names.
    pub fn accounts(&self) -> impl ExactSizeIterator<Item = AccountId> {
        self.sorted.iter().map(|&(_, account)| account)
    }

    pub fn online(&self, account: AccountId) -> Option<Online> {
        let (name, all) = self.by_account.get(&account)?;
        Some(Online { name: name.clone(), is_playing: all.iter().any(|it| it.status.is_playing) })
    }

    /// Notes that `room` now waits for the account. The connection `seated` there needs no notice.
    pub fn add_news(&mut self, account: AccountId, room: RoomId, seated: Option<PlayerId>) {
        self.signal(account, seated, |it| _ = it.news.insert(room));
    }

    pub fn add_declined(&mut self, account: AccountId, game: &OwnGame, seated: Option<PlayerId>) {
        self.signal(account, seated, |it| {
            it.declined.truncate(MAX_CHALLENGES - 1);
            it.declined.push(game.clone());
        });
    }

    pub fn drop_news(&mut self, account: AccountId, room: RoomId) {
        self.of(account).for_each(|it| _ = it.news.remove(&room));
    }

    /// Does `note` for all but one of the account's connections, and wakes them.
    pub fn signal(
        &mut self,
        account: AccountId,
        except: Option<PlayerId>,
        note: impl Fn(&mut Connection),
    ) {
        for connection in self.of(account).filter(|it| Some(it.id) != except) {
            note(connection);
            // The channel holds one signal. If it is full, the player is due to wake anyway.
            let _ = connection.signal.try_send(());
        }
    }

    fn of(&mut self, account: AccountId) -> impl Iterator<Item = &mut Connection> {
        self.by_account.get_mut(&account).into_iter().flat_map(|(_, all)| all)
    }

    fn retain(&mut self, account: AccountId, stays: impl Fn(&Connection) -> bool) {
        let Some((name, all)) = self.by_account.get_mut(&account) else { return };
        self.count -= all.extract_if(.., |it| !stays(it)).count();
        if all.is_empty() {
            if let Ok(index) = self.sorted.binary_search(&sort_key(account, name)) {
                self.sorted.remove(index);
            }
            self.by_account.remove(&account);
        }
    }
}

impl Connection {
    pub fn take_news(&mut self) -> (BTreeSet<RoomId>, Vec<OwnGame>) {
        (mem::take(&mut self.news), mem::take(&mut self.declined))
    }
}

fn sort_key(account: AccountId, name: &Name) -> (String, AccountId) {
    (name.plain().to_lowercase(), account)
}
