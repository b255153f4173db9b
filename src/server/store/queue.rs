//! The changes that wait to be written: the latest for each row.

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

/// A row's new record, or `None` to delete it.
pub type Changes = BTreeMap<RowId, Option<Arc<Record>>>;

pub struct Queue {
    state: Mutex<State>,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct State {
    changes: Changes,
    /// Those who wait for the result of the next commit.
    waiters: Vec<oneshot::Sender<bool>>,
    /// How many changes the writer is busy with.
    in_flight: usize,
    is_failing: bool,
    /// The rows that the file had when it was opened, in order, whether or not they could be read.
    loaded: Vec<RowId>,
    last_new_row: RowId,
    /// These are used again, so that the changes never outnumber the rooms while the disk is full.
    deleted: Vec<RowId>,
}

impl Queue {
    pub fn new(loaded: Vec<RowId>, metrics: Arc<Metrics>) -> Queue {
        metrics.rooms_stored.store(loaded.len() as u64, Relaxed);
        Queue { state: Mutex::new(State { loaded, ..State::default() }), metrics }
    }

    pub fn free_row(&self) -> RowId {
        self.metrics.rooms_stored.fetch_add(1, Relaxed);
        let mut state = lock(&self.state);
        if let Some(row) = state.deleted.pop() {
            return row;
        }
        state.last_new_row += 1;
        while state.loaded.binary_search(&state.last_new_row).is_ok() {
            state.last_new_row += 1;
        }
        state.last_new_row
    }

    pub fn save(&self, row: RowId, record: Arc<Record>) {
        self.update(|state| state.changes.insert(row, Some(record)));
    }

    pub fn delete(&self, row: RowId) {
        self.metrics.rooms_stored.fetch_sub(1, Relaxed);
        self.update(|state| {
            state.changes.insert(row, None);
            state.deleted.push(row);
        });
    }

    pub fn is_failing(&self) -> bool {
        lock(&self.state).is_failing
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
        self.update(|state| {
            (state.in_flight, state.is_failing) = (0, result.is_err());
            if state.is_failing {
                let newer = mem::replace(&mut state.changes, changes);
                state.changes.extend(newer);
            }
        });
        for waiter in waiters {
            let _ = waiter.send(result.is_ok());
        }
        result
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        let result = change(&mut state);
        self.metrics.rooms_unsaved.store((state.changes.len() + state.in_flight) as u64, Relaxed);
        result
    }
}
