//! When to ping a WebSocket, and when to give up on it.
//!
//! Pings keep a proxy from closing a quiet link. They also find a link that has died behind a
//! proxy, where TCP keepalive reaches only the proxy.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use tokio::{
    sync::{Notify, futures::OwnedNotified},
    time::Instant,
};

use crate::net::Timer;

/// Common proxies close a WebSocket that is silent for a minute.
const INTERVAL: Duration = Duration::from_secs(25);
/// The first ping then has 75 s for its answer, which outlasts an outage of 45 s.
const MAX_UNANSWERED: u8 = 3;
/// The time for an answer when a newcomer needs the connection's place.
const CHECK_TIME: Duration = Duration::from_secs(5);

pub struct Heartbeat {
    next: Instant,
    unanswered: u8,
    timer: Timer,
    /// The signal to check the link at once, and the future that waits for it.
    check: Option<(Arc<Notify>, Pin<Box<OwnedNotified>>)>,
    /// A check has begun, and no other does until the next beat.
    is_checking: bool,
}

pub enum Beat {
    Ping,
    LinkIsDead,
}

impl Heartbeat {
    pub fn new() -> Heartbeat {
        Heartbeat {
            next: Instant::now() + INTERVAL,
            unanswered: 0,
            timer: Timer::default(),
            check: None,
            is_checking: false,
        }
    }

    /// From now on, `signal` brings a ping at once, which has to be answered within [`CHECK_TIME`].
    pub fn check_on(&mut self, signal: Arc<Notify>) {
        self.check = Some((signal.clone(), Box::pin(signal.notified_owned())));
    }

    /// Any input shows that the link works.
    pub fn note_received(&mut self) {
        self.unanswered = 0;
    }

    pub fn poll_beat(&mut self, cx: &mut Context<'_>) -> Poll<Beat> {
        if let (Some((signal, notified)), false) = (&mut self.check, self.is_checking)
            && notified.as_mut().poll(cx).is_ready()
        {
            notified.set(signal.clone().notified_owned());
            (self.next, self.unanswered) = (Instant::now() + CHECK_TIME, MAX_UNANSWERED);
            self.is_checking = true;
            return Poll::Ready(Beat::Ping);
        }
        ready!(self.timer.poll_until(cx, Some(self.next)));
        self.is_checking = false;
        if self.unanswered == MAX_UNANSWERED {
            return Poll::Ready(Beat::LinkIsDead);
        }
        (self.next, self.unanswered) = (Instant::now() + INTERVAL, self.unanswered + 1);
        Poll::Ready(Beat::Ping)
    }
}
