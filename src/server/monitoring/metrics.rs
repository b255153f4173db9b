//! The server's counters and gauges.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::time::Instant;
use tracing::warn;

use crate::{
    protocol::{Ending, Limit, PlayerId},
    server::lock::lock,
};

/// Each limit is logged at most once in this time, however many clients exceed it.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// Kept by whoever writes the log. A process has one log, however many servers it runs.
pub static DROPPED_LOG_LINES: AtomicU64 = AtomicU64::new(0);

/// Plain numbers, so that a server without a metrics port needs no library for them.
pub struct Metrics {
    pub connections: AtomicU64,
    pub(super) unlogged_games: AtomicU64,
    pub(super) games_active: AtomicU64,
    pub(super) games: ByReason,
    pub(super) refusals: ByReason,
    last_warned: Mutex<HashMap<Limit, Instant>>,
}

/// Every series is there from the start, so that a graph shows its first rise.
pub(super) struct ByReason(pub Vec<(&'static str, AtomicU64)>);

impl Metrics {
    pub fn new() -> Metrics {
        Metrics {
            connections: AtomicU64::new(0),
            unlogged_games: AtomicU64::new(0),
            games_active: AtomicU64::new(0),
            games: ByReason::new(Ending::REASONS),
            refusals: ByReason::new(Limit::ALL.iter().map(|limit| limit.reason())),
            last_warned: Mutex::default(),
        }
    }

    pub fn game_started(&self) {
        self.games_active.fetch_add(1, Relaxed);
    }

    pub fn game_ended(&self, ending: Ending) {
        self.games_active.fetch_sub(1, Relaxed);
        self.games.count(ending.reason());
    }

    /// A client who was never admitted is no `guest`.
    pub fn limit_exceeded(&self, limit: Limit, guest: Option<PlayerId>, address: IpAddr) {
        let reason = limit.reason();
        let total = self.refusals.count(reason);
        let mut last_warned = lock(&self.last_warned);
        if last_warned.get(&limit).is_none_or(|at| at.elapsed() >= WARNING_INTERVAL) {
            last_warned.insert(limit, Instant::now());
            warn!(reason, guest, %address, total, "a client went past a limit");
        }
    }
}

impl ByReason {
    fn new(reasons: impl IntoIterator<Item = &'static str>) -> ByReason {
        ByReason(reasons.into_iter().map(|reason| (reason, AtomicU64::new(0))).collect())
    }

    /// Returns the new total.
    fn count(&self, reason: &str) -> u64 {
        let series = self.0.iter().find(|(it, _)| *it == reason);
        series.map_or(0, |(_, total)| total.fetch_add(1, Relaxed) + 1)
    }
}
