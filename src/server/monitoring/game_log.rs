//! The log line for a game.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tracing::{debug, info};

use super::metrics::Metrics;
use crate::{
    game::{ByMark, Variant},
    protocol::{Ending, PlayerId, RoomKind, View, outcome_name, variant_name},
};

/// How many games against the computer are logged. One connection can finish tens of thousands of
/// them in a second.
const COMPUTER_GAMES_PER_PERIOD: u64 = 20;

/// The numbers of the players' connections, by which other lines know them. A name proves nothing.
/// The computer has none, and neither has a member who has not been back since a restart.
type Guests = ByMark<Option<PlayerId>>;

pub struct GameLog {
    /// How many games against the computer have ended in this period.
    computer_games: AtomicU64,
    metrics: Arc<Metrics>,
}

impl GameLog {
    pub const PERIOD: Duration = Duration::from_secs(10);

    pub fn new(metrics: Arc<Metrics>) -> GameLog {
        GameLog { computer_games: AtomicU64::new(0), metrics }
    }

    pub fn record(&self, view: &View, guests: Guests, ending: Ending, duration: Duration) {
        if ending.is_cancellation() {
            // Every port scan causes one of these.
            debug!(game = view.number, x_guest = guests.x, o_guest = guests.o, "game cancelled");
        } else if view.kind == RoomKind::Computer
            && self.computer_games.fetch_add(1, Relaxed) >= COMPUTER_GAMES_PER_PERIOD
        {
            self.metrics.unlogged_games.fetch_add(1, Relaxed);
        } else {
            write_line(view, guests, ending, duration);
        }
    }

    /// Says how many games got no line, and starts to count anew.
    pub fn end_period(&self) {
        let lines = self.computer_games.swap(0, Relaxed).saturating_sub(COMPUTER_GAMES_PER_PERIOD);
        if lines > 0 {
            info!(reason = "computer", lines, "log lines dropped");
        }
    }
}

fn write_line(view: &View, guests: Guests, ending: Ending, duration: Duration) {
    let (game, reason) = (view.number, ending.reason());
    let result = ending.outcome().map_or("none", outcome_name);
    let variant = Some(view.game.variant()).filter(|&it| it != Variant::Standard);
    // A string field is escaped in both log formats, which a `%` field is not.
    info!(
        game,
        x = view.names.x.to_string(),
        o = view.names.o.to_string(),
        moves = view.game.record(),
        result,
        reason,
        duration_ms = duration.as_millis() as u64,
        x_guest = guests.x,
        o_guest = guests.o,
        variant = variant.map(variant_name),
        undos = view.undos,
        "game finished"
    );
}
