//! What a host can set. `None` means no timeout, no limit, or no grace.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;

use crate::protocol::Style;

#[derive(Clone, Debug)]
pub struct Config {
    /// The style of new connections.
    pub style: Style,
    /// Close both players after their game.
    pub once: bool,
    /// The port that room invitations name.
    pub menu_port: Option<u16>,
    pub turn_timeout: Option<Duration>,
    pub idle_timeout: Option<Duration>,
    pub reconnect_grace: Option<Duration>,
    pub shutdown_grace: Duration,
    pub max_connections: Option<usize>,
    pub max_per_ip: Option<usize>,
    /// Kept by whoever writes the log, and shown with the metrics.
    pub dropped_log_lines: Counter,
}

impl Config {
    pub const TURN_TIMEOUT: Duration = Duration::from_secs(2 * 60);
    pub const IDLE_TIMEOUT: Duration = Duration::from_secs(15 * 60);
    pub const RECONNECT_GRACE: Duration = Duration::from_secs(60);
    pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(30);
}

/// The usual timeouts, and no limit on connections.
impl Default for Config {
    fn default() -> Config {
        Config {
            style: Style::default(),
            once: false,
            menu_port: None,
            turn_timeout: Some(Config::TURN_TIMEOUT),
            idle_timeout: Some(Config::IDLE_TIMEOUT),
            reconnect_grace: Some(Config::RECONNECT_GRACE),
            shutdown_grace: Config::SHUTDOWN_GRACE,
            max_connections: None,
            max_per_ip: None,
            dropped_log_lines: Counter::default(),
        }
    }
}
