//! The wait for a proxy's header, bounded in time and in number.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{
    io::AsyncRead,
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::net::proxy::{Header, read_header};

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// A proxy sends the header as it connects, so one that takes longer than this is *late*.
const ON_TIME: Duration = Duration::from_millis(250);
const SLOTS: usize = 128;
pub const MAX_PENDING_HEADERS: usize = 2 * SLOTS;

/// Where connections wait for their headers.
///
/// While the first kind of slot is full, the acceptor waits, so a burst loses nobody. A late header
/// needs a slot of the second kind or is given up on, so silent connections cannot keep it full.
#[derive(Clone)]
pub struct PendingHeaders {
    on_time: Arc<Semaphore>,
    late: Arc<Semaphore>,
}

pub struct Slot {
    /// `None` if the semaphore was closed, which nothing does.
    on_time: Option<OwnedSemaphorePermit>,
    late: Arc<Semaphore>,
}

impl PendingHeaders {
    pub fn new() -> PendingHeaders {
        let [on_time, late] = [SLOTS; 2].map(Semaphore::new).map(Arc::new);
        PendingHeaders { on_time, late }
    }

    pub async fn slot(&self) -> Slot {
        Slot { on_time: self.on_time.clone().acquire_owned().await.ok(), late: self.late.clone() }
    }
}

impl Slot {
    /// `None` if no good header comes in time.
    pub async fn wait_for_header(self, stream: &mut (impl AsyncRead + Unpin)) -> Option<Header> {
        let mut header = pin!(read_header(stream));
        if let Ok(header) = timeout(ON_TIME, &mut header).await {
            return header;
        }
        let _late = self.late.try_acquire().ok()?;
        drop(self.on_time);
        timeout(HEADER_TIMEOUT - ON_TIME, header).await.ok()?
    }
}
