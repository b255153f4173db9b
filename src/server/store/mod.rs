//! The store: a copy on disk of the accounts, the host's bans and greeting, and every room that
//! somebody can come back to.
//!
//! What is in memory is authoritative. The [`file`](mod@file) is read once, at the start. Tables
//! then put their changes in a [`queue`], which the [`writer`] thread commits. So no game ever
//! waits for the disk. Only the accounts' histories stay in the file, and that thread reads them.

#[cfg(feature = "cli")]
pub mod backup;
mod changes;
mod closing;
#[cfg(feature = "store")]
mod database;
#[cfg(feature = "store")]
mod draft;
#[cfg(feature = "store")]
mod error;
#[cfg(feature = "store")]
mod file;
#[cfg(feature = "store")]
mod file_id;
mod health;
#[cfg(feature = "store")]
mod history;
#[cfg(feature = "store")]
mod location;
#[cfg(feature = "store")]
mod lock;
#[cfg(feature = "store")]
mod opening;
mod queue;
#[cfg(feature = "store")]
mod socket_file;
#[cfg(feature = "store")]
mod writer;

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Arc, MutexGuard, Weak, mpsc::SyncSender},
};

use futures::FutureExt;
use tokio::sync::oneshot;

pub use self::closing::Closing;
#[cfg(feature = "store")]
pub use self::{
    error::StoreError,
    location::Location,
    opening::{Opened, Opening},
    writer::Writer,
};
use self::{
    health::Health,
    queue::{HistoryRead, Queue},
};
use super::{
    accounts::Account,
    policy::Policy,
    room::{Record, Restored, Room, RowId},
    uptime::Uptime,
};
use crate::protocol::{AccountId, PlayedGame};

/// A handle to the open store. Once all are dropped, the writer commits the rest and unlocks the
/// file.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

/// A handle that does not keep the store open.
pub struct WeakStore(Weak<Shared>);

struct Shared {
    queue: Arc<Queue>,
    wake_writer: SyncSender<()>,
    health: Health,
    uptime: Uptime,
}

impl WeakStore {
    pub fn upgrade(&self) -> Option<Store> {
        self.0.upgrade().map(Store)
    }
}

impl Store {
    pub fn downgrade(&self) -> WeakStore {
        WeakStore(Arc::downgrade(&self.0))
    }

    pub fn uptime(&self) -> Uptime {
        self.0.uptime
    }

    /// Saves `room` if it has changed, or deletes it once nobody can come back to it.
    pub fn save(&self, room: &mut Room, is_in_use: bool) {
        let Some(record) = Record::of(room, is_in_use, self.uptime()) else {
            return self.delete(room);
        };
        room.retention.row = Some(self.0.queue.save(room.retention.row, record));
        self.wake_if_needed();
    }

    pub fn delete(&self, room: &mut Room) {
        if let Some(row) = room.retention.row.take() {
            self.0.queue.delete(row);
            self.wake_if_needed();
        }
    }

    /// The room of `row`, as it was last saved.
    pub fn last_saved(&self, row: RowId) -> Option<Restored> {
        self.0.queue.record(row)?.restore(row, self.uptime())
    }

    pub fn accounts(&self) -> BTreeMap<AccountId, Arc<Account>> {
        self.0.queue.accounts()
    }

    /// `None` deletes the account and its history.
    pub fn save_account(&self, id: AccountId, account: Option<Arc<Account>>) {
        self.0.queue.save_account(id, account);
        self.wake_if_needed();
    }

    pub fn policy(&self) -> Arc<Policy> {
        self.0.queue.policy()
    }

    pub fn save_policy(&self, policy: Arc<Policy>) {
        self.0.queue.save_policy(policy);
        self.wake_if_needed();
    }

    pub fn add_to_history(&self, id: AccountId, number: u32, game: Arc<PlayedGame>) {
        self.0.queue.add_to_history(id, number, game);
    }

    /// The games with these numbers, the oldest first. `None` if the disk fails or hangs.
    pub fn read_history(
        &self,
        account: AccountId,
        numbers: Range<u32>,
    ) -> impl Future<Output = Option<Vec<Arc<PlayedGame>>>> + use<> {
        let (answer, games) = oneshot::channel();
        self.0.queue.add_read(HistoryRead { account, numbers, answer });
        self.unless_hanging(games)
    }

    /// All that is saved while the result is held goes into one commit.
    pub fn hold_commits(&self) -> MutexGuard<'_, ()> {
        self.0.queue.hold()
    }

    /// Whether the latest commit has failed, or is late.
    pub fn is_failing(&self) -> bool {
        self.0.health.is_failing()
    }

    /// Waits for the next commit unless that is late, and returns whether all that was saved so far
    /// is on disk.
    pub fn flush(&self) -> impl Future<Output = bool> + use<> {
        self.unless_hanging(self.0.queue.next_result()).map(|result| result == Some(true))
    }

    /// Wakes the writer, and waits for its `answer`.
    fn unless_hanging<T>(
        &self,
        answer: oneshot::Receiver<T>,
    ) -> impl Future<Output = Option<T>> + use<T> {
        let mut health = self.0.health.clone();
        self.wake_if_needed();
        async move {
            tokio::select! {
                biased;
                answer = answer => answer.ok(),
                () = health.until_hanging() => None,
            }
        }
    }

    fn wake_if_needed(&self) {
        if self.0.queue.take_wake() {
            // The channel holds one signal. If it is full, the writer is due to wake anyway.
            let _ = self.0.wake_writer.try_send(());
        }
    }
}
