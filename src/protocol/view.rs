//! What players and spectators are shown of a match.

use super::{
    clock::Clock,
    ids::{GameNumber, PlayerId},
    names::{ChatText, Name},
};
use crate::game::{AnyGame, ByMark, Mark, Outcome, Variant, ultimate::Cells};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
    Public,
    /// A room whose name somebody has typed.
    Named,
    /// A room whose name the server has made up.
    Invitation,
    Computer,
}

impl RoomKind {
    /// The word for this kind in JSON and logs.
    pub fn name(self) -> &'static str {
        match self {
            RoomKind::Public => "public",
            RoomKind::Named => "room",
            RoomKind::Invitation => "invitation",
            RoomKind::Computer => "computer",
        }
    }
}

/// A whole game at one moment. Events carry it in full, so a viewer needs no history to draw it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub kind: RoomKind,
    pub number: GameNumber,
    pub game: AnyGame,
    /// How many moves the game started with, which nobody played.
    pub given: u8,
    /// How often a move has been taken back. `None` between people, who cannot do that.
    pub undos: Option<u32>,
    pub names: ByMark<Name>,
    /// Whether resigning now would cancel the game, and not lose it.
    pub may_be_cancelled: bool,
    /// Whether a seat has been empty for long enough that the other player may claim the game.
    pub may_be_claimed: bool,
    /// Who has a seat, and no connection.
    pub is_absent: ByMark<bool>,
    pub clock: Clock,
    pub score: Score,
}

impl View {
    /// Whether `side` has a move to take back, against the computer.
    pub fn may_undo(&self, side: Mark) -> bool {
        // Off turn, the last move is the player's own. On turn, it is the computer's.
        let least = 1 + usize::from(self.game.next_mark() == side);
        self.undos.is_some() && self.game.move_count() >= least
    }
}

/// What the next move has to be, for prompts, errors and help to speak of.
#[derive(Clone, Copy, Debug, Default)]
pub enum NextMove {
    #[default]
    Standard,
    Ultimate {
        mark: Mark,
        boards: Cells,
    },
}

impl NextMove {
    pub fn of(game: &AnyGame) -> NextMove {
        match game {
            AnyGame::Standard(_) => NextMove::Standard,
            AnyGame::Ultimate(it) => {
                NextMove::Ultimate { mark: game.next_mark(), boards: it.position().allowed() }
            }
        }
    }

    pub fn first_in(variant: Variant) -> NextMove {
        match variant {
            Variant::Standard => NextMove::Standard,
            Variant::Ultimate => NextMove::Ultimate { mark: Mark::X, boards: Cells::ALL },
        }
    }

    pub fn variant(self) -> Variant {
        match self {
            NextMove::Standard => Variant::Standard,
            NextMove::Ultimate { .. } => Variant::Ultimate,
        }
    }
}

/// One of the two players, as a sentence refers to them.
#[derive(Clone, Debug)]
pub struct Seated {
    pub mark: Mark,
    pub name: Name,
    /// The opponent's name looks the same.
    pub has_namesake: bool,
}

impl Seated {
    pub fn at(mark: Mark, names: &ByMark<Name>) -> Seated {
        Seated { mark, name: names[mark].clone(), has_namesake: names.x.looks_like(&names.o) }
    }
}

#[derive(Clone, Debug)]
pub struct ChatLine {
    /// The speaker's connection.
    pub id: PlayerId,
    pub from: Speaker,
    pub text: ChatText,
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
    pub wins: ByMark<u32>,
    pub draws: u32,
}

impl Score {
    pub fn games(&self) -> u32 {
        self.wins.x.saturating_add(self.wins.o).saturating_add(self.draws)
    }

    pub fn count(&mut self, outcome: Outcome) {
        let count = match outcome {
            Outcome::Win(mark) => &mut self.wins[mark],
            Outcome::Draw => &mut self.draws,
        };
        *count = count.saturating_add(1);
    }
}
