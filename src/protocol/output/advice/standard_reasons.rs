//! The reasons behind a move of the standard game, in words. `mark` is the side that makes it.

use super::shared::Explanation;
use crate::{
    game::{
        Game, Mark,
        reasons::{self, Flaw, Merit, Refutation},
        review::Mistake,
        tactics::{Fork, Tactic},
    },
    protocol::output::{
        phrases::{choices, coordinates},
        printer::Viewer,
    },
};

/// Why the best moves in `game` are best.
pub fn merits(game: Game, viewer: Viewer) -> Vec<Explanation> {
    reasons::merits(game).iter().map(|it| merit(it, game.next_mark(), viewer)).collect()
}

/// Why `mistake` is one.
pub fn flaws(mistake: &Mistake, viewer: Viewer) -> Vec<Explanation> {
    let flaws = reasons::flaws(mistake.position, mistake.played);
    flaws.iter().map(|it| flaw(it, mistake.mark(), viewer)).collect()
}

fn merit(merit: &Merit, mark: Mark, viewer: Viewer) -> Explanation {
    let (opponent, style) = (viewer.calls(mark.other()), viewer.style);
    let supposing = |Refutation { played, tactic }: &Refutation| {
        let (who, played) = (viewer.calls(mark), coordinates(*played, style));
        format!("If {who} played {played},\n{}", plan(tactic, mark.other(), viewer))
    };
    let (code, text) = match merit {
        Merit::Blocks => ("blocks", format!("That blocks {opponent}, who threatens to win there.")),
        Merit::Wins(Tactic::Line(_)) => {
            ("wins_game", "That wins at once, with three in a row.".to_owned())
        }
        Merit::Wins(fork @ Tactic::Fork(_)) => {
            ("makes_fork", format!("That makes a fork: {}", plan(fork, mark, viewer)))
        }
        Merit::Wins(tactic) => {
            ("leads_to_fork", format!("That leads to a fork: {}", plan(tactic, mark, viewer)))
        }
        Merit::StopsFork(example) => (
            "stops_fork",
            format!("That stops a fork, which any other move allows. {}", supposing(example)),
        ),
        Merit::CannotBlock(cells) => {
            let cells = choices(cells, style);
            (
                "cannot_block",
                format!("{opponent} has a fork, and can win at {cells}. Only one can be blocked."),
            )
        }
        Merit::CannotStopFork(example) => {
            ("cannot_stop_fork", format!("A fork cannot be stopped. {}", supposing(example)))
        }
    };
    Explanation::new(code, text)
}

fn flaw(flaw: &Flaw, mark: Mark, viewer: Viewer) -> Explanation {
    let (code, what) = match flaw {
        Flaw::Missed(Tactic::Line(_)) => ("missed_win", "missed a win"),
        Flaw::Missed(_) => ("missed_fork", "missed a fork"),
        Flaw::Allowed(Tactic::Line(_)) => ("left_threat", "left a threat unblocked"),
        Flaw::Allowed(_) => ("allowed_fork", "allowed a fork"),
    };
    let plan = match flaw {
        Flaw::Missed(tactic) => plan(tactic, mark, viewer),
        Flaw::Allowed(tactic) => plan(tactic, mark.other(), viewer),
    };
    Explanation::new(code, format!("It {what}: {plan}"))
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
