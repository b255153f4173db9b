//! What one commit writes.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    protocol::AccountId,
    server::{
        accounts::{Account, Histories},
        policy::Policy,
        room::{Record, RowId},
    },
};

/// The latest record of each room and account. Histories are only in the file.
#[derive(Clone, Default)]
pub struct Records {
    pub rooms: BTreeMap<RowId, Arc<Record>>,
    pub accounts: BTreeMap<AccountId, Arc<Account>>,
    pub policy: Arc<Policy>,
}

/// `None` deletes a room, or an account with its history.
#[derive(Default)]
pub struct Changes {
    pub rooms: BTreeMap<RowId, Option<Arc<Record>>>,
    pub accounts: BTreeMap<AccountId, Option<Arc<Account>>>,
    pub games: Histories,
    pub policy: Option<Arc<Policy>>,
}

impl Changes {
    /// A game comes with a change to its account, so it is not counted.
    pub fn count(&self) -> usize {
        self.rooms.len() + self.accounts.len() + usize::from(self.policy.is_some())
    }

    pub fn set_account(&mut self, id: AccountId, account: Option<Arc<Account>>) {
        if account.is_none() {
            self.games.remove(id);
        }
        self.accounts.insert(id, account);
    }

    pub fn append(&mut self, newer: Changes) {
        self.rooms.extend(newer.rooms);
        self.policy = newer.policy.or(self.policy.take());
        newer.games.all().for_each(|(id, number, game)| self.games.add(id, number, game.clone()));
        newer.accounts.into_iter().for_each(|(id, account)| self.set_account(id, account));
    }
}

impl From<Records> for Changes {
    fn from(Records { rooms, accounts, policy }: Records) -> Changes {
        Changes {
            rooms: rooms.into_iter().map(|(row, it)| (row, Some(it))).collect(),
            accounts: accounts.into_iter().map(|(id, it)| (id, Some(it))).collect(),
            games: Histories::default(),
            policy: Some(policy),
        }
    }
}
