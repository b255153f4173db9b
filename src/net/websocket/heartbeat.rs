//! When to ping a WebSocket, and when to give up on it.
//!
//! Pings keep a proxy from closing a quiet link. They also find a link that has died behind a
//! proxy, where TCP keepalive reaches only the proxy.

use std::{
    task::{Context, Poll, ready},
    time::Duration,
};

use tokio::time::Instant;

use crate::net::Timer;

/// Common proxies close a WebSocket that is silent for a minute.
const INTERVAL: Duration = Duration::from_secs(25);
/// The first ping then has 75 s for its answer, which outlasts an outage of 45 s.
const MAX_UNANSWERED: u8 = 3;

pub struct Heartbeat {
    next: Instant,
    unanswered: u8,
    timer: Timer,
}

pub enum Beat {
    Ping,
    LinkIsDead,
}

impl Heartbeat {
    pub fn new() -> Heartbeat {
        Heartbeat { next: Instant::now() + INTERVAL, unanswered: 0, timer: Timer::default() }
    }

    /// Any input shows that the link works.
    pub fn note_received(&mut self) {
        self.unanswered = 0;
    }

    pub fn poll_beat(&mut self, cx: &mut Context<'_>) -> Poll<Beat> {
        ready!(self.timer.poll_until(cx, Some(self.next)));
        if self.unanswered == MAX_UNANSWERED {
            return Poll::Ready(Beat::LinkIsDead);
        }
        (self.next, self.unanswered) = (Instant::now() + INTERVAL, self.unanswered + 1);
        Poll::Ready(Beat::Ping)
    }
}
