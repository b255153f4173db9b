//! Every reason in every position, against definitions that share nothing with the code.

use super::*;
use crate::game::{
    minimax::{Minimax, Position},
    tactics::Fork,
};

/// The cells in which `side` would make two threats.
fn double_threats(position: Position, side: i8) -> Vec<Cell> {
    position.empty().filter(|&it| position.put(it, side).threats(side).len() > 1).collect()
}

/// The double threats after which the opponent does not simply win.
fn forks(position: Position) -> Vec<Cell> {
    let is_safe = |&it: &Cell| position.play(it).threats(-position.side()).is_empty();
    double_threats(position, position.side()).into_iter().filter(is_safe).collect()
}

/// The block that `cell` forces, if a fork follows it.
fn forced_block(position: Position, cell: Cell) -> Option<Cell> {
    let (side, next) = (position.side(), position.play(cell));
    let [block] = next.threats(side)[..] else { return None };
    (next.threats(-side).is_empty() && !forks(next.play(block)).is_empty()).then_some(block)
}

/// The plainest kind of win that the side to move has, from 0 for a line, and its first moves.
fn plainest_win(position: Position) -> Option<(usize, Vec<Cell>)> {
    let fork_follows_any_reply = |&cell: &Cell| {
        let next = position.play(cell);
        next.threats(next.side()).is_empty()
            && next.empty().count() > 0
            && next.empty().all(|reply| !forks(next.play(reply)).is_empty())
    };
    let kinds = [
        position.threats(position.side()),
        forks(position),
        position.empty().filter(|&it| forced_block(position, it).is_some()).collect(),
        position.empty().filter(fork_follows_any_reply).collect(),
    ];
    kinds.into_iter().enumerate().find(|(_, cells)| !cells.is_empty())
}

fn check_fork(position: Position, Fork { cell, threats }: &Fork) {
    assert!(forks(position).contains(cell), "{position:?}");
    assert_eq!(*threats, position.play(*cell).threats(position.side()), "{position:?}");
}

fn check_tactic(position: Position, tactic: &Tactic) {
    let side = position.side();
    match (plainest_win(position), tactic) {
        (Some((0, lines)), Tactic::Line(cells)) => assert_eq!(*cells, lines, "{position:?}"),
        (Some((1, _)), Tactic::Fork(fork)) => check_fork(position, fork),
        (Some((2, _)), Tactic::Forcing { threat, block, fork }) => {
            assert_eq!(forced_block(position, *threat), Some(*block), "{position:?}");
            check_fork(position.play(*threat).play(*block), fork);
        }
        (Some((3, cells)), Tactic::Quiet { block, forks }) => {
            assert_eq!((cells, position.threats(-side)), (vec![*block], vec![*block]));
            assert_eq!(*forks, double_threats(position.play(*block), side), "{position:?}");
        }
        (expected, _) => panic!("{tactic:?} for {expected:?} in {position:?}"),
    }
}

fn check_fork_after(position: Position, Refutation { played, tactic }: &Refutation) {
    assert!(!matches!(tactic, Tactic::Line(_)), "{position:?}");
    check_tactic(position.play(*played), tactic);
}

#[test]
fn every_mistake_has_its_reasons_and_each_is_true() {
    let (mut minimax, mut mistakes) = (Minimax::default(), 0);
    for game in Game::every_unfinished() {
        let position = Position::of(game);
        for played in position.empty() {
            let next = position.play(played);
            let [before, after] = [position, next].map(|it| minimax.value(it) * position.side());
            match (before, after, &flaws(game, played)[..]) {
                _ if before == after => continue,
                (1, 0, [Flaw::Missed(own)]) => check_tactic(position, own),
                (0, -1, [Flaw::Allowed(theirs)]) => check_tactic(next, theirs),
                (1, -1, [Flaw::Missed(own), Flaw::Allowed(theirs)]) => {
                    check_tactic(position, own);
                    check_tactic(next, theirs);
                }
                wrong => panic!("{wrong:?} for {played:?} in {position:?}"),
            }
            mistakes += 1;
        }
    }
    assert!(mistakes > 5000, "only {mistakes}");
}

#[test]
fn all_advice_has_its_reasons_and_each_is_true_of_every_best_move() {
    let mut minimax = Minimax::default();
    for game in Game::every_unfinished() {
        let (position, best, merits) = (Position::of(game), best_moves(game), merits(game));
        let (side, mut rest) = (position.side(), &merits[..]);
        let threats = position.threats(-side);
        if let ([], &[threat]) = (&position.threats(side)[..], &threats[..]) {
            assert_eq!((&best[..], rest.first()), (&[threat][..], Some(&Merit::Blocks)));
            rest = &rest[1..];
        }
        let losing: Vec<_> =
            position.empty().filter(|&it| minimax.value(position.play(it)) == -side).collect();
        let is_exposed = threats.is_empty() && !losing.is_empty();
        match (minimax.value(position) * side, rest) {
            (1, [Merit::Wins(tactic)]) => {
                check_tactic(position, tactic);
                assert_eq!(best, plainest_win(position).unwrap().1, "{position:?}");
            }
            (0, []) if !is_exposed => {}
            (0, [Merit::StopsFork(example)]) if is_exposed => {
                assert!(position.empty().all(|it| best.contains(&it) != losing.contains(&it)));
                assert!(losing.iter().all(|&it| plainest_win(position.play(it)).unwrap().0 > 0));
                check_fork_after(position, example);
            }
            (-1, [Merit::CannotBlock(cells)]) if threats.len() > 1 => assert_eq!(*cells, threats),
            (-1, [Merit::CannotStopFork(example)]) if threats.len() < 2 => {
                assert!(best.contains(&example.played), "{position:?}");
                check_fork_after(position, example);
            }
            wrong => panic!("{wrong:?} in {position:?}"),
        }
    }
}
