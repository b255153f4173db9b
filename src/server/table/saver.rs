//! A table's handle to the store, and what its players have heard of that.

use std::mem;

use crate::server::store::Store;

pub struct Saver {
    store: Store,
    /// What the players were last told.
    is_failing: bool,
}

impl Saver {
    pub fn new(store: Store) -> Saver {
        Saver { store, is_failing: false }
    }

    pub fn store(&self) -> &Store {
        &self.store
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
