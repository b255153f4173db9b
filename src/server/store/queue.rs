//! The latest record of every stored room and account, and the work that waits for the writer.

use std::{
    collections::BTreeMap,
    mem,
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, atomic::Ordering::Relaxed},
};

use tokio::sync::oneshot;

use super::changes::{Changes, Records};
use crate::{
    lock::lock,
    protocol::{AccountId, PlayedGame},
    server::{
        accounts::Account,
        monitoring::Metrics,
        policy::Policy,
        room::{Record, RowId},
    },
};

pub struct HistoryRead {
    pub account: AccountId,
    pub numbers: Range<u32>,
    pub answer: oneshot::Sender<Vec<Arc<PlayedGame>>>,
}

pub struct Queue {
    state: Mutex<State>,
    /// The writer takes nothing while somebody holds this.
    gate: Mutex<()>,
    /// The rows of the file that hold no valid room, in order. No room gets one of them.
    unreadable: Vec<i64>,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    /// If the file is deleted, it is written again from these.
    records: Records,
    changes: Changes,
    /// The callers that wait for the result of the next commit.
    waiters: Vec<oneshot::Sender<bool>>,
    reads: Vec<HistoryRead>,
    /// There is work that the writer does not know of. Only the first change after a commit sets
    /// this, since the writer would otherwise wake for every move.
    needs_a_wake: bool,
    /// How many changes the writer is busy with.
    in_flight: usize,
    last_new_row: RowId,
    /// Rows to reuse, so that the changes never outnumber the rooms while the disk is full.
    deleted: Vec<RowId>,
}

impl Queue {
    pub fn new(records: Records, unreadable: Vec<i64>, metrics: Arc<Metrics>) -> Queue {
        let state = Mutex::new(State { records, ..State::default() });
        let queue = Queue { state, gate: Mutex::default(), unreadable, metrics };
        // An empty update sets the gauges.
        queue.update(|_| ());
        queue
    }

    /// Puts `record` in `row`, or in a free row. Returns the row.
    pub fn save(&self, row: Option<RowId>, record: Record) -> RowId {
        self.update(|state| {
            let row = row.unwrap_or_else(|| self.free_row(state));
            // Changes are found by comparing, so that no code that makes one can forget to save it.
            if state.records.rooms.get(&row).is_none_or(|saved| **saved != record) {
                let record = Arc::new(record);
                state.records.rooms.insert(row, record.clone());
                state.changes.rooms.insert(row, Some(record));
            }
            row
        })
    }

    pub fn delete(&self, row: RowId) {
        self.update(|state| {
            state.records.rooms.remove(&row);
            state.changes.rooms.insert(row, None);
            state.deleted.push(row);
        });
    }

    pub fn record(&self, row: RowId) -> Option<Arc<Record>> {
        lock(&self.state).records.rooms.get(&row).cloned()
    }

    pub fn accounts(&self) -> BTreeMap<AccountId, Arc<Account>> {
        lock(&self.state).records.accounts.clone()
    }

    pub fn save_account(&self, id: AccountId, account: Option<Arc<Account>>) {
        self.update(|state| {
            match &account {
                Some(account) => state.records.accounts.insert(id, account.clone()),
                None => state.records.accounts.remove(&id),
            };
            state.changes.set_account(id, account);
        });
    }

    pub fn policy(&self) -> Arc<Policy> {
        lock(&self.state).records.policy.clone()
    }

    pub fn save_policy(&self, policy: Arc<Policy>) {
        self.update(|state| {
            (state.records.policy, state.changes.policy) = (policy.clone(), Some(policy))
        });
    }

    pub fn add_to_history(&self, id: AccountId, number: u32, game: Arc<PlayedGame>) {
        lock(&self.state).changes.games.add(id, number, game);
    }

    pub fn add_read(&self, read: HistoryRead) {
        let mut state = lock(&self.state);
        // While the disk hangs, those who have given up would pile up.
        state.reads.retain(|it| !it.answer.is_closed());
        state.reads.push(read);
        state.needs_a_wake = true;
    }

    pub fn take_reads(&self) -> Vec<HistoryRead> {
        mem::take(&mut lock(&self.state).reads)
    }

    /// The games of `read` that are not in the file yet.
    pub fn unsaved_games(&self, read: &HistoryRead) -> Vec<(u32, Arc<PlayedGame>)> {
        lock(&self.state).changes.games.of(read.account, read.numbers.clone()).collect()
    }

    /// Whether there is work that the writer does not know of. Asking clears the flag.
    pub fn take_wake(&self) -> bool {
        mem::take(&mut lock(&self.state).needs_a_wake)
    }

    pub fn has_changes(&self) -> bool {
        lock(&self.state).changes.count() > 0
    }

    pub fn has_waiters(&self) -> bool {
        !lock(&self.state).waiters.is_empty()
    }

    pub fn hold(&self) -> MutexGuard<'_, ()> {
        lock(&self.gate)
    }

    pub fn records(&self) -> Records {
        let _between_changes = self.hold();
        lock(&self.state).records.clone()
    }

    /// Tells whether the next commit succeeds.
    pub fn next_result(&self) -> oneshot::Receiver<bool> {
        let (sender, receiver) = oneshot::channel();
        let mut state = lock(&self.state);
        state.waiters.push(sender);
        state.needs_a_wake = true;
        receiver
    }

    /// Hands all changes to `commit`, and keeps them for another try if that fails. The queue is
    /// not locked meanwhile.
    pub fn drain<E>(&self, commit: impl FnOnce(&Changes) -> Result<(), E>) -> Result<(), E> {
        let between_changes = self.hold();
        let (changes, waiters) = self.update(|state| {
            state.in_flight = state.changes.count();
            (mem::take(&mut state.changes), mem::take(&mut state.waiters))
        });
        drop(between_changes);
        let result = commit(&changes);
        let unsaved = result.is_err().then_some(changes);
        self.update(|state| {
            state.in_flight = 0;
            if let Some(older) = unsaved {
                let newer = mem::replace(&mut state.changes, older);
                state.changes.append(newer);
            }
        });
        for waiter in waiters {
            let _ = waiter.send(result.is_ok());
        }
        result
    }

    fn free_row(&self, state: &mut State) -> RowId {
        if let Some(row) = state.deleted.pop() {
            return row;
        }
        loop {
            state.last_new_row += 1;
            let row = state.last_new_row;
            let is_unreadable = self.unreadable.binary_search(&row.into()).is_ok();
            if !is_unreadable && !state.records.rooms.contains_key(&row) {
                return row;
            }
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        let was_empty = state.changes.count() == 0;
        let result = change(&mut state);
        state.needs_a_wake |= was_empty && state.changes.count() > 0;
        let Metrics { rooms_stored, rooms_unsaved, .. } = &*self.metrics;
        rooms_stored.store((state.records.rooms.len() + self.unreadable.len()) as u64, Relaxed);
        rooms_unsaved.store((state.changes.count() + state.in_flight) as u64, Relaxed);
        result
    }
}
