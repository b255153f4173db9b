//! Input and output over any transport, with bounded memory and without ever waiting for the
//! client.

use std::{
    future::poll_fn,
    io,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures::FutureExt;
use tokio::{
    io::AsyncReadExt,
    sync::Semaphore,
    task::coop::unconstrained,
    time::{Instant, sleep, timeout},
};
use url::Url;

use super::{
    options::SocketOption,
    send_buffer::SendBuffer,
    socket::READ_SIZE,
    transport::{Received, Transport},
    watchdog::Watchdog,
};
use crate::{
    deadline::earliest,
    protocol::{Goodbye, Input, page_at},
    scheduler::ReadBudget,
    session::Outbox,
};

/// How long a closing client gets to take its last output and hang up.
const LINGER: Duration = Duration::from_secs(1);
/// How often to check whether the last output has arrived, since the kernel does not report it.
const DELIVERY_CHECK: Duration = Duration::from_millis(50);

pub struct Connection {
    transport: Box<dyn Transport>,
    peer: Peer,
    /// Input that has been decoded, and waits for the read budget or for the client to read.
    next: Option<Received>,
    budget: ReadBudget,
    send_buffer: SendBuffer,
    watchdog: Watchdog,
}

#[derive(Clone, Copy, PartialEq)]
enum Peer {
    Sending,
    /// The client has shut its sending side, and may or may not be listening.
    HalfClosed,
    Gone,
    /// The client is gone without a word, as when its network is.
    TimedOut,
}

impl From<io::Error> for Peer {
    fn from(error: io::Error) -> Peer {
        if error.kind() == io::ErrorKind::TimedOut { Peer::TimedOut } else { Peer::Gone }
    }
}

impl Connection {
    pub fn new(
        transport: impl Transport + 'static,
        budget: ReadBudget,
        large_buffers: Arc<Semaphore>,
    ) -> Connection {
        Connection {
            transport: Box::new(transport),
            peer: Peer::Sending,
            next: None,
            budget,
            send_buffer: SendBuffer::Small(large_buffers),
            watchdog: Watchdog::default(),
        }
    }

    /// Ready while there is input to take. After [`Input::Ended`] this is pending for ever.
    pub(super) fn poll_input(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if self.next.is_none() && self.peer == Peer::Sending {
            match self.transport.poll_receive(cx) {
                Poll::Pending => self.budget.input_paused(),
                Poll::Ready(Err(error)) => self.peer = error.into(),
                Poll::Ready(Ok(received)) => {
                    if received.input == Some(Input::Ended) {
                        self.peer = Peer::HalfClosed;
                    }
                    self.next = Some(received);
                }
            }
        }
        if self.next.is_some() { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Takes that input, or returns `None` and arranges a wake-up if the read budget is spent.
    pub(super) fn take_input(&mut self, cx: &mut Context<'_>) -> Option<Received> {
        let received = self.next.take_if(|_| self.budget.poll_ready(cx).is_ready())?;
        self.budget.spend(received.bytes);
        Some(received)
    }

    /// Reads once, without waiting, and returns whether no more lines will come.
    pub(super) fn check_ended(&mut self) -> bool {
        unconstrained(poll_fn(|cx| self.poll_input(cx))).now_or_never();
        self.peer != Peer::Sending
    }

    pub(super) fn is_mid_line(&self) -> bool {
        self.transport.is_mid_line()
    }

    pub(super) fn page(&mut self, web_port: Option<u16>) -> Option<Url> {
        let named = self.transport.page().cloned();
        named.or_else(|| page_at((self.transport.socket().local_ip()?, web_port?).into()))
    }

    pub(super) fn is_gone(&self) -> bool {
        matches!(self.peer, Peer::Gone | Peer::TimedOut)
    }

    pub(super) fn has_timed_out(&self) -> bool {
        self.peer == Peer::TimedOut
    }

    pub(super) fn has_large_buffer(&self) -> bool {
        self.send_buffer.is_large()
    }

    /// Sends as much as the client will take now, and arranges a wake-up for the rest.
    pub(super) fn flush(&mut self, cx: &mut Context<'_>, outbox: &mut Outbox) {
        if self.poll_drain(cx, outbox).is_pending()
            && outbox.is_full()
            && self.send_buffer.enlarge(self.transport.socket())
        {
            let _ = self.poll_drain(cx, outbox);
        }
        if self.peer == Peer::HalfClosed && self.transport.socket().poll_reset(cx).is_ready() {
            self.peer = Peer::Gone;
        }
    }

    /// When [`Connection::check`] is next due.
    pub(super) fn next_check(&mut self) -> Option<Instant> {
        earliest(self.transport.socket().reread_at(), self.watchdog.next_check())
    }

    /// Looks for what no wake-up announces: input that tokio has missed, and a dead link.
    pub(super) fn check(&mut self, now: Instant) {
        let (socket, is_due) = (self.transport.socket(), |at: Instant| at <= now);
        if socket.reread_at().is_some_and(is_due) {
            socket.reread();
        }
        if self.watchdog.next_check().is_some_and(is_due)
            && self.watchdog.finds_dead(socket.silence_with_output_in_flight(), now)
        {
            socket.set(SocketOption::ResetOnClose);
            self.peer = Peer::TimedOut;
        }
    }

    /// Ready once all output has left the transport, or the client is gone.
    fn poll_drain(&mut self, cx: &mut Context<'_>, outbox: &mut Outbox) -> Poll<()> {
        if !self.is_gone()
            && let Err(error) = ready!(self.poll_send_all(cx, outbox))
        {
            self.peer = error.into();
        }
        Poll::Ready(())
    }

    fn poll_send_all(&mut self, cx: &mut Context<'_>, outbox: &mut Outbox) -> Poll<io::Result<()>> {
        loop {
            ready!(self.transport.poll_flush(cx))?;
            if outbox.unsent().is_empty() {
                return Poll::Ready(Ok(()));
            }
            let count @ 1.. = ready!(self.transport.poll_send(cx, outbox.unsent()))? else {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            };
            outbox.consume(count);
            self.watchdog.note_sent();
        }
    }

    /// Like [`Connection::close`], for a caller that may drop the future after its first poll.
    pub async fn reject(mut self, mut outbox: Outbox, goodbye: Goodbye) {
        self.transport.socket().set(SocketOption::UserTimeout(LINGER));
        self.close(&mut outbox, goodbye).await;
    }

    /// Sends the rest of `outbox` within a bounded time, so that the kernel is left holding
    /// nothing.
    pub(super) async fn close(&mut self, outbox: &mut Outbox, goodbye: Goodbye) {
        self.transport.note_goodbye(goodbye);
        outbox.prepend(self.transport.begin_close(&mut self.budget).await);
        if timeout(LINGER, self.linger(outbox)).await.is_err() {
            // The kernel would go on holding the output, where no limit of ours counts it. But a
            // client that is merely slow to hang up could lose output that it has yet to read.
            let is_merely_slow = self.peer == Peer::Sending
                && outbox.unsent().is_empty()
                && !self.has_large_buffer();
            self.transport.socket().set(match is_merely_slow {
                true => SocketOption::UserTimeout(LINGER),
                false => SocketOption::ResetOnClose,
            });
        }
    }

    async fn linger(&mut self, outbox: &mut Outbox) {
        poll_fn(|cx| self.poll_drain(cx, outbox)).await;
        let is_done = self.is_gone()
            || self.peer == Peer::HalfClosed && self.transport.socket().has_delivered_all();
        if is_done || poll_fn(|cx| self.transport.poll_shutdown(cx)).await.is_err() {
            return;
        }
        // Closing with input unread would send a reset, and the client could lose the last output.
        while self.peer == Peer::Sending {
            match self.transport.socket().read_buf(&mut Vec::with_capacity(READ_SIZE)).await {
                Ok(0) => self.peer = Peer::HalfClosed,
                Ok(_) => self.budget.acquire(0).await,
                Err(_) => self.peer = Peer::Gone,
            }
        }
        // Until the client has it all, the connection has to go on counting against its address.
        while !self.transport.socket().has_delivered_all() {
            sleep(DELIVERY_CHECK).await;
        }
    }
}
