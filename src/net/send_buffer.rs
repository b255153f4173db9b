//! The kernel's side of a connection's output: how much it holds, and how long it waits for the
//! client to take it.

use std::{sync::Arc, time::Duration};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    options::{SocketOption, USER_TIMEOUT},
    socket::Socket,
};

/// More output than a client's own line leads to in a game.
const MUCH_OUTPUT: usize = 2 * 1024;

pub struct SendBuffer {
    size: Size,
    /// What the socket is set to, so that it is set again only for a change.
    user_timeout: Option<Duration>,
    sent_since_input: usize,
}

enum Size {
    /// The server's pool of large buffers may have one for this connection.
    Small(Arc<Semaphore>),
    Large {
        _permit: OwnedSemaphorePermit,
    },
}

impl SendBuffer {
    pub fn new(large_buffers: Arc<Semaphore>) -> SendBuffer {
        let size = Size::Small(large_buffers);
        SendBuffer { size, user_timeout: Some(USER_TIMEOUT), sent_since_input: 0 }
    }

    pub fn is_large(&self) -> bool {
        matches!(self.size, Size::Large { .. })
    }

    /// Takes a large buffer for good, if this one is small and one is left. Returns whether it did.
    pub fn enlarge(&mut self, socket: &dyn Socket) -> bool {
        let Size::Small(pool) = &self.size else { return false };
        let Ok(permit) = pool.clone().try_acquire_owned() else { return false };
        self.size = Size::Large { _permit: permit };
        socket.set(SocketOption::LargeSendBuffer);
        true
    }

    /// The user timeout finds a dead link, but would also end a live client that is not reading. So
    /// it is off whenever others may have filled that client's buffer.
    pub fn adjust_timeout(&mut self, socket: &dyn Socket, unsent: usize) {
        let output = self.sent_since_input.saturating_add(unsent);
        let wanted = (output < MUCH_OUTPUT).then_some(USER_TIMEOUT);
        if self.user_timeout != wanted {
            self.user_timeout = wanted;
            socket.set(SocketOption::UserTimeout(wanted));
        }
    }

    pub fn note_sent(&mut self, bytes: usize) {
        self.sent_since_input = self.sent_since_input.saturating_add(bytes);
    }

    pub fn note_input(&mut self) {
        self.sent_since_input = 0;
    }
}
