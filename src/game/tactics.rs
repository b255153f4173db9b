//! How a won position is won. Every win in this game is one of four patterns.

use super::{
    Cell, Game, Outcome,
    solver::{best_moves, forecast},
};

/// A way for the side to move to win, whatever its opponent does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tactic {
    /// Any of these cells makes three in a row.
    Line(Vec<Cell>),
    Fork(Fork),
    /// A threat, the block that it forces, and then a fork.
    Forcing {
        threat: Cell,
        block: Cell,
        fork: Fork,
    },
    /// A block that threatens nothing, but leaves more forks than one move can stop.
    Quiet {
        block: Cell,
        forks: Vec<Cell>,
    },
}

/// A move that makes two threats, of which only one can be blocked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fork {
    pub cell: Cell,
    pub threats: Vec<Cell>,
}

impl Tactic {
    /// The quickest win of the side to move, if it has one.
    pub fn of(game: Game) -> Option<Tactic> {
        let mark = game.turn().filter(|&mark| forecast(game) == Outcome::Win(mark))?;
        let best = best_moves(game);
        let cell = *best.first()?;
        let next = game.then(cell)?;
        let threats = next.board().threats(mark);
        Some(match threats[..] {
            _ if next.outcome().is_some() => Tactic::Line(best),
            [_, _, ..] => Tactic::Fork(Fork { cell, threats }),
            [block] => {
                let Tactic::Fork(fork) = Tactic::of(next.then(block)?)? else { return None };
                Tactic::Forcing { threat: cell, block, fork }
            }
            [] => {
                let is_fork = |&it: &Cell| next.board().with(it, mark).threats(mark).len() > 1;
                let forks = next.board().empty_cells().filter(is_fork).collect();
                Tactic::Quiet { block: cell, forks }
            }
        })
    }
}
