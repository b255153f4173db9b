//! Finds a dead link while output is in flight, when keepalive is paused.
//!
//! `TCP_USER_TIMEOUT` would count from the write and not from the peer's last sign of life. It
//! would also end a live client that is not reading.

use std::{
    task::{Context, Poll, ready},
    time::Duration,
};

use tokio::time::Instant;

use super::{socket::Socket, timer::Timer};

/// The gaps between retransmissions double, so the first after an outage of 45 s may come at 90 s.
/// The link may have been quiet for the keepalive time before that.
const MAX_SILENCE: Duration = Duration::from_secs(110);
/// Keepalive allows 70 s of silence before a write, and the first check has to come in time.
const FIRST_CHECK: Duration = Duration::from_secs(30);
/// Long enough for a live peer to acknowledge what has just been sent.
const RECHECK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Watchdog {
    /// `None` while no output can be in flight.
    next_check: Option<Instant>,
    /// The last check found output unanswered too.
    is_suspect: bool,
    timer: Timer,
}

impl Watchdog {
    pub fn note_sent(&mut self) {
        self.next_check.get_or_insert_with(|| Instant::now() + FIRST_CHECK);
    }

    /// Ready once the link is dead.
    pub fn poll_dead(&mut self, cx: &mut Context<'_>, socket: &dyn Socket) -> Poll<()> {
        loop {
            ready!(self.timer.poll_until(cx, self.next_check));
            let silence = socket.silence_with_output_in_flight();
            if self.is_suspect && silence >= Some(MAX_SILENCE) {
                return Poll::Ready(());
            }
            self.is_suspect = silence.is_some();
            self.next_check =
                silence.map(|it| Instant::now() + MAX_SILENCE.saturating_sub(it).max(RECHECK));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{future::poll_fn, io, pin::Pin};

    use tokio::{
        io::{AsyncRead, Join, ReadBuf, Sink, join, sink},
        time::timeout,
    };

    use super::*;

    /// The peer's silence in seconds, given the seconds since the write.
    struct Link(Instant, fn(u64) -> Option<u64>);

    impl AsyncRead for Link {
        fn poll_read(
            self: Pin<&mut Self>,
            _: &mut Context,
            _: &mut ReadBuf,
        ) -> Poll<io::Result<()>> {
            Poll::Pending
        }
    }

    impl Socket for Join<Link, Sink> {
        fn silence_with_output_in_flight(&self) -> Option<Duration> {
            let Link(written, silence) = self.reader();
            silence(written.elapsed().as_secs()).map(Duration::from_secs)
        }
    }

    async fn seconds_until_dead(silence: fn(u64) -> Option<u64>) -> Option<u64> {
        let (mut watchdog, written) = (Watchdog::default(), Instant::now());
        let socket = join(Link(written, silence), sink());
        watchdog.note_sent();
        timeout(10 * MAX_SILENCE, poll_fn(|cx| watchdog.poll_dead(cx, &socket))).await.ok()?;
        Some(written.elapsed().as_secs())
    }

    #[tokio::test(start_paused = true)]
    async fn silence_counts_from_the_last_sign_of_life_and_not_from_the_write() {
        assert_eq!(seconds_until_dead(Some).await, Some(110));
        assert_eq!(seconds_until_dead(|time| Some(time + 70)).await, Some(40));
    }

    #[tokio::test(start_paused = true)]
    async fn a_late_answer_saves_the_link_and_so_does_one_that_is_on_its_way() {
        assert_eq!(seconds_until_dead(|time| (time < 91).then_some(time + 10)).await, None);
        assert_eq!(seconds_until_dead(|time| (time == 30).then_some(120)).await, None);
    }
}
