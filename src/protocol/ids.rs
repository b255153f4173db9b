//! The numbers that players see on connections and games.

/// Connections are numbered in order of arrival.
pub type PlayerId = u64;
/// Games are numbered as they start. A rematch is a new game.
pub type GameNumber = u64;
