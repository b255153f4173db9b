//! Input and output over any transport, with bounded memory and without ever waiting for the
//! client.

use std::{
    future::poll_fn,
    io,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures::FutureExt;
use tokio::{
    io::AsyncReadExt,
    task::coop::unconstrained,
    time::{Sleep, sleep, timeout},
};
use url::Url;

use super::{socket::READ_SIZE, transport::Transport};
use crate::{
    protocol::{Goodbye, Input, Limit, page_at},
    scheduler::ReadBudget,
    session::{Outbox, Received},
};

/// How long a closing client gets to take its last output and hang up.
const DRAIN_TIME: Duration = Duration::from_secs(1);
/// How long a client may read nothing, while its outbox is full and it has more input waiting.
const STALL_TIME: Duration = Duration::from_secs(5);

pub struct Connection {
    transport: Box<dyn Transport>,
    state: State,
    /// Input that has been decoded, and waits for the read budget or for room in the outbox.
    next: Option<Received>,
    budget: ReadBudget,
    /// Runs for [`STALL_TIME`]. Any output that the client takes stops it.
    stall: Option<Pin<Box<Sleep>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// The client has shut its sending side, and may or may not be listening.
    HalfClosed,
    Closed,
    /// The client has stopped answering, as when its network has failed.
    TimedOut,
}

impl From<io::Error> for State {
    fn from(error: io::Error) -> State {
        if error.kind() == io::ErrorKind::TimedOut { State::TimedOut } else { State::Closed }
    }
}

impl Connection {
    pub fn new(transport: impl Transport + 'static, budget: ReadBudget) -> Connection {
        let transport = Box::new(transport);
        Connection { transport, state: State::Open, next: None, budget, stall: None }
    }

    /// Waits for the next input. Only if there is none yet does this send the outbox, so all that a
    /// move has caused goes out in one write. Cancel-safe.
    ///
    /// Returns `None` if sending has changed the outbox's [status](Outbox::status), and fails once the
    /// connection has to close.
    pub(super) async fn receive(
        &mut self,
        outbox: &mut Outbox,
    ) -> Result<Option<Received>, Goodbye> {
        if let Some(is_on) = outbox.take_screen_request() {
            outbox.prepend(self.transport.set_screen(is_on));
        }
        poll_fn(|cx| {
            if self.read_ahead(cx) && !outbox.is_full() && self.budget.poll_ready(cx).is_ready() {
                return Poll::Ready(Ok(self.next.take().inspect(|it| self.budget.spend(it.bytes))));
            }
            let before = outbox.status();
            self.flush(cx, outbox);
            if self.is_closed() {
                return Poll::Ready(Err(Goodbye::HungUp));
            } else if before != outbox.status() {
                return Poll::Ready(Ok(None));
            } else if !outbox.is_full() || self.next.is_none() {
                return Poll::Pending;
            }
            ready!(self.stall.get_or_insert_with(|| Box::pin(sleep(STALL_TIME))).poll_unpin(cx));
            Poll::Ready(Err(Goodbye::Limit(Limit::UnsentOutput)))
        })
        .await
    }

    /// Reads once, without waiting, and returns whether no more lines will come.
    pub(super) fn has_input_ended(&mut self) -> bool {
        unconstrained(poll_fn(|cx| Poll::Ready(self.read_ahead(cx)))).now_or_never();
        self.state != State::Open
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed | State::TimedOut)
    }

    pub(super) fn has_timed_out(&self) -> bool {
        self.state == State::TimedOut
    }

    pub(super) fn page(&mut self, web_port: Option<u16>) -> Option<Url> {
        let named = self.transport.page().cloned();
        named.or_else(|| page_at((self.transport.socket().local_ip()?, web_port?).into()))
    }

    /// Sends the rest of `outbox`, for [`DRAIN_TIME`] at most.
    pub async fn close(&mut self, outbox: &mut Outbox, goodbye: Goodbye) {
        // The kernel would otherwise keep unsent output for minutes, where no limit counts it.
        self.transport.socket().set_user_timeout(DRAIN_TIME);
        self.transport.note_goodbye(goodbye);
        outbox.prepend(self.transport.begin_close(&mut self.budget).await);
        // After an error or the timeout, there is nobody left to tell.
        let _ = timeout(DRAIN_TIME, self.drain(outbox)).await;
    }

    async fn drain(&mut self, outbox: &mut Outbox) -> io::Result<()> {
        if !self.is_closed() {
            poll_fn(|cx| self.poll_send(cx, outbox)).await?;
        }
        if self.state == State::Open {
            poll_fn(|cx| self.transport.poll_shutdown(cx)).await?;
            // Closing with input unread sends a reset, and the client could lose the last output.
            while self.transport.socket().read_buf(&mut Vec::with_capacity(READ_SIZE)).await? > 0 {
                self.budget.acquire(0).await;
            }
        }
        Ok(())
    }

    /// Decodes the next input unless some is waiting already, and returns whether there is any.
    fn read_ahead(&mut self, cx: &mut Context<'_>) -> bool {
        if self.next.is_none() && self.state == State::Open {
            match self.transport.poll_receive(cx) {
                Poll::Pending => self.budget.input_paused(),
                Poll::Ready(Err(error)) => self.state = error.into(),
                Poll::Ready(Ok(received)) => {
                    if matches!(received.input, Some(Input::Ended)) {
                        self.state = State::HalfClosed;
                    }
                    self.next = Some(received);
                }
            }
        }
        self.next.is_some()
    }

    /// Sends as much as the client will take now, and arranges a wake-up for the rest.
    fn flush(&mut self, cx: &mut Context<'_>, outbox: &mut Outbox) {
        if !self.is_closed()
            && let Poll::Ready(Err(error)) = self.poll_send(cx, outbox)
        {
            self.state = error.into();
        }
        if self.state == State::HalfClosed && self.transport.socket().poll_reset(cx).is_ready() {
            self.state = State::Closed;
        }
        outbox.note_flushed(self.next.is_none());
    }

    /// Ready once all output has left the transport.
    fn poll_send(&mut self, cx: &mut Context<'_>, outbox: &mut Outbox) -> Poll<io::Result<()>> {
        loop {
            ready!(self.transport.poll_flush(cx))?;
            if outbox.unsent().is_empty() {
                return Poll::Ready(Ok(()));
            }
            let count @ 1.. = ready!(self.transport.poll_send(cx, outbox.unsent()))? else {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            };
            outbox.consume(count);
            self.stall = None;
        }
    }
}
