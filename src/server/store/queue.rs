//! The latest record of every stored room, and the changes that wait to be written.

use std::{
    collections::BTreeMap,
    mem,
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
};

use tokio::sync::oneshot;

use crate::{
    lock::lock,
    server::{
        monitoring::Metrics,
        room::{Record, RowId},
    },
};

pub type Records = BTreeMap<RowId, Arc<Record>>;
/// A row's new record, or `None` to delete it.
pub type Changes = BTreeMap<RowId, Option<Arc<Record>>>;

pub struct Queue {
    state: Mutex<State>,
    /// The rows of the file that hold no valid room, in order. No room gets one of them.
    unreadable: Vec<i64>,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    /// The latest record of each room. If the file is deleted, it is written again from these.
    records: Records,
    changes: Changes,
    /// The callers that wait for the result of the next commit.
    waiters: Vec<oneshot::Sender<bool>>,
    /// How many changes the writer is busy with.
    in_flight: usize,
    last_new_row: RowId,
    /// Rows to reuse, so that the changes never outnumber the rooms while the disk is full.
    deleted: Vec<RowId>,
}

impl Queue {
    pub fn new(records: Records, unreadable: Vec<i64>, metrics: Arc<Metrics>) -> Queue {
        let queue =
            Queue { state: Mutex::new(State { records, ..State::default() }), unreadable, metrics };
        // An empty update sets the gauges.
        queue.update(|_| ());
        queue
    }

    /// Puts `record` in `row`, or in a free row. Returns the row, and whether its record changed.
    pub fn save(&self, row: Option<RowId>, record: Record) -> (RowId, bool) {
        self.update(|state| {
            let row = row.unwrap_or_else(|| self.free_row(state));
            // Changes are found by comparing, so that no code that makes one can forget to save it.
            let has_changed = state.records.get(&row).is_none_or(|saved| **saved != record);
            if has_changed {
                let record = Arc::new(record);
                state.records.insert(row, record.clone());
                state.changes.insert(row, Some(record));
            }
            (row, has_changed)
        })
    }

    pub fn delete(&self, row: RowId) {
        self.update(|state| {
            state.records.remove(&row);
            state.changes.insert(row, None);
            state.deleted.push(row);
        });
    }

    pub fn record(&self, row: RowId) -> Option<Arc<Record>> {
        lock(&self.state).records.get(&row).cloned()
    }

    pub fn records(&self) -> Records {
        lock(&self.state).records.clone()
    }

    /// Tells whether the next commit succeeds.
    pub fn next_result(&self) -> oneshot::Receiver<bool> {
        let (sender, receiver) = oneshot::channel();
        lock(&self.state).waiters.push(sender);
        receiver
    }

    /// Hands all changes to `commit`, and keeps them for another try if that fails. The queue is
    /// not locked meanwhile.
    pub fn drain<E>(&self, commit: impl FnOnce(&Changes) -> Result<(), E>) -> Result<(), E> {
        let (changes, waiters) = self.update(|state| {
            state.in_flight = state.changes.len();
            (mem::take(&mut state.changes), mem::take(&mut state.waiters))
        });
        let result = commit(&changes);
        let unsaved = result.is_err().then_some(changes);
        self.update(|state| {
            state.in_flight = 0;
            if let Some(older) = unsaved {
                let newer = mem::replace(&mut state.changes, older);
                state.changes.extend(newer);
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
            if !is_unreadable && !state.records.contains_key(&row) {
                return row;
            }
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        let result = change(&mut state);
        let Metrics { rooms_stored, rooms_unsaved, .. } = &*self.metrics;
        rooms_stored.store((state.records.len() + self.unreadable.len()) as u64, Relaxed);
        rooms_unsaved.store((state.changes.len() + state.in_flight) as u64, Relaxed);
        result
    }
}
