//! One connected person or program: a connection, and the session that it drives.
//!
//! Whoever holds a [`Player`], the lobby or a table, tells its session of events and awaits its
//! [`Player::request`]s. Output is sent only while a request is awaited.

use std::{
    future::poll_fn,
    mem,
    task::{Context, Poll, ready},
};

use tokio::time::Instant;
use tracing::{Span, debug};

use super::{connection::Connection, origin::Origin, timer::Timer};
use crate::{
    protocol::{Goodbye, Limit},
    session::{Request, Session},
};

/// The server's permission for a connection to be open. It is dropped once that has closed.
pub trait Permit: Send {
    fn origin(&self) -> Origin;

    /// The client has exceeded `limit`.
    fn limit_exceeded(&self, limit: Limit);
}

pub struct Player {
    pub session: Session,
    connection: Connection,
    timer: Timer,
    permit: Box<dyn Permit>,
    span: Span,
}

impl Player {
    pub fn new(
        session: Session,
        connection: Connection,
        permit: impl Permit + 'static,
        span: Span,
    ) -> Box<Player> {
        let (timer, permit) = (Timer::default(), Box::new(permit));
        Box::new(Player { session, connection, timer, permit, span })
    }

    pub fn origin(&self) -> Origin {
        self.permit.origin()
    }

    /// Runs the session until it needs its holder.
    ///
    /// Cancel-safe. All state is in the player, and so are the wakers: the last one to poll this is
    /// woken even if the future has been dropped.
    pub async fn request(&mut self) -> Request {
        poll_fn(|cx| self.poll_request(cx)).await.unwrap_or_else(Request::Leave)
    }

    fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Result<Request, Goodbye>> {
        let Player { session, connection, timer, permit, span } = self;
        let _entered = span.enter();
        loop {
            if let Some(limit) = session.take_exceeded() {
                permit.limit_exceeded(limit);
            }
            connection.flush_if_due(cx, session.output())?;
            if let Some(request) = session.advance() {
                return Poll::Ready(Ok(request));
            }
            if let Poll::Ready(input) = connection.poll_input(cx) {
                if let Some(request) = session.receive(input, Instant::now()) {
                    return Poll::Ready(Ok(request));
                }
            } else {
                // Output has waited for this pause, so all that a move causes is one write.
                connection.flush(cx, session.output())?;
                session.pause(Instant::now())?;
                timer.set(session.deadline());
                ready!(timer.poll(cx));
            }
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
        self.session.say_goodbye(goodbye);
        if let Some(limit) = self.session.take_exceeded() {
            self.span.in_scope(|| self.permit.limit_exceeded(limit));
        }
        self.connection.close(mem::take(self.session.output())).await;
    }
}
