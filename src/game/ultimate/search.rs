//! A search within a budget, and what it finds.

use fastrand::Rng;

use super::{Position, Square, network::Network, tree::Tree};
use crate::game::{IsWanted, Outcome};

/// A search asks whether it is still wanted after this much work: about a millisecond.
const WORK_PER_CHECK: u32 = 20_000;
/// Moves whose scores are this close count as about equal.
const EQUAL_MARGIN: f32 = 0.03;

/// How much work a search may do. Work is counted in moves tried and not in time, so
/// that a seed gives the same game on a busy machine.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// The budget of a `hard` move. The coach's budgets are in proportion to it.
    pub hard: u32,
}

impl SearchBudget {
    /// A `hard` move takes about a sixth of a second, and its tree at most 16 MiB.
    pub const DEFAULT: SearchBudget = SearchBudget { hard: 3_100_000 };

    /// For tests that make hundreds of `hard` searches.
    #[cfg(test)]
    pub const SMALL: SearchBudget = SearchBudget { hard: 20_000 };
}

/// What a search has found out about a position.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The best move, and a few that the search expects after it. It has the reply at least, unless
    /// the best move ends the game.
    pub line: Vec<Square>,
    pub others: Others,
    /// What the side to move can expect, from 0 for a sure loss to 100 for a sure win.
    pub chance: u8,
    /// The result with best play, if the search has seen to the end.
    pub proved: Option<Outcome>,
    pub moves_rated: u32,
}

/// How the other moves compare with the best one.
#[derive(Clone, Debug)]
pub enum Others {
    /// There are none, or a proved win has ended the search before it had compared them.
    Unknown,
    /// These are about as good, the better ones first.
    Equal(Vec<Square>),
    /// All are worse. This is the expected line of the best of them.
    Worse(Vec<Square>),
}

impl Estimate {
    pub fn best(&self) -> Square {
        self.line[0]
    }

    pub fn reply(&self) -> Option<Square> {
        self.line.get(1).copied()
    }
}

/// `None` if the game is over. A search that is no longer wanted ends with what it has.
/// With no `noise`, the same position and `work` always give the same estimate.
pub fn search(
    position: &Position,
    work: u32,
    noise: f32,
    rng: Rng,
    is_wanted: IsWanted,
) -> Option<Estimate> {
    let mut tree = Tree::new(Network::trained(), position, noise, rng)?;
    while tree.work() < work && !tree.is_proved() && is_wanted() {
        tree.grow(work.min(tree.work() + WORK_PER_CHECK));
    }
    let choices = tree.choices();
    let (best, rest) = choices.split_first()?;
    let (mover, chance) = (position.next_mark(), tree.chance());
    let proved = tree.is_proved().then_some(match chance {
        100 => Outcome::Win(mover),
        0 => Outcome::Win(mover.other()),
        _ => Outcome::Draw,
    });
    let equal = rest.iter().take_while(|it| best.score - it.score <= EQUAL_MARGIN);
    let others = match (rest.first(), Vec::from_iter(equal.map(|it| it.square))) {
        _ if proved == Some(Outcome::Win(mover)) => Others::Unknown,
        (None, _) => Others::Unknown,
        (Some(next), equal) if equal.is_empty() => Others::Worse(tree.expected_line(next)),
        (_, equal) => Others::Equal(equal),
    };
    Some(Estimate {
        line: tree.expected_line(best),
        others,
        chance,
        proved,
        moves_rated: tree.moves_rated(),
    })
}

/// The coach's search, which always gives the same answer to the same question.
pub fn estimate(position: &Position, work: u32, is_wanted: IsWanted) -> Option<Estimate> {
    search(position, work, 0.0, Rng::with_seed(0), is_wanted)
}
