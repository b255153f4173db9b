//! One connected person or program: a connection, and the session that it drives.
//!
//! Whoever holds a [`Player`], the lobby or a table, tells its session what happens and polls it for
//! [requests](Player::poll_request). Output is sent only during such a poll.

use std::task::{Context, Poll, ready};

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Span, debug};
use url::Url;

use super::{address::ClientAddress, connection::Connection, transport::Received};
use crate::{
    deadline::earliest,
    game::{Advice, SearchJob},
    protocol::{Event, Goodbye, Limit, PlayerId},
    scheduler::{SearchHandle, SearchQueue},
    session::{Request, Session},
};

/// The server's permission for a connection to be open. It is dropped once that has closed.
pub trait Permit: Send {
    fn address(&self) -> ClientAddress;

    /// Reports that the client has exceeded `limit`.
    fn limit_exceeded(&self, limit: Limit, guest: PlayerId);

    /// Where the searches of the client's address wait.
    fn searches(&self) -> SearchQueue;

    /// The span for log lines about the connection.
    fn span(&self, guest: PlayerId) -> Span;
}

pub struct Player {
    pub session: Session,
    connection: Connection,
    deadline: Option<Instant>,
    /// A step of the search for the session's open questions.
    search: Option<SearchHandle<Advice>>,
    permit: Box<dyn Permit>,
}

/// Ready after any progress, with the request that it led to, if any.
type Step = Poll<Option<Request>>;

impl Player {
    /// A player is boxed because channels carry it, and set aside room for many messages.
    pub fn new(
        session: Session,
        connection: Connection,
        permit: impl Permit + 'static,
    ) -> Box<Player> {
        let permit = Box::new(permit);
        Box::new(Player { session, connection, deadline: None, search: None, permit })
    }

    pub fn address(&self) -> ClientAddress {
        self.permit.address()
    }

    pub fn limit_exceeded(&self, limit: Limit) {
        self.permit.limit_exceeded(limit, self.session.profile().id());
    }

    /// The page that this player has come by, or else the one on the IP that they have reached.
    pub fn page(&mut self, web_port: Option<u16>) -> Option<Url> {
        self.connection.page(web_port)
    }

    pub fn searches(&self) -> SearchQueue {
        self.permit.searches()
    }

    /// Runs the session until it needs its holder. All state is in the player, so the holder may
    /// stop polling at any time, or pass the player to another task.
    ///
    /// After `Pending`, poll again at a wake-up or at the [deadline](Player::deadline).
    pub fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Request> {
        self.deadline = None;
        loop {
            if let Some(limit) = self.session.take_exceeded() {
                self.limit_exceeded(limit);
            }
            if let Some(request) = ready!(self.poll_step(cx)) {
                return Poll::Ready(request);
            }
        }
    }

    /// When the player has something to do although no input has come. The holder keeps the timer,
    /// so that a table needs only one.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Does the first thing that can be done. Output comes last unless it has piled up, so that all
    /// that a move causes is one write.
    fn poll_step(&mut self, cx: &mut Context<'_>) -> Step {
        if let Some(request) = self.flush_if_urgent(cx).or_else(|| self.session.advance()) {
            Poll::Ready(Some(request))
        } else if let Poll::Ready(rest) = self.poll_search(cx) {
            Poll::Ready(self.session.advise(rest, Instant::now()))
        } else if self.connection.poll_input(cx).is_ready() {
            self.handle_input(cx)
        } else if let Some(request) = self.flush(cx) {
            Poll::Ready(Some(request))
        } else {
            let now = Instant::now();
            let deadline = self.session.pause(now);
            self.wait(deadline, now)
        }
    }

    /// Gives the session the next input, unless the client must read first or has spent its budget.
    fn handle_input(&mut self, cx: &mut Context<'_>) -> Step {
        if self.session.outbox().is_stalled() {
            let now = Instant::now();
            let deadline = self.session.outbox().time_stall(now);
            return self.wait(deadline.map(Some), now);
        }
        match self.connection.take_input(cx) {
            Some(Received { input, bytes }) => {
                self.session.set_mid_line(self.connection.is_mid_line());
                Poll::Ready(self.session.receive(input, bytes, Instant::now()))
            }
            None => self.flush(cx).map_or(Poll::Pending, |request| Poll::Ready(Some(request))),
        }
    }

    /// Keeps a search running for as long as the session has a question.
    fn poll_search(&mut self, cx: &mut Context<'_>) -> Poll<SearchJob<Advice>> {
        if let Some(job) = self.session.take_search() {
            self.search = Some(self.searches().start(job));
        }
        self.search.take_if(|_| !self.session.has_question());
        let Some(search) = &mut self.search else { return Poll::Pending };
        let rest = ready!(search.poll_unpin(cx));
        self.search = None;
        Poll::Ready(rest)
    }

    fn flush_if_urgent(&mut self, cx: &mut Context<'_>) -> Option<Request> {
        (self.session.outbox().is_full() || self.connection.is_gone()).then(|| self.flush(cx))?
    }

    fn flush(&mut self, cx: &mut Context<'_>) -> Option<Request> {
        self.connection.flush(cx, self.session.outbox());
        if self.connection.is_gone() {
            return Some(Request::Leave(Goodbye::HungUp));
        }
        self.session.flushed(self.connection.has_large_buffer())
    }

    /// Waits for the session's `deadline` or the connection's, or leaves if the client's time is up.
    fn wait(&mut self, deadline: Result<Option<Instant>, Goodbye>, now: Instant) -> Step {
        let deadline = match deadline {
            Ok(deadline) => earliest(deadline, self.connection.next_check()),
            Err(goodbye) => return Poll::Ready(Some(Request::Leave(goodbye))),
        };
        if deadline.is_some_and(|at| at <= now) {
            self.connection.check(now);
            return Poll::Ready(None);
        }
        self.deadline = deadline;
        Poll::Pending
    }

    /// Reads ahead, without waiting, to see whether this player will never move. That takes the
    /// place of the holder's waker, so the player must be polled again afterwards.
    pub fn check_lost(&mut self) -> bool {
        self.connection.check_ended()
            && (self.connection.is_gone() || !self.session.has_queued_lines())
    }

    /// Whether the link has died, so that the latest output may never have arrived.
    pub fn has_timed_out(&self) -> bool {
        self.connection.has_timed_out()
    }

    /// Says why, and closes within a bounded time.
    pub async fn close(mut self: Box<Self>, goodbye: Goodbye) {
        debug!(parent: &self.permit.span(self.session.profile().id()), ?goodbye, "closing");
        self.search = None;
        if let Goodbye::Limit(limit) = goodbye {
            self.limit_exceeded(limit);
        }
        self.session.tell(Event::Bye(goodbye));
        self.connection.close(self.session.outbox(), goodbye).await;
    }
}
