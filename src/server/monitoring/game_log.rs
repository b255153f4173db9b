//! The log line for a game.

use std::time::Duration;

use tracing::{debug, info};

use crate::{
    game::{Mark, Outcome},
    protocol::{Ending, View},
};

pub fn log_game(view: &View, ending: Ending, duration: Duration) {
    let (game, reason) = (view.number, ending.reason());
    if let Ending::Cancelled(..) = ending {
        // Every port scan causes one of these.
        return debug!(game, "game cancelled");
    }
    let result = match ending.outcome() {
        Some(Outcome::Win(Mark::X)) => "X",
        Some(Outcome::Win(Mark::O)) => "O",
        Some(Outcome::Draw) => "draw",
        None => "none",
    };
    let moves = view.game.moves().iter().map(|cell| char::from(b'0' + cell.position()));
    // A string field is escaped in both log formats, which a `%` field is not.
    info!(
        game,
        x = view.names.x.to_string(),
        o = view.names.o.to_string(),
        moves = moves.collect::<String>(),
        result,
        reason,
        duration_ms = duration.as_millis() as u64,
        "game finished"
    );
}
