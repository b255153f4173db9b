//! One connected person or program: a connection, and the session that it drives.
//!
//! A player has no task of its own. It is a value that belongs to the lobby or to one table, and
//! moves between them over a channel. That *holder* [tells](Player::tell) it what happens, and
//! awaits its [next request](Player::next_request).

use tokio::{select, time::Instant};
use tracing::debug;
use url::Url;

use super::{
    connection::Connection,
    inbox::{Inbox, Login},
    permit::Permit,
    timer::Timer,
};
use crate::{
    game::Advice,
    protocol::{Goodbye, PlayerId},
    scheduler::Search,
    session::{Request, Session, Update},
};

pub struct Player {
    pub session: Session,
    pub permit: Box<dyn Permit>,
    connection: Connection,
    timer: Timer,
    /// The search for the answer to `hint`, `review` or `analyze`.
    search: Search<Advice>,
    inbox: Option<Box<Inbox>>,
}

impl Player {
    /// A player is boxed because a channel sets aside room for many messages.
    pub fn new(session: Session, connection: Connection, permit: Box<dyn Permit>) -> Box<Player> {
        let (timer, search, inbox) = Default::default();
        Box::new(Player { session, permit, connection, timer, search, inbox })
    }

    pub fn id(&self) -> PlayerId {
        self.session.profile.id()
    }

    /// Puts `update` into words. Those are sent during [`Player::next_request`], so this never
    /// waits for the client.
    pub fn tell(&mut self, update: impl Into<Update>) {
        self.session.tell(update.into(), Instant::now());
    }

    /// Tells the player `answer` once it is ready. Their further input waits until then.
    pub fn tell_later(&mut self, answer: impl Future<Output = Update> + Send + 'static) {
        self.inbox.get_or_insert_default().answer = Some(Box::pin(answer));
    }

    pub fn set_login(&mut self, login: Option<Login>) {
        self.inbox.get_or_insert_default().login = login;
    }

    /// Serves the client until it asks for something that only the holder can do.
    ///
    /// Cancel-safe: all state is in the player, which the holder may then pass to another task.
    pub async fn next_request(&mut self) -> Request {
        loop {
            if let Some(inbox) = &mut self.inbox
                && let Some(request) = inbox.serve(&mut self.session).await
            {
                return request;
            }
            if let Some(request) = self.step().await {
                if let Some(inbox) = &mut self.inbox {
                    inbox.note_request(&request);
                }
                return request;
            }
        }
    }

    /// Does the first thing that can be done, and otherwise waits until there is something.
    async fn step(&mut self) -> Option<Request> {
        let Player { session, permit, connection, timer, search, inbox } = self;
        permit.report(session);

        // Moves that were typed ahead come before new input.
        if let Some(request) = session.advance(Instant::now()) {
            return Some(request);
        }
        if let Some(job) = session.take_search() {
            search.start(job, permit.searches());
        } else if !session.has_question() {
            search.stop();
        }
        let deadline = match session.tick() {
            Ok(deadline) => deadline,
            Err(goodbye) => return Some(Request::Leave(goodbye)),
        };
        select! {
            biased;
            request = Inbox::next_request(inbox) => Some(request),
            advice = search.result() => session.advise(advice, Instant::now()),
            input = connection.receive(session.outbox()) => match input {
                Ok(input) => session.receive(input?, Instant::now()),
                Err(goodbye) => Some(Request::Leave(goodbye)),
            },
            () = timer.until(deadline) => None,
        }
    }

    /// Looks at the connection, without waiting, to see whether this player will never move. The
    /// holder has to await [`Player::next_request`] anew afterwards.
    pub fn has_hung_up(&mut self) -> bool {
        self.connection.has_input_ended()
            && (self.connection.is_closed() || !self.session.has_queued_lines())
    }

    /// Whether the link has died, so that the latest output may never have arrived.
    pub fn has_timed_out(&self) -> bool {
        self.connection.has_timed_out()
    }

    /// The page that this player has come by, or else the one on the IP that they have reached.
    pub fn page(&mut self, web_port: Option<u16>) -> Option<Url> {
        self.connection.page(web_port)
    }

    /// Tells the client why, and closes the connection within a bounded time.
    pub async fn close(mut self: Box<Self>, goodbye: Goodbye) {
        debug!(parent: &self.permit.span(), ?goodbye, "closing");
        self.search.stop();
        if let Goodbye::Limit(limit) = goodbye {
            self.permit.limit_exceeded(limit);
        }
        self.session.say_goodbye(goodbye);
        self.connection.close(self.session.outbox(), goodbye).await;
    }
}
