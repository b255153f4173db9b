//! The metrics in Prometheus's text format.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prometheus_client::{
    encoding::prometheus_text,
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::{ConstGauge, Gauge},
    },
    registry::Registry,
};

use super::metrics::{ByReason, DROPPED_LOG_LINES, Metrics};
use crate::protocol::VERSION;

impl Metrics {
    pub fn exposition(&self) -> String {
        let gauge = |value: &AtomicU64| ConstGauge::new(value.load(Relaxed));
        let counter = |value: &AtomicU64| ConstCounter::new(value.load(Relaxed));
        let mut all = Registry::with_prefix("tictactoe");
        let build = Family::<_, Gauge>::default();
        build.get_or_create(&[("version", VERSION)]).set(1);
        all.register("build_info", "The version of the server, as a label", build);
        all.register("connections", "Open player connections", gauge(&self.connections));
        all.register("games_active", "Games being played", gauge(&self.games_active));
        all.register("games", "Games ended, by how", family(&self.games));
        all.register("refusals", "Connections and lines refused, by limit", family(&self.refusals));
        all.register("rooms_stored", "Rooms in the store", gauge(&self.rooms_stored));
        all.register("rooms_unsaved", "Changes not yet on disk", gauge(&self.rooms_unsaved));
        all.register("store_errors", "Failures of the store", counter(&self.store_errors));
        all.register(
            "games_unlogged",
            "Games against the computer that got no log line",
            counter(&self.unlogged_games),
        );
        all.register(
            "log_lines_dropped",
            "Log lines lost because standard error was blocked",
            counter(&DROPPED_LOG_LINES),
        );
        let mut text = String::new();
        // Writing to a `String` cannot fail.
        let _ = prometheus_text::encode(&mut text, &all);
        text
    }
}

fn family(counts: &ByReason) -> Family<[(&'static str, &'static str); 1], Counter> {
    let family = Family::<_, Counter>::default();
    for (reason, count) in &counts.0 {
        family.get_or_create(&[("reason", *reason)]).inc_by(count.load(Relaxed));
    }
    family
}
