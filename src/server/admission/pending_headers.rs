//! The wait for a proxy's header, bounded in time and in number.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::net::proxy::{Header, read_header};

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// A proxy sends the header as it connects, so one that takes longer than this is *late*.
const ON_TIME: Duration = Duration::from_millis(250);
/// After a `LOCAL` header, a health check hangs up within this time, having sent nothing.
const LONGEST_CHECK: Duration = Duration::from_millis(250);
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
    permit: Option<OwnedSemaphorePermit>,
    late: Arc<Semaphore>,
}

/// What a connection from a proxy turns out to be.
pub enum Arrival {
    Player(Header),
    HealthCheck,
    /// No good header came in time.
    Unknown,
}

impl PendingHeaders {
    pub fn new() -> PendingHeaders {
        let [on_time, late] = [SLOTS; 2].map(Semaphore::new).map(Arc::new);
        PendingHeaders { on_time, late }
    }

    pub async fn slot(&self) -> Slot {
        Slot { permit: self.on_time.clone().acquire_owned().await.ok(), late: self.late.clone() }
    }
}

impl Slot {
    pub async fn identify(mut self, stream: &mut (impl AsyncRead + Unpin)) -> Arrival {
        let Some(mut header) = self.wait_for_header(stream).await else { return Arrival::Unknown };
        if let Header::Local { input } = &mut header
            && input.is_empty()
            && let Ok(Ok(0) | Err(_)) = timeout(LONGEST_CHECK, stream.read_buf(input)).await
        {
            return Arrival::HealthCheck;
        }
        Arrival::Player(header)
    }

    async fn wait_for_header(&mut self, stream: &mut (impl AsyncRead + Unpin)) -> Option<Header> {
        let mut header = pin!(read_header(stream));
        if let Ok(header) = timeout(ON_TIME, &mut header).await {
            return header;
        }
        self.permit = Some(self.late.clone().try_acquire_owned().ok()?);
        timeout(HEADER_TIMEOUT - ON_TIME, header).await.ok()?
    }
}
