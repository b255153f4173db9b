//! The server's counters and gauges.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use prometheus_client::{
    encoding::prometheus_text,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use tokio::time::Instant;
use tracing::warn;

use super::context::lock;
use crate::protocol::{Ending, GameNumber, Limit};

/// Each limit is logged at most once in this time, however many clients go past it.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    pub connections: Gauge,
    pub games_active: Gauge,
    games_started: AtomicU64,
    games: ByReason,
    refusals: ByReason,
    last_warned: Mutex<HashMap<Limit, Instant>>,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Metrics {
        let (connections, games_active) = (Gauge::default(), Gauge::default());
        let games = counters(Ending::REASONS);
        let refusals = counters(Limit::ALL.iter().map(|limit| limit.reason()));
        let mut registry = Registry::with_prefix("tictactoe");
        registry.register("connections", "Open player connections", connections.clone());
        registry.register("games_active", "Games being played", games_active.clone());
        registry.register("games", "Games ended, by how", games.clone());
        registry.register("refusals", "Connections and lines refused, by limit", refusals.clone());
        let (games_started, last_warned) = Default::default();
        Metrics { connections, games_active, games_started, games, refusals, last_warned, registry }
    }

    /// Returns the new game's number.
    pub fn game_started(&self) -> GameNumber {
        self.games_active.inc();
        self.games_started.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn game_ended(&self, ending: Ending) {
        self.games_active.dec();
        self.games.get_or_create(&[("reason", ending.reason())]).inc();
    }

    pub fn refused(&self, limit: Limit, address: IpAddr) {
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
