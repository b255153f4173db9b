//! The server's counters and gauges.

use std::{collections::HashMap, net::IpAddr, sync::Mutex, time::Duration};

use prometheus_client::{
    encoding::prometheus_text,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use tokio::time::Instant;
use tracing::warn;

use crate::{
    protocol::{Ending, Limit},
    server::lock::lock,
};

/// Each limit is logged at most once in this time, however many clients exceed it.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    pub connections: Gauge,
    pub unlogged_games: Counter,
    games_active: Gauge,
    games: ByReason,
    refusals: ByReason,
    last_warned: Mutex<HashMap<Limit, Instant>>,
    registry: Registry,
}

impl Metrics {
    pub fn new(dropped_log_lines: Counter) -> Metrics {
        let (connections, games_active) = (Gauge::default(), Gauge::default());
        let games = counters(Ending::REASONS);
        let refusals = counters(Limit::ALL.iter().map(|limit| limit.reason()));
        let mut registry = Registry::with_prefix("tictactoe");
        registry.register("connections", "Open player connections", connections.clone());
        registry.register("games_active", "Games being played", games_active.clone());
        registry.register("games", "Games ended, by how", games.clone());
        registry.register("refusals", "Connections and lines refused, by limit", refusals.clone());
        let unlogged_games = Counter::default();
        registry.register(
            "games_unlogged",
            "Games against the computer that got no log line",
            unlogged_games.clone(),
        );
        registry.register(
            "log_lines_dropped",
            "Log lines lost because standard error was blocked",
            dropped_log_lines,
        );
        Metrics {
            connections,
            unlogged_games,
            games_active,
            games,
            refusals,
            last_warned: Mutex::default(),
            registry,
        }
    }

    pub fn game_started(&self) {
        self.games_active.inc();
    }

    pub fn game_ended(&self, ending: Ending) {
        self.games_active.dec();
        self.games.get_or_create(&[("reason", ending.reason())]).inc();
    }

    pub fn limit_exceeded(&self, limit: Limit, address: IpAddr) {
        let reason = limit.reason();
        let total = self.refusals.get_or_create(&[("reason", reason)]).inc() + 1;
        let mut last_warned = lock(&self.last_warned);
        if last_warned.get(&limit).is_none_or(|at| at.elapsed() >= WARNING_INTERVAL) {
            last_warned.insert(limit, Instant::now());
            warn!(reason, %address, total, "a client went past a limit");
        }
    }

    /// The page at `/metrics`.
    pub fn page(&self) -> String {
        let mut page = String::new();
        // Writing to a `String` cannot fail.
        let _ = prometheus_text::encode(&mut page, &self.registry);
        page
    }
}

/// Every series is there from the start, so that a graph shows its first rise.
fn counters(reasons: impl IntoIterator<Item = &'static str>) -> ByReason {
    let family = ByReason::default();
    for reason in reasons {
        drop(family.get_or_create(&[("reason", reason)]));
    }
    family
}
