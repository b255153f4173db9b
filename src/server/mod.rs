//! The server: ports that admit connections, one lobby task, and a task for each [`room`] that
//! somebody is connected to.
//!
//! [`admission`] and [`table`] reach the [`lobby`] only by [`mail`]. All three share a [`Context`],
//! and [`monitoring`] shows the host what goes on.

mod accounts;
mod addresses;
#[cfg(feature = "store")]
pub mod admin;
mod admission;
mod advertised;
mod chat;
mod config;
mod context;
mod directory;
#[cfg(any(feature = "metrics", feature = "web"))]
mod http;
mod lobby;
mod lookups;
mod mail;
#[cfg(feature = "metrics")]
mod metrics_site;
mod monitoring;
mod numbers;
mod policy;
mod port;
mod room;
mod secrets;
mod store;
mod stored_name;
mod sweep;
mod table;
mod tasks;
#[cfg(all(test, feature = "metrics", feature = "store", feature = "web"))]
mod tests;
mod uptime;
#[cfg(feature = "web")]
mod web;

use std::{future::pending, io, mem, pin::pin, sync::Arc, time::Duration};

use futures::{Stream, StreamExt};
use ipnet::IpNet;
use tokio::time::{Instant, MissedTickBehavior, interval};
use tokio_util::task::AbortOnDropHandle;
use tracing::info;

#[cfg(any(feature = "metrics", feature = "web"))]
pub use self::http::MAX_HTTP_CLIENTS;
#[cfg(feature = "cli")]
pub use self::store::backup::Backup;
#[cfg(feature = "store")]
pub use self::store::{Location, Opened, Opening, StoreError};
use self::{
    admission::{Admission, Incoming, Ports},
    context::Context,
    lobby::Lobby,
    mail::{LobbyMailbox, Report},
    monitoring::GameLog,
    port::Port,
    store::Closing,
};
pub use self::{
    admission::{MAX_LINGERING, proxied::MAX_PENDING_HEADERS},
    advertised::Advertised,
    config::Config,
    monitoring::DROPPED_LOG_LINES,
};
use crate::net::Listener;

/// How often accounts are checked for their expiry.
const EXPIRY_INTERVAL: Duration = Duration::from_secs(60 * 60);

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
    #[cfg(any(feature = "metrics", feature = "web"))]
    http_clients: Arc<std::sync::Mutex<http::Clients>>,
    lobby: AbortOnDropHandle<()>,
    mailbox: LobbyMailbox,
    store: Option<Closing>,
    /// These accept nobody until the server runs.
    listeners: Listeners,
    ports: Ports,
}

impl Service {
    /// Starts the lobby task.
    pub fn start(config: Config, listeners: Listeners) -> Service {
        let context = Arc::new(Context::new(config));
        let (lobby, mailbox) = Lobby::new(context.clone());
        let ports = Ports::default();
        let admission = Arc::new(Admission::new(context.clone(), mailbox.clone(), ports.clone()));
        let lobby = AbortOnDropHandle::new(tokio::spawn(lobby.run()));
        Service {
            context,
            admission,
            #[cfg(any(feature = "metrics", feature = "web"))]
            http_clients: Arc::default(),
            lobby,
            mailbox,
            store: None,
            listeners,
            ports,
        }
    }

    /// Restores all that a store has, saves it from now on, and takes the host's commands. This
    /// must precede any client.
    #[cfg(feature = "store")]
    pub fn start_store(&mut self, opened: Opened) -> io::Result<()> {
        let (metrics, lobby) = (self.context.metrics.clone(), self.mailbox.clone());
        let tell_lobby = move || lobby.send(Report::StoreHealthChanged);
        let (bound, listeners) = tokio::sync::mpsc::unbounded_channel();
        let (store, rooms, closing) = store::Writer::start(opened, metrics, tell_lobby, bound)?;
        self.context.accounts.lock().registry.restore(&store);
        self.context.policy.restore(&store, &self.context.config);
        let admin = admin::Admin::new(self.context.clone(), self.mailbox.clone(), &store);
        self.mailbox.send(Report::Restore(store, rooms));
        let (close, admin) = (self.ports.close.clone(), admin.serve(listeners));
        self.ports.tasks.spawn(close.run_until_cancelled_owned(admin));
        self.store = Some(closing);
        Ok(())
    }

    /// Stops a server that has not run. Whoever waits in its backlog is told to connect again.
    pub async fn stop_without_serving(self) {
        let Listeners { game, menu, web, metrics } = &self.listeners;
        game.iter().chain(menu).chain(web).chain(metrics).for_each(Listener::prefer_earlier_server);
        self.ports.close.cancel();
        // With no game and no store, nothing can be lost.
        let _ = self.run(futures::stream::iter([()])).await;
    }

    /// Serves until the first item of `signals`, then lets running games finish. A second item
    /// ends their grace.
    ///
    /// # Errors
    ///
    /// If the lobby task dies, since nobody could get a game after that, or if the last changes to
    /// the rooms cannot be saved.
    pub async fn run(mut self, signals: impl Stream<Item = ()>) -> io::Result<()> {
        let result = self.serve(signals.map(self.graces())).await;
        // Only goodbyes are left, and each has a time limit of its own.
        self.context.tasks.wait_for_all().await;
        result.inspect(|()| info!("stopped"))
    }

    /// Turns each signal into the time that it leaves for running games.
    pub fn graces(&self) -> impl FnMut(()) -> Duration + use<> {
        let mut grace = self.context.config.shutdown_grace;
        move |()| mem::take(&mut grace)
    }

    /// Serves until an item of `graces` stops the server, everyone has been told goodbye, and the
    /// store has closed.
    pub async fn serve(&mut self, graces: impl Stream<Item = Duration>) -> io::Result<()> {
        let (mut graces, mut signals) = (pin!(graces.fuse()), 0);
        let served = self.serve_until_lobby_ends(graces.by_ref().inspect(|_| signals += 1)).await;
        let Some(store) = self.store.take() else { return served };
        let second_signal = async {
            if signals < 2 && graces.next().await.is_none() {
                pending().await
            }
        };
        served.and(store.wait(second_signal).await)
    }

    async fn serve_until_lobby_ends(
        &mut self,
        mut graces: impl Stream<Item = Duration> + Unpin,
    ) -> io::Result<()> {
        let _close_ports_on_return = self.ports.close.clone().drop_guard();
        self.open_ports();

        let [mut log_periods, mut expiries] = [GameLog::PERIOD, EXPIRY_INTERVAL].map(|period| {
            let mut ticks = interval(period);
            // After a jump in time, one tick does for all that were missed.
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            ticks
        });
        loop {
            tokio::select! {
                _ = log_periods.tick() => self.context.game_log.end_period(),
                _ = expiries.tick() => self.context.accounts.lock().expire(&self.mailbox),
                result = &mut self.lobby => {
                    break result.map_err(|_| io::Error::other("the lobby task died"))?;
                }
                Some(grace) = graces.next() => {
                    info!(?grace, "stopping");
                    // The ports go first, since the lobby would not wait for a later arrival.
                    self.ports.close.cancel();
                    self.ports.tasks.wait().await;
                    self.mailbox.send(Report::Stop { deadline: Instant::now() + grace });
                }
            }
        }
        self.context.game_log.end_period();
        Ok(())
    }

    /// Starts a task for each listener.
    fn open_ports(&mut self) {
        let all = mem::take(&mut self.listeners);
        let (config, tasks) = (&self.context.config, &self.ports.tasks);
        let incoming = |listener, proxies: &[IpNet]| {
            let shared = (!config.addresses_are_shared()).then(|| proxies.to_vec());
            Incoming::new(listener, &self.ports, shared)
        };
        for (listeners, port) in [(all.game, Port::Game), (all.menu, Port::Menu)] {
            for listener in listeners {
                tasks.spawn(
                    self.admission.clone().accept(incoming(listener, &config.proxies), port),
                );
            }
        }
        #[cfg(feature = "web")]
        {
            let acceptor = self.web_acceptor();
            for listener in all.web {
                tasks.spawn(acceptor.clone().accept(incoming(listener, &config.web_proxies)));
            }
        }
        #[cfg(feature = "metrics")]
        if let Some(listener) = all.metrics {
            let (context, queue) = (self.context.clone(), self.admission.gate.reads.clone());
            let acceptor = self.http_acceptor(metrics_site::MetricsSite { context, queue });
            tasks.spawn(acceptor.accept(incoming(listener, &config.web_proxies)));
        }
        tasks.close();
    }

    #[cfg(feature = "web")]
    fn web_acceptor(&self) -> http::HttpAcceptor<web::WebSite> {
        self.http_acceptor(web::WebSite {
            admission: self.admission.clone(),
            context: self.context.clone(),
            ports: self.ports.clone(),
            upgrade_warning: Arc::new(std::sync::Once::new()),
        })
    }

    #[cfg(any(feature = "metrics", feature = "web"))]
    fn http_acceptor<S>(&self, site: S) -> http::HttpAcceptor<S> {
        http::HttpAcceptor {
            site,
            clients: self.http_clients.clone(),
            context: self.context.clone(),
            close: self.ports.close.clone(),
        }
    }
}

/// A snapshot for other layers' tests to fill in, so that a new field changes none of them.
#[cfg(test)]
pub fn vacant_snapshot(rules: &'static crate::protocol::Rules) -> crate::protocol::Snapshot {
    table::snapshot::build(
        &room::Room::new(rules, Default::default()),
        None,
        None,
        &Config::DEFAULT,
    )
}
