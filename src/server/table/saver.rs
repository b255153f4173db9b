//! Keeps the store's copy of a table's room up to date.

use std::{mem, sync::Arc};

use crate::server::{
    room::{Record, Room},
    store::Store,
};

pub struct Saver {
    store: Store,
    /// What the store was last given.
    saved: Option<Arc<Record>>,
    /// What the players were last told.
    is_failing: bool,
}

impl Saver {
    pub fn new(store: Store) -> Saver {
        Saver { store, saved: None, is_failing: false }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Changes are found by comparing, so that no code that makes one can forget to save it.
    pub fn save(&mut self, room: &mut Room, is_in_use: bool) {
        let record = self.store.record_of(room, is_in_use);
        if record.is_some() && record.as_ref() == self.saved.as_deref() {
            return;
        }
        self.saved = record.map(Arc::new);
        match &self.saved {
            Some(record) => self.store.save(room, record.clone()),
            None => self.store.delete(room),
        }
    }

    /// Whether the store has begun or ceased to fail since the last call.
    pub fn health_has_changed(&mut self) -> bool {
        let is_failing = self.store.is_failing();
        mem::replace(&mut self.is_failing, is_failing) != is_failing
    }

    pub fn is_failing(&self) -> bool {
        self.is_failing
    }
}
