//! The store: a copy on disk of every room that somebody can come back to.
//!
//! The rooms in memory are authoritative. The [`file`](mod@file) is read once, at the start. Tables
//! then put their changes in a [`queue`], which the [`writer`] thread commits. So no game ever
//! waits for the disk.

#[cfg(feature = "cli")]
pub mod backup;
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
mod location;
#[cfg(feature = "store")]
mod lock;
#[cfg(feature = "store")]
mod opening;
mod queue;
#[cfg(feature = "store")]
mod writer;

use std::sync::{Arc, mpsc::SyncSender};

pub use self::closing::Closing;
#[cfg(feature = "store")]
pub use self::{
    error::StoreError,
    location::Location,
    opening::{Opened, Opening},
    writer::Writer,
};
use self::{health::Health, queue::Queue};
use super::{
    room::{Record, Restored, Room, RowId},
    uptime::Uptime,
};

/// A handle to the open store. Once all are dropped, the writer commits the rest and unlocks the
/// file.
#[derive(Clone)]
pub struct Store {
    queue: Arc<Queue>,
    wake_writer: SyncSender<()>,
    health: Health,
    uptime: Uptime,
}

impl Store {
    /// Saves `room` if it has changed, or deletes it once nobody can come back to it.
    pub fn save(&self, room: &mut Room, is_in_use: bool) {
        let Some(record) = Record::of(room, is_in_use, self.uptime) else {
            return self.delete(room);
        };
        let (row, has_changed) = self.queue.save(room.retention.row, record);
        room.retention.row = Some(row);
        if has_changed {
            self.wake();
        }
    }

    pub fn delete(&self, room: &mut Room) {
        if let Some(row) = room.retention.row.take() {
            self.queue.delete(row);
            self.wake();
        }
    }

    /// The room of `row`, as it was last saved.
    pub fn last_saved(&self, row: RowId) -> Option<Restored> {
        self.queue.record(row)?.restore(row, self.uptime)
    }

    /// Whether the latest commit has failed, or is late.
    pub fn is_failing(&self) -> bool {
        self.health.is_failing()
    }

    /// Waits for the next commit unless that is late, and returns whether all that was saved so far
    /// is on disk.
    pub fn flush(&self) -> impl Future<Output = bool> + use<> {
        let (result, mut health) = (self.queue.next_result(), self.health.clone());
        self.wake();
        async move {
            tokio::select! {
                biased;
                result = result => result.unwrap_or(false),
                () = health.until_hanging() => false,
            }
        }
    }

    fn wake(&self) {
        // The channel holds one signal. If it is full, the writer is due to wake anyway.
        let _ = self.wake_writer.try_send(());
    }
}
