//! The store: a copy on disk of every room that somebody can come back to.
//!
//! Memory is the truth. The [`file`](mod@file) is read once, and from then on tables put their changes in a
//! [`queue`], which the [`writer`] thread commits. So no game ever waits for the disk.

#[cfg(feature = "store")]
mod error;
#[cfg(feature = "store")]
mod file;
#[cfg(feature = "store")]
mod lock;
mod queue;
#[cfg(feature = "store")]
mod writer;

use std::sync::{Arc, mpsc::SyncSender};

use self::queue::Queue;
#[cfg(feature = "store")]
pub use self::{error::StoreError, file::StoreFile, writer::Writer};
use super::{
    room::{Record, Restored, Room},
    uptime::Uptime,
};

/// What the writer tells the lobby.
pub enum StoreNews {
    /// The file is this server's now, and had these rooms.
    Opened(Store, Vec<Restored>),
    /// Commits have begun or ceased to fail.
    HealthChanged,
}

/// The lobby, as the writer knows it.
pub trait StoreListener: Send + 'static {
    fn tell(&self, news: StoreNews);
    fn is_gone(&self) -> bool;
}

/// A handle to the open store. Once all are dropped, the writer commits the rest and unlocks the
/// file.
#[derive(Clone)]
pub struct Store {
    queue: Arc<Queue>,
    wake_writer: SyncSender<()>,
    uptime: Uptime,
}

impl Store {
    /// `None` for a room that is not to be stored.
    pub fn record_of(&self, room: &Room, is_in_use: bool) -> Option<Record> {
        Record::of(room, is_in_use, self.uptime)
    }

    /// Saves `record` as the state of `room`, which gets a row if it has none.
    pub fn save(&self, room: &mut Room, record: Arc<Record>) {
        let row = *room.row.get_or_insert_with(|| self.queue.free_row());
        self.queue.save(row, record);
        self.wake();
    }

    pub fn delete(&self, room: &mut Room) {
        if let Some(row) = room.row.take() {
            self.queue.delete(row);
            self.wake();
        }
    }

    /// Whether the latest commit has failed.
    pub fn is_failing(&self) -> bool {
        self.queue.is_failing()
    }

    /// Waits for the next commit, and returns whether all that was saved so far is on disk.
    pub fn flush(&self) -> impl Future<Output = bool> + use<> {
        let result = self.queue.next_result();
        self.wake();
        async { result.await.unwrap_or(false) }
    }

    fn wake(&self) {
        // The channel holds one signal. If it is full, the writer is due to wake anyway.
        let _ = self.wake_writer.try_send(());
    }
}
