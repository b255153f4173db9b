//! The reasons behind a move, in a player's words. `mark` is always the side that makes it.

use crate::{
    game::{
        Mark,
        reasons::{Flaw, Merit, Refutation},
        tactics::{Fork, Tactic},
    },
    protocol::output::{
        page::Viewer,
        phrases::{choices, coordinates},
    },
};

pub fn merit(merit: &Merit, mark: Mark, viewer: Viewer) -> String {
    let (opponent, style) = (viewer.calls(mark.other()), viewer.style);
    let supposing = |Refutation { played, tactic }: &Refutation| {
        let (who, played) = (viewer.calls(mark), coordinates(*played, style));
        format!("If {who} played {played},\n{}", plan(tactic, mark.other(), viewer))
    };
    match merit {
        Merit::Blocks => format!("That blocks {opponent}, who threatens to win there."),
        Merit::Wins(Tactic::Line(_)) => "That wins at once, with three in a row.".to_owned(),
        Merit::Wins(fork @ Tactic::Fork(_)) => {
            format!("That makes a fork: {}", plan(fork, mark, viewer))
        }
        Merit::Wins(tactic) => format!("That leads to a fork: {}", plan(tactic, mark, viewer)),
        Merit::StopsFork(example) => {
            format!("That stops a fork, which any other move allows. {}", supposing(example))
        }
        Merit::CannotBlock(cells) => {
            let cells = choices(cells, style);
            format!("{opponent} has a fork, and can win at {cells}. Only one can be blocked.")
        }
        Merit::CannotStopFork(example) => {
            format!("A fork cannot be stopped. {}", supposing(example))
        }
    }
}

pub fn flaw(flaw: &Flaw, mark: Mark, viewer: Viewer) -> String {
    let (what, tactic, winner) = match flaw {
        Flaw::Missed(line @ Tactic::Line(_)) => ("missed a win", line, mark),
        Flaw::Missed(fork) => ("missed a fork", fork, mark),
        Flaw::Allowed(line @ Tactic::Line(_)) => ("left a threat unblocked", line, mark.other()),
        Flaw::Allowed(fork) => ("allowed a fork", fork, mark.other()),
    };
    format!("It {what}: {}", plan(tactic, winner, viewer))
}

/// How `mark` wins.
fn plan(tactic: &Tactic, mark: Mark, viewer: Viewer) -> String {
    let (who, opponent, style) = (viewer.calls(mark), viewer.calls(mark.other()), viewer.style);
    let at = |cell: &_| coordinates(*cell, style);
    match tactic {
        Tactic::Line(cells) => format!("{who} could win at {}.", choices(cells, style)),
        Tactic::Fork(Fork { cell, threats }) => {
            let (cell, threats) = (at(cell), choices(threats, style));
            format!("{who} could play {cell} and then win at either {threats}.")
        }
        Tactic::Forcing { threat, block, fork: Fork { cell, threats } } => {
            let ([threat, block, cell], threats) =
                ([threat, block, cell].map(at), choices(threats, style));
            format!(
                "{who} could play {threat}, forcing {opponent} to block at {block},\n\
                 then play {cell} and win at either {threats}."
            )
        }
        Tactic::Quiet { block, forks } => {
            let (block, forks) = (at(block), choices(forks, style));
            format!(
                "{who} could block at {block},\n\
                 then make two threats by playing {forks}. No move stops that."
            )
        }
    }
}
