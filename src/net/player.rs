//! One connected person or program: a connection, and the session that it drives.
//!
//! Whoever holds a [`Player`], the lobby or a table, tells its session of events and awaits its
//! [`Player::request`]s. Output is sent only while a request is awaited.

use std::{
    future::poll_fn,
    mem,
    task::{Context, Poll, ready},
};

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Span, debug};

use super::{address::ClientAddress, connection::Connection, thinking::Thinking};
use crate::{
    game::{Advice, SearchJob},
    protocol::{Goodbye, Limit},
    session::{Request, Session},
};

/// The server's permission for a connection to be open. It is dropped once that has closed.
pub trait Permit: Send {
    fn origin(&self) -> ClientAddress;

    /// The client has exceeded `limit`.
    fn limit_exceeded(&self, limit: Limit);

    /// Takes one of the server's few large buffers, if one is left, and keeps it from then on.
    fn take_large_buffer(&mut self) -> bool;

    /// Has `thought` worked out, in this client's share of the computer's time.
    fn think(&self, thought: SearchJob<Advice>) -> Thinking<Advice>;
}

pub struct Player {
    pub session: Session,
    connection: Connection,
    permit: Box<dyn Permit>,
    /// The answer to the session's open question.
    thinking: Option<Thinking<Advice>>,
    span: Span,
}

impl Player {
    pub fn new(
        session: Session,
        connection: Connection,
        permit: impl Permit + 'static,
        span: Span,
    ) -> Box<Player> {
        Box::new(Player { session, connection, permit: Box::new(permit), thinking: None, span })
    }

    pub fn origin(&self) -> ClientAddress {
        self.permit.origin()
    }

    /// Runs the session until it needs its holder.
    ///
    /// Cancel-safe. All state is in the player, and so are the wakers: the last one to poll this is
    /// woken even if the future has been dropped.
    pub async fn request(&mut self) -> Request {
        poll_fn(|cx| {
            let _entered = self.span.clone().entered();
            loop {
                if let Some(request) = ready!(self.poll_step(cx)).transpose() {
                    return Poll::Ready(request.unwrap_or_else(Request::Leave));
                }
            }
        })
        .await
    }

    /// Does one thing, which may end in a request.
    fn poll_step(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<Request>, Goodbye>> {
        self.report_limit();
        let cannot_wait = self.session.is_full() || self.connection.is_gone();
        let request = if cannot_wait { self.flush(cx) } else { None };
        if let Some(request) =
            request.or_else(|| self.advise(cx)).or_else(|| self.session.advance())
        {
            return Poll::Ready(Ok(Some(request)));
        }
        if self.session.has_question()
            && self.thinking.is_none()
            && let Some(thought) = self.session.thought()
        {
            self.thinking = Some(self.permit.think(thought));
            return Poll::Ready(Ok(None));
        }
        let has_input = self.connection.poll_input(cx).is_ready();
        if has_input && self.session.is_stalled() {
            let deadline = self.session.stall(Instant::now())?;
            return self.connection.poll_deadline(cx, Some(deadline)).map(|()| Ok(None));
        }
        if has_input && self.connection.poll_turn(cx).is_ready() {
            let ((input, bytes), now) = (self.connection.take_step(), Instant::now());
            self.session.count_bytes(bytes, now);
            return Poll::Ready(Ok(input.and_then(|input| self.session.receive(input, now))));
        }
        // Output has waited for this pause, so all that a move causes is one write.
        if let Some(request) = self.flush(cx) {
            return Poll::Ready(Ok(Some(request)));
        }
        if has_input {
            // The queue wakes us for our turn.
            return Poll::Pending;
        }
        if self.session.minds_pauses() {
            self.session.pause(Instant::now())?;
        }
        self.connection.poll_pause(cx, self.session.deadline()).map(|()| Ok(None))
    }

    /// Gives the session the answer to its question, if it has come and is still wanted.
    fn advise(&mut self, cx: &mut Context<'_>) -> Option<Request> {
        self.thinking.take_if(|_| !self.session.has_question());
        let Poll::Ready(advice) = self.thinking.as_mut()?.poll_unpin(cx) else { return None };
        self.thinking = None;
        self.session.advise(advice)
    }

    fn flush(&mut self, cx: &mut Context<'_>) -> Option<Request> {
        let Player { session, connection, permit, .. } = self;
        connection.flush(cx, session.output());
        if session.is_full() && !connection.has_large_buffer() && permit.take_large_buffer() {
            connection.enlarge_buffer();
            connection.flush(cx, session.output());
        }
        if connection.is_gone() {
            return Some(Request::Leave(Goodbye::HungUp));
        }
        session.flushed(connection.has_large_buffer())
    }

    fn report_limit(&mut self) {
        if let Some(limit) = self.session.take_exceeded() {
            self.permit.limit_exceeded(limit);
        }
    }

    /// Reads ahead, without waiting, to see whether this player will never move. That takes the
    /// place of the holder's waker, so a request must be awaited again afterwards.
    pub fn check_lost(&mut self) -> bool {
        self.connection.read_ahead();
        self.connection.is_gone()
            || (self.connection.is_spent() && !self.session.has_queued_lines())
    }

    /// Says why, and closes within a bounded time.
    pub async fn close(mut self: Box<Self>, goodbye: Goodbye) {
        debug!(parent: &self.span, ?goodbye, "closing");
        self.thinking = None;
        self.session.say_goodbye(goodbye);
        self.span.clone().in_scope(|| self.report_limit());
        self.connection.close(mem::take(self.session.output())).await;
    }
}
