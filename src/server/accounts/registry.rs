//! Every account, and the ways to find one. Each change is passed on to the store.

use std::{collections::HashMap, ops::Range, sync::Arc};

use futures::{FutureExt, future::BoxFuture};
use tokio::time::Instant;

use super::{
    account::{Account, KeyHash, Results},
    histories::Histories,
    quota::Quota,
    ranking::Ranking,
};
use crate::{
    game::{ByMark, Mark, Variant},
    net::ClientAddress,
    protocol::{AccountId, AccountRefusal, Keeping, Key, Name, PlayedGame, Refusal, Settings},
    server::{
        addresses::AddressHash,
        config::Config,
        store::{Store, WeakStore},
        stored_name::StoredName,
        uptime::Uptime,
    },
};

/// The time of a visit is rounded up to this many seconds, so that few visits need a commit.
const VISIT_PRECISION: u32 = 60 * 60;

pub struct Registry {
    accounts: HashMap<AccountId, Arc<Account>>,
    by_key: HashMap<KeyHash, AccountId>,
    /// By each of the name's [skeletons](Name::skeletons).
    by_name: HashMap<Box<str>, AccountId>,
    rankings: [Ranking; Variant::ALL.len()],
    quota: Quota,
    storage: Storage,
    uptime: Uptime,
}

enum Storage {
    Memory(Histories),
    /// Weak, since the store has to close when the server stops.
    Store(WeakStore),
}

/// Finding an account.
impl Registry {
    pub fn new(config: &Config) -> Registry {
        let (accounts, by_key, by_name, rankings) = Default::default();
        let (storage, uptime) = (Storage::Memory(Histories::default()), Uptime::resume(0));
        Registry { accounts, by_key, by_name, rankings, quota: Quota::new(config), storage, uptime }
    }

    /// Takes in the accounts that `store` had, and saves to it from now on.
    pub fn restore(&mut self, store: &Store) {
        let accounts = store.accounts();
        (self.storage, self.uptime) = (Storage::Store(store.downgrade()), store.uptime());
        self.rankings = Variant::ALL.map(|variant| {
            Ranking::of(accounts.iter().filter_map(|(&id, it)| Some((id, it.standing(variant)?))))
        });
        accounts.into_iter().for_each(|(id, account)| self.insert(id, account));
    }

    pub fn get(&self, id: AccountId) -> Option<&Account> {
        self.accounts.get(&id).map(Arc::as_ref)
    }

    pub fn with_key(&self, key: Key) -> Option<AccountId> {
        self.by_key.get(&KeyHash::of(key)).copied()
    }

    /// The account whose name `name` is, or looks like.
    pub fn named(&self, name: &Name) -> Option<AccountId> {
        self.all_named(name).next()
    }

    /// Every account whose name looks like `name`. There can be two, one for each skeleton.
    pub fn all_named(&self, name: &Name) -> impl Iterator<Item = AccountId> {
        name.skeletons().into_iter().filter_map(|it| self.by_name.get(it.as_str()).copied())
    }

    pub fn all(&self) -> Vec<(AccountId, Arc<Account>)> {
        self.accounts.iter().map(|(&id, account)| (id, account.clone())).collect()
    }

    /// `names`, with the one that each account has now.
    pub fn current_names(&self, names: &ByMark<Name>) -> ByMark<Name> {
        ByMark::from_fn(|mark| {
            let account = names[mark].account().and_then(|id| self.get(id));
            account.map_or(&names[mark], Account::name).clone()
        })
    }

    pub fn ranking(&self, variant: Variant) -> &Ranking {
        &self.rankings[variant as usize]
    }

    pub fn expired(&mut self) -> Vec<AccountId> {
        self.quota.forget_past_days();
        let now = self.uptime.at(Instant::now());
        self.accounts.iter().filter(|(_, it)| it.has_expired(now)).map(|(&id, _)| id).collect()
    }

    /// What a player can count on after a change. A stopping server could not save one.
    pub fn keeping(&self) -> Result<Keeping, Refusal> {
        let Storage::Store(store) = &self.storage else { return Ok(Keeping::UntilRestart) };
        let is_failing = store.upgrade().ok_or(Refusal::Stopping)?.is_failing();
        Ok(if is_failing { Keeping::Unsaved } else { Keeping::Saved })
    }

    /// The games with these numbers, the oldest first. `None` if they cannot be read.
    pub(super) fn history(
        &self,
        id: AccountId,
        numbers: Range<u32>,
    ) -> BoxFuture<'static, Option<Vec<Arc<PlayedGame>>>> {
        let games = match (&self.storage, self.store()) {
            (_, Some(store)) => return store.read_history(id, numbers).boxed(),
            (Storage::Memory(all), _) => Some(all.of(id, numbers).map(|it| it.1).collect()),
            (Storage::Store(_), None) => None,
        };
        std::future::ready(games).boxed()
    }

    fn store(&self) -> Option<Store> {
        let Storage::Store(store) = &self.storage else { return None };
        store.upgrade()
    }
}

/// Changing an account.
impl Registry {
    pub fn add(
        &mut self,
        name: &Name,
        key: Key,
        settings: Settings,
        address: ClientAddress,
    ) -> Result<AccountId, AccountRefusal> {
        self.quota.charge(address, self.accounts.len())?;
        Ok(self.create(name, key, settings, Some(AddressHash::of(address))))
    }

    /// Adds all `members` in one commit, or none. The error is how many more accounts are allowed.
    pub fn add_members(&mut self, members: &[(Name, Key)]) -> Result<(), usize> {
        let (remaining, store) = (self.quota.remaining(self.accounts.len()), self.store());
        if members.len() > remaining {
            return Err(remaining);
        }
        let _one_commit = store.as_ref().map(Store::hold_commits);
        members
            .iter()
            .for_each(|(name, key)| _ = self.create(name, *key, Settings::default(), None));
        Ok(())
    }

    pub fn rename(&mut self, id: AccountId, name: &Name) {
        let Some(old) = self.get(id).map(|it| it.name().skeletons()) else { return };
        old.iter().for_each(|it| _ = self.by_name.remove(it.as_str()));
        self.by_name.extend(name.skeletons().map(|it| (it.into(), id)));
        self.update(id, |it| it.name = StoredName(name.clone()));
    }

    /// Changes the account, if it exists. Changes are found by comparing.
    pub fn update(&mut self, id: AccountId, change: impl FnOnce(&mut Account)) {
        let Some(old) = self.accounts.get(&id).cloned() else { return };
        let mut new = Account::clone(&old);
        change(&mut new);
        if new != *old {
            self.by_key.remove(&old.key_hash);
            self.by_key.insert(new.key_hash, id);
            self.replace(id, &old, Some(new.into()));
        }
    }

    pub fn note_visit(&mut self, id: AccountId) {
        let now = self.uptime.at(Instant::now());
        self.update(id, |it| {
            it.last_visit = (now / VISIT_PRECISION + 1).saturating_mul(VISIT_PRECISION)
        });
    }

    pub fn note_finished_game(&mut self, id: AccountId) {
        self.update(id, |it| it.has_finished_a_game = true);
    }

    pub fn delete(&mut self, id: AccountId) {
        let Some(old) = self.accounts.get(&id).cloned() else { return };
        self.by_key.remove(&old.key_hash);
        for skeleton in old.name().skeletons() {
            self.by_name.remove(skeleton.as_str());
        }
        self.quota.remove(old.address_hash);
        if let Storage::Memory(histories) = &mut self.storage {
            histories.remove(id);
        }
        self.replace(id, &old, None);
    }

    /// Adds `played` to its players' histories, and to their results if both have an account.
    ///
    /// `save_room` runs within the same commit. So after a kill, either the game has ended and
    /// counts for both, or it goes on.
    pub fn record(&mut self, played: PlayedGame, save_room: impl FnOnce()) {
        let store = self.store();
        let _one_commit = store.as_ref().map(Store::hold_commits);
        let (variant, played) = (played.game.variant(), Arc::new(played));
        let ids = ByMark::from_fn(|mark| played.names[mark].account());
        let before = |id: Option<AccountId>| Some(self.get(id?)?.results(variant));
        let results = before(ids.x).zip(before(ids.o)).map(|(x, o)| {
            Results::after(ByMark { x, o }, played.ending.winner(), played.given == 0)
        });
        // The queue may pair an account with itself.
        for mark in Mark::BOTH.into_iter().filter(|_| ids.x != ids.o) {
            let Some((id, number)) = ids[mark].and_then(|id| Some((id, self.get(id)?.games)))
            else {
                continue;
            };
            self.update(id, |account| {
                (account.games, account.has_finished_a_game) = (number.saturating_add(1), true);
                results.into_iter().for_each(|it| account.set_results(variant, it[mark]));
            });
            if let Storage::Memory(histories) = &mut self.storage {
                histories.add(id, number, played.clone());
            } else if let Some(store) = &store {
                store.add_to_history(id, number, played.clone());
            }
        }
        save_room();
    }

    fn create(
        &mut self,
        name: &Name,
        key: Key,
        settings: Settings,
        address: Option<AddressHash>,
    ) -> AccountId {
        let mut ids = std::iter::repeat_with(|| fastrand::u32(..));
        let id = ids.find(|id| !self.accounts.contains_key(id)).unwrap_or_default();
        self.insert(id, Account::new(name.owned_by(Some(id)), key, settings, address).into());
        self.note_visit(id);
        id
    }

    fn insert(&mut self, id: AccountId, account: Arc<Account>) {
        self.by_key.insert(account.key_hash, id);
        self.by_name.extend(account.name().skeletons().map(|it| (it.into(), id)));
        self.quota.add(account.address_hash);
        self.accounts.insert(id, account);
    }

    /// Puts `new` in the place of `old` in memory, in the standings and in the store.
    fn replace(&mut self, id: AccountId, old: &Account, new: Option<Arc<Account>>) {
        for variant in Variant::ALL {
            let standing = new.as_ref().and_then(|it| it.standing(variant));
            self.rankings[variant as usize].replace(id, old.standing(variant), standing);
        }
        match &new {
            Some(account) => self.accounts.insert(id, account.clone()),
            None => self.accounts.remove(&id),
        };
        if let Some(store) = self.store() {
            store.save_account(id, new);
        }
    }
}
