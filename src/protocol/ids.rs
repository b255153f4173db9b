//! The numbers of connections, games and accounts.

/// Connections are numbered in order of arrival.
pub type PlayerId = u64;
/// Games are numbered as they start. A rematch is a new game.
pub type GameNumber = u64;
/// An account's number is random, so that a stored seat of a deleted account fits no later one.
pub type AccountId = u32;
