//! The server's counters and gauges.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::limit_log::LimitLog;
use crate::protocol::{Ending, Limit, PlayerId};

/// How many log lines were lost. This is static since a process has one log, however many servers.
pub static DROPPED_LOG_LINES: AtomicU64 = AtomicU64::new(0);

/// The metrics are plain numbers, so that a server without a metrics port needs no library for
/// them.
pub struct Metrics {
    pub connections: AtomicU64,
    pub(super) unlogged_games: AtomicU64,
    /// The running games that somebody is connected to.
    pub(super) games_active: AtomicU64,
    pub rooms_stored: AtomicU64,
    /// The changes to rooms that are not on disk yet.
    pub rooms_unsaved: AtomicU64,
    pub store_errors: AtomicU64,
    pub(super) games: ByReason,
    pub(super) refusals: ByReason,
    limit_log: LimitLog,
}

/// A counter for each reason. All exist from the start, so that a graph shows its first rise.
pub(super) struct ByReason(pub Vec<(&'static str, AtomicU64)>);

impl Metrics {
    pub fn new() -> Metrics {
        Metrics {
            connections: AtomicU64::new(0),
            unlogged_games: AtomicU64::new(0),
            games_active: AtomicU64::new(0),
            rooms_stored: AtomicU64::new(0),
            rooms_unsaved: AtomicU64::new(0),
            store_errors: AtomicU64::new(0),
            games: ByReason::new(Ending::REASONS),
            refusals: ByReason::new(Limit::ALL.iter().map(|limit| limit.reason())),
            limit_log: LimitLog::new(),
        }
    }

    pub fn game_ended(&self, ending: Ending) {
        self.games.count(ending.reason());
    }

    /// Counts and logs a limit that a client has exceeded. `id` is `None` if it was never
    /// admitted.
    pub fn limit_exceeded(&self, limit: Limit, id: Option<PlayerId>, address: IpAddr) {
        self.limit_log.exceeded(limit, id, address, self.refusals.count(limit.reason()));
    }
}

/// Counts as one active game until it is dropped.
pub struct ActiveGame(Arc<Metrics>);

impl ActiveGame {
    pub fn new(metrics: &Arc<Metrics>) -> ActiveGame {
        metrics.games_active.fetch_add(1, Relaxed);
        ActiveGame(metrics.clone())
    }
}

impl Drop for ActiveGame {
    fn drop(&mut self) {
        self.0.games_active.fetch_sub(1, Relaxed);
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
