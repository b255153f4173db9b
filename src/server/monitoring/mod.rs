//! What a host sees of the server: metrics, the port that serves them, and the log of games.

mod game_log;
mod http;
mod metrics;

pub use game_log::GameLog;
pub use http::{MAX_HTTP_CLIENTS, serve};
pub use metrics::Metrics;
