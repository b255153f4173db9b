//! A seat that is held for a player who has lost their connection.

use tokio::time::Instant;

#[derive(Clone, Copy)]
pub struct Hold {
    pub until: Instant,
    pub claim: Claim,
    /// The game has ended meanwhile, and the player has yet to see how.
    pub has_missed_the_ending: bool,
}

/// Whether the opponent may end the game without waiting for the hold to run out.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Never,
    From(Instant),
    Open,
}
