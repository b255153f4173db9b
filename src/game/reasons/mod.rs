//! Why the best moves are best, and why a mistake is one.

#[cfg(test)]
mod tests;

use super::{Cell, Game, solver::best_moves, tactics::Tactic};

/// A reason to play the best moves, or why none helps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merit {
    /// The opponent threatens to win in the one best cell.
    Blocks,
    Wins(Tactic),
    /// Every other move loses to a fork. This is one of them.
    StopsFork(Refutation),
    /// The opponent threatens to win in all these cells.
    CannotBlock(Vec<Cell>),
    /// Even a best move loses to a fork.
    CannotStopFork(Refutation),
}

/// A move, and how the opponent wins after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    pub played: Cell,
    pub tactic: Tactic,
}

/// A reason why a move changed the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The player had this win.
    Missed(Tactic),
    /// The opponent has this win now.
    Allowed(Tactic),
}

/// Why the best moves are best. Empty only where every move draws and nothing needs a block.
pub fn merits(game: Game) -> Vec<Merit> {
    let threats = game.board().threats(game.next_mark().other());
    let best_refuted = best_moves(game).first().and_then(|&best| refute(game, best));
    let outlook = match (Tactic::of(game), best_refuted) {
        (Some(line @ Tactic::Line(_)), _) => return vec![Merit::Wins(line)],
        _ if threats.len() > 1 => return vec![Merit::CannotBlock(threats)],
        (Some(tactic), _) => Some(Merit::Wins(tactic)),
        (None, Some(refutation)) => Some(Merit::CannotStopFork(refutation)),
        (None, None) if threats.is_empty() => plainest_loss(game).map(Merit::StopsFork),
        (None, None) => None,
    };
    threats.first().map(|_| Merit::Blocks).into_iter().chain(outlook).collect()
}

/// What is wrong with `played`, which has to be a mistake in `game`.
pub fn flaws(game: Game, played: Cell) -> Vec<Flaw> {
    let missed = Tactic::of(game).map(Flaw::Missed);
    let allowed = refute(game, played).map(|it| Flaw::Allowed(it.tactic));
    missed.into_iter().chain(allowed).collect()
}

fn refute(game: Game, played: Cell) -> Option<Refutation> {
    Some(Refutation { played, tactic: Tactic::of(game.then(played)?)? })
}

/// A losing move, and if possible one that allows a fork at once.
fn plainest_loss(game: Game) -> Option<Refutation> {
    let losses = game.board().empty_cells().filter_map(|cell| refute(game, cell));
    losses.min_by_key(|it| !matches!(it.tactic, Tactic::Fork(_)))
}
