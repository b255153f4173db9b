//! What reaches a player from outside their holder: an answer that takes a moment, and their
//! account's news. A guest who asks for no such answer has no inbox.

use std::{
    future::poll_fn,
    mem,
    task::{Context, Poll},
    time::Duration,
};

use futures::{StreamExt, channel::mpsc, future::BoxFuture};
use tokio::time::Instant;

use super::timer::Timer;
use crate::{
    protocol::Goodbye,
    session::{AccountStatus, Refresh, Request, Session, Update},
};

/// News is rate-limited, since other players cause it: this many notices at once, and then one in
/// each interval.
const NEWS_BURST: u32 = 5;
const NEWS_INTERVAL: Duration = Duration::from_secs(10);
/// How often a screen's menu asks for the account's games and for who is on.
const MENU_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Inbox {
    /// The player's further input waits for this, so that answers keep their order.
    pub answer: Option<BoxFuture<'static, Update>>,
    pub login: Option<Login>,
}

/// One connection's login. Dropping it logs the connection out.
pub struct Login {
    /// Signals that there is news. The server closes it when the account's key has stopped working.
    signals: mpsc::Receiver<()>,
    has_news: bool,
    /// When a full burst of news will be allowed again.
    refilled: Instant,
    menu_due: Option<Instant>,
    /// The status that the server was last told of.
    reported: Option<AccountStatus>,
    is_behind: bool,
    timer: Timer,
    _registration: Box<dyn Send>,
}

impl Inbox {
    /// Passes on the answer that is awaited, and returns any request that the session's state calls
    /// for. Cancel-safe.
    pub(super) async fn serve(&mut self, session: &mut Session) -> Option<Request> {
        if let Some(answer) = &mut self.answer {
            let update = answer.await;
            self.answer = None;
            session.tell(update, Instant::now());
        }
        self.login.as_mut()?.follow(session)
    }

    /// Each command of the player's own allows one more piece of news, so that a program which answers
    /// its challenges never has to wait for the next.
    pub(super) fn note_request(&mut self, request: &Request) {
        if let (Some(login), Request::Play(_) | Request::Go(_) | Request::Account(_)) =
            (&mut self.login, request)
        {
            login.refilled = login.refilled.checked_sub(NEWS_INTERVAL).unwrap_or(login.refilled);
        }
    }

    /// Waits until the account has something for the player. Cancel-safe.
    pub(super) fn next_request(inbox: &mut Option<Box<Inbox>>) -> impl Future<Output = Request> {
        poll_fn(move |cx| match inbox.as_mut().and_then(|it| it.login.as_mut()) {
            Some(login) => login.poll_request(cx),
            None => Poll::Pending,
        })
    }
}

impl Login {
    /// Dropping `registration` tells the server that the login has ended.
    pub fn new(signals: mpsc::Receiver<()>, registration: impl Send + 'static) -> Login {
        Login {
            signals,
            has_news: false,
            refilled: Instant::now(),
            menu_due: None,
            reported: None,
            is_behind: false,
            timer: Timer::default(),
            _registration: Box::new(registration),
        }
    }

    fn follow(&mut self, session: &Session) -> Option<Request> {
        self.is_behind = session.status().is_behind;
        self.menu_due = session.shows_a_menu().then(|| self.menu_due.unwrap_or_else(Instant::now));
        let status = Some(session.account_status());
        (mem::replace(&mut self.reported, status) != status)
            .then_some(Request::Refresh(Refresh::Status))
    }

    fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Request> {
        while let Poll::Ready(signal) = self.signals.poll_next_unpin(cx) {
            if signal.is_none() {
                return Poll::Ready(Request::Leave(Goodbye::LoggedOut));
            }
            self.has_news = true;
        }
        let now = Instant::now();
        self.refilled = self.refilled.max(now);
        let wait = (self.refilled - now).saturating_sub(NEWS_INTERVAL * (NEWS_BURST - 1));
        let news_due = (self.has_news && !self.is_behind).then_some(now + wait);
        if news_due == Some(now) {
            (self.has_news, self.refilled) = (false, self.refilled + NEWS_INTERVAL);
            self.menu_due = self.menu_due.and(Some(now));
            return Poll::Ready(Request::Refresh(Refresh::News));
        } else if self.menu_due.is_some_and(|due| due <= now) {
            self.menu_due = Some(now + MENU_INTERVAL);
            return Poll::Ready(Request::Refresh(Refresh::Menu));
        }
        if self.timer.poll_until(cx, news_due.into_iter().chain(self.menu_due).min()).is_ready() {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}
