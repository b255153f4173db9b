//! What a host sees of the server: metrics, and the log of games and limits.

#[cfg(feature = "metrics")]
mod exposition;
mod game_log;
mod limit_log;
mod metrics;

pub use game_log::GameLog;
pub use metrics::{ActiveGame, DROPPED_LOG_LINES, Metrics};
