//! What lets a room last while nobody is connected to it. No rule of play depends on it.

use tokio::time::Instant;

use crate::server::addresses::Lease;

/// A room's number in the store. Unlike a `RoomId`, it outlasts the server, and is used again.
pub type RowId = u32;

pub struct Retention {
    /// Counts the room against `--max-rooms`. A room without one ends when its table closes.
    pub lease: Option<Lease>,
    /// When a member was last connected. The room expires a fixed time after that.
    pub last_visit: Instant,
    /// Where the store has the room, if it does.
    pub row: Option<RowId>,
}

impl Retention {
    pub fn new(now: Instant) -> Retention {
        Retention { lease: None, last_visit: now, row: None }
    }
}
