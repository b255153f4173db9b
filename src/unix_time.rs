//! Times of day as whole seconds since 1970, which is how they are stored and sent.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub fn to_seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

pub fn from_seconds(seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(seconds)
}
