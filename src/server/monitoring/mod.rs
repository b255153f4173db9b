//! What a host sees of the server: metrics, the port that serves them, and the log of games.

mod game_log;
#[cfg(feature = "metrics")]
mod http;
mod limit_log;
mod metrics;
#[cfg(any(feature = "metrics", test))]
mod page;

pub use game_log::GameLog;
#[cfg(feature = "metrics")]
pub use http::{MAX_HTTP_CLIENTS, serve};
pub use metrics::{DROPPED_LOG_LINES, Metrics};
