//! What players and spectators are shown of a match.

use super::{ids::GameNumber, names::Name};
use crate::game::{ByMark, Game};

/// A whole game at one moment. It is so small that events carry it in full, and a viewer needs no
/// history to draw it.
#[derive(Clone, Debug)]
pub struct View {
    pub number: GameNumber,
    pub game: Game,
    pub names: ByMark<Name>,
    /// Whether leaving now would cancel the game, and not lose it.
    pub may_be_cancelled: bool,
}

/// The results of one pair of players, through their rematches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: ByMark<u64>,
    pub draws: u64,
}
