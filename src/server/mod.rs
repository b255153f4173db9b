//! The server: ports that admit connections, one lobby task, and a task for each [`room`] that
//! somebody is connected to.
//!
//! [`admission`] and [`table`] reach the [`lobby`] only by [`mail`]. All three share a [`Context`],
//! and [`monitoring`] shows the host what goes on.

mod addresses;
mod admission;
mod advertised;
mod chat;
mod config;
mod context;
mod directory;
mod lobby;
mod mail;
mod monitoring;
mod port;
mod room;
mod secrets;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod uptime;
#[cfg(feature = "web")]
mod web;

use std::{io, mem, pin::pin, sync::Arc, time::Duration};

use futures::{Stream, StreamExt};
use tokio::{
    sync::oneshot,
    time::{Instant, MissedTickBehavior, interval},
};
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};
use tracing::info;

#[cfg(feature = "store")]
pub use self::store::{StoreError, StoreFile, Writer};
#[cfg(feature = "web")]
pub use self::web::MAX_PLAIN_CLIENTS;
pub use self::{
    admission::MAX_PENDING_HEADERS, advertised::Advertised, config::Config,
    monitoring::DROPPED_LOG_LINES,
};
use self::{
    admission::{Acceptor, Admission, PendingHeaders, accept_loop},
    context::Context,
    lobby::Lobby,
    mail::{LobbyMail, LobbyMailbox},
    monitoring::GameLog,
    port::Port,
};
use crate::net::Listener;

/// The most descriptors that the server uses for clients who are not players, with no proxy
/// and no web port.
#[cfg(feature = "metrics")]
pub const MAX_OTHER_CLIENTS: usize = admission::MAX_LINGERING + monitoring::MAX_HTTP_CLIENTS;

/// Everything that the server listens on, already bound.
#[derive(Default)]
pub struct Listeners {
    pub game: Vec<Listener>,
    pub menu: Vec<Listener>,
    pub web: Vec<Listener>,
    pub metrics: Option<Listener>,
}

/// The tasks of one server.
pub struct Service {
    context: Arc<Context>,
    admission: Arc<Admission>,
    pending_headers: PendingHeaders,
    lobby: AbortOnDropHandle<()>,
    mailbox: LobbyMailbox,
    /// Tells when the store has closed, and whether all was saved.
    store_closed: Option<oneshot::Receiver<io::Result<()>>>,
    /// The tasks of the listeners, and the signal for them to end.
    ports: TaskTracker,
    close_ports: CancellationToken,
}

impl Service {
    /// Starts the lobby task.
    pub fn start(config: Config) -> Service {
        let context = Arc::new(Context::new(config));
        let (lobby, mailbox) = Lobby::new(context.clone());
        let admission = Arc::new(Admission::new(context.clone(), mailbox.clone()));
        let pending_headers = PendingHeaders::new();
        let lobby = AbortOnDropHandle::new(tokio::spawn(lobby.run()));
        let (ports, close_ports) = (TaskTracker::new(), CancellationToken::new());
        let store_closed = None;
        Service {
            context,
            admission,
            pending_headers,
            lobby,
            mailbox,
            store_closed,
            ports,
            close_ports,
        }
    }

    /// Restores the rooms of a store and saves them from now on. This must precede any client.
    #[cfg(feature = "store")]
    pub fn start_store(&mut self, writer: Writer) -> io::Result<()> {
        self.context.awaits_store.store(true, std::sync::atomic::Ordering::Relaxed);
        self.store_closed = Some(writer.start(self.context.metrics.clone(), self.mailbox.clone())?);
        Ok(())
    }

    /// Serves until the first item of `signals`, then lets running games finish. A second item
    /// ends their grace.
    ///
    /// # Errors
    ///
    /// If the lobby task dies, since nobody could get a game after that, or if the last changes to
    /// the rooms cannot be saved.
    pub async fn run(
        mut self,
        listeners: Listeners,
        signals: impl Stream<Item = ()>,
    ) -> io::Result<()> {
        let result = self.serve(listeners, signals.map(self.graces())).await;
        // Only goodbyes are left, and each has a time limit of its own.
        self.context.tasks.close();
        self.context.tasks.wait().await;
        result.inspect(|()| info!("stopped"))
    }

    /// Turns each signal into the time that it leaves for running games.
    pub fn graces(&self) -> impl FnMut(()) -> Duration + use<> {
        let mut grace = self.context.config.shutdown_grace;
        move |()| mem::take(&mut grace)
    }

    /// Serves until an item of `graces` stops the server, everyone has been told goodbye, and the
    /// store has closed.
    pub async fn serve(
        &mut self,
        listeners: Listeners,
        graces: impl Stream<Item = Duration>,
    ) -> io::Result<()> {
        let served = self.serve_until_lobby_ends(listeners, graces).await;
        let saved = match self.store_closed.take() {
            Some(closed) => {
                closed.await.map_err(|_| io::Error::other("the store's thread died"))?
            }
            None => Ok(()),
        };
        served.and(saved)
    }

    async fn serve_until_lobby_ends(
        &mut self,
        listeners: Listeners,
        graces: impl Stream<Item = Duration>,
    ) -> io::Result<()> {
        let _close_ports_on_return = self.close_ports.clone().drop_guard();
        self.open_ports(listeners);

        let mut graces = pin!(graces.fuse());
        let mut log_periods = interval(GameLog::PERIOD);
        // After a jump in time, one tick does for all that were missed.
        log_periods.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = log_periods.tick() => self.context.game_log.end_period(),
                result = &mut self.lobby => {
                    break result.map_err(|_| io::Error::other("the lobby task died"))?;
                }
                Some(grace) = graces.next() => {
                    info!(?grace, "stopping");
                    // The ports go first, so that nobody arrives behind the news.
                    self.close_ports.cancel();
                    self.ports.wait().await;
                    self.mailbox.send(LobbyMail::Stop { deadline: Instant::now() + grace });
                }
            }
        }
        self.context.game_log.end_period();
        Ok(())
    }

    /// Starts a task for each listener.
    fn open_ports(&self, listeners: Listeners) {
        let close = || self.close_ports.clone();
        for listener in listeners.game {
            self.ports.spawn(accept_loop(listener, self.acceptor(Port::Game), close()));
        }
        for listener in listeners.menu {
            self.ports.spawn(accept_loop(listener, self.acceptor(Port::Menu), close()));
        }
        #[cfg(feature = "web")]
        {
            // The listeners share one allowance for plain HTTP.
            let acceptor = self.web_acceptor();
            for listener in listeners.web {
                self.ports.spawn(accept_loop(listener, acceptor.clone(), close()));
            }
        }
        #[cfg(feature = "metrics")]
        if let Some(listener) = listeners.metrics {
            let serve = monitoring::serve(listener, self.context.metrics.clone());
            self.ports.spawn(close().run_until_cancelled_owned(serve));
        }
        self.ports.close();
    }

    fn acceptor(&self, port: Port) -> Acceptor {
        Acceptor {
            port,
            admission: self.admission.clone(),
            pending_headers: self.pending_headers.clone(),
            context: self.context.clone(),
            ports: self.ports.clone(),
            close: self.close_ports.clone(),
        }
    }

    #[cfg(feature = "web")]
    fn web_acceptor(&self) -> web::WebAcceptor {
        let (admission, context) = (self.admission.clone(), self.context.clone());
        web::WebAcceptor::new(admission, context, self.ports.clone(), self.close_ports.clone())
    }
}
