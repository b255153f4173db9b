//! What players and spectators are shown of a match.

use super::{ids::GameNumber, names::Name};
use crate::game::{ByMark, Game, Mark};

/// A whole game at one moment. It is so small that events carry it in full, and a viewer needs no
/// history to draw it.
#[derive(Clone, Debug)]
pub struct View {
    pub number: GameNumber,
    pub game: Game,
    /// How many of its moves it started with, which nobody played.
    pub given: u8,
    pub names: ByMark<Name>,
    /// Whether leaving now would cancel the game, and not lose it.
    pub may_be_cancelled: bool,
}

/// One of the two players, as a sentence refers to them.
#[derive(Clone, Debug)]
pub struct Seated {
    pub mark: Mark,
    pub name: Name,
    /// The name alone could mean either player.
    pub has_namesake: bool,
}

impl Seated {
    pub fn at(mark: Mark, names: &ByMark<Name>) -> Seated {
        Seated { mark, name: names[mark].clone(), has_namesake: names.x.looks_like(&names.o) }
    }
}

/// Who a line of chat is from.
#[derive(Clone, Debug)]
pub enum Speaker {
    Player(Seated),
    Spectator(Name),
}

impl Speaker {
    pub fn name(&self) -> &Name {
        match self {
            Speaker::Player(Seated { name, .. }) | Speaker::Spectator(name) => name,
        }
    }
}

/// The results of one pair of players, through their rematches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: ByMark<u64>,
    pub draws: u64,
}
