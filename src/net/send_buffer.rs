//! How much of a connection's output the kernel holds.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{options::SocketOption, socket::Socket};

pub enum SendBuffer {
    /// The server's pool of large buffers may have one for this connection.
    Small(Arc<Semaphore>),
    Large {
        _permit: OwnedSemaphorePermit,
    },
}

impl SendBuffer {
    pub fn is_large(&self) -> bool {
        matches!(self, SendBuffer::Large { .. })
    }

    /// Takes a large buffer for good, if this one is small and one is left. Returns whether it did.
    pub fn enlarge(&mut self, socket: &dyn Socket) -> bool {
        let SendBuffer::Small(pool) = self else { return false };
        let Ok(permit) = pool.clone().try_acquire_owned() else { return false };
        *self = SendBuffer::Large { _permit: permit };
        socket.set(SocketOption::LargeSendBuffer);
        true
    }
}
