//! Deadlines that are optional.

use tokio::time::Instant;

/// The earlier of two deadlines, where `None` is never.
pub fn earliest(one: Option<Instant>, other: Option<Instant>) -> Option<Instant> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        _ => one.or(other),
    }
}
