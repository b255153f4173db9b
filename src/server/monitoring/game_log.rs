//! The count and the log line for each game that ends.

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
    game::{Mark, Variant},
    protocol::{Cause, Ending, outcome_name, variant_name},
    server::room::Room,
};

/// How many games against the computer are logged. One connection can finish tens of thousands of
/// them in a second.
const COMPUTER_GAMES_PER_PERIOD: u64 = 20;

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

    pub fn record(&self, room: &Room, ending: Ending) {
        self.metrics.game_ended(ending);
        let is_timeout = matches!(ending, Ending::Cancelled(_, Cause::Timeout));
        if ending.is_cancellation() && !is_timeout {
            // Every port scan causes one of these.
            let [x_guest, o_guest] = Mark::BOTH.map(|mark| room.members.connection(mark));
            debug!(game = room.game().number, x_guest, o_guest, "game cancelled");
        } else if room.rules.has_computer
            && self.computer_games.fetch_add(1, Relaxed) >= COMPUTER_GAMES_PER_PERIOD
        {
            self.metrics.unlogged_games.fetch_add(1, Relaxed);
        } else {
            write_line(room, ending);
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

fn write_line(room: &Room, ending: Ending) {
    // A name proves nothing, so the line also has the numbers of the players' connections.
    let [x_guest, o_guest] = Mark::BOTH.map(|mark| room.members.connection(mark));
    // A game that a clock has cancelled is logged as a timeout, unlike other cancellations.
    let is_timeout = Mark::find(|mark| ending.is_timeout_of(mark)).is_some();
    let (game, reason) = (room.game(), if is_timeout { "timeout" } else { ending.reason() });
    let result = ending.outcome().map_or("none", outcome_name);
    let variant = Some(game.position.variant()).filter(|&it| it != Variant::Standard);
    // A string field is escaped in both log formats, which a `%` field is not.
    info!(
        game = game.number,
        x = room.names.x.to_string(),
        o = room.names.o.to_string(),
        moves = game.position.record(),
        result,
        reason,
        duration_ms = game.began.elapsed().as_millis() as u64,
        x_guest,
        o_guest,
        variant = variant.map(variant_name),
        undos = room.rules.has_computer.then_some(game.undos),
        "game finished"
    );
}
