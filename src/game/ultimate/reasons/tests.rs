//! Each reason is replayed with the game's moves and plain boards, and none of the search's sets.

use std::{collections::HashSet, mem::discriminant, sync::Arc};

use super::*;
use crate::game::{
    Board, SearchBudget,
    ultimate::{Continuation, Gain, Game, Review, tests::random_games},
};

fn then(game: &Game, square: Square) -> Option<Game> {
    let mut next = game.clone();
    next.play(square.into()).ok().map(|()| next)
}

fn successors(game: &Game) -> impl Iterator<Item = (Square, Game)> {
    game.position().legal_moves().map(|it| (it, then(game, it).unwrap()))
}

fn small(game: &Game, board: Cell) -> Board {
    let add = |small: Board, cell| {
        game.position().get(Square { board, cell }).map_or(small, |mark| small.with(cell, mark))
    };
    Cell::ALL.into_iter().fold(Board::default(), add)
}

fn is_open(game: &Game, board: Cell) -> bool {
    let small = small(game, board);
    !small.is_full() && !Mark::BOTH.into_iter().any(|mark| small.has_line(mark))
}

fn threatens(game: &Game, board: Cell, mark: Mark) -> bool {
    is_open(game, board) && !small(game, board).threats(mark).is_empty()
}

/// Whether `mark` would win `board` if given all its empty cells, and the game with it.
fn would_decide(game: &Game, board: Cell, mark: Mark) -> bool {
    let fill = |board: Board, cell| board.with(cell, mark);
    let filled = small(game, board).empty_cells().fold(small(game, board), fill);
    let won = Cell::ALL.into_iter().filter(|&it| small(game, it).has_line(mark));
    let large = won.fold(Board::default(), fill);
    is_open(game, board) && filled.has_line(mark) && large.with(board, mark).has_line(mark)
}

fn can_win_a_board(game: &Game) -> bool {
    let mark = game.position().next_mark();
    successors(game).any(|(it, next)| small(&next, it.board).has_line(mark))
}

fn can_win(game: &Game) -> bool {
    let win = Some(Outcome::Win(game.position().next_mark()));
    successors(game).any(|(_, next)| next.position().outcome() == win)
}

fn holds(reason: Reason, before: &Game, played: Square, after: &Game) -> bool {
    let (mover, opponent) = (before.position().next_mark(), after.position().next_mark());
    let mut others = successors(before).filter(|&(it, _)| it != played).map(|(_, it)| it);
    match reason {
        Reason::WinsGame => after.position().outcome() == Some(Outcome::Win(mover)),
        Reason::WinsBoard(board) => is_open(before, board) && small(after, board).has_line(mover),
        Reason::MakesLine(boards) => {
            let is_new =
                |&it: &Cell| would_decide(after, it, mover) && !would_decide(before, it, mover);
            !boards.is_empty() && boards.members().iter().all(is_new)
        }
        Reason::StopsLine(board) => {
            would_decide(before, board, opponent) && !would_decide(after, board, opponent)
        }
        Reason::BlocksBoard(board) => {
            threatens(before, board, opponent) && !threatens(after, board, opponent)
        }
        Reason::ThreatensBoard(board) => {
            !threatens(before, board, mover) && threatens(after, board, mover)
        }
        Reason::GivesFreeChoice => {
            successors(after).map(|(it, _)| it.board).collect::<HashSet<_>>().len() > 1
        }
        Reason::GivesBoard(reply) => {
            then(after, reply).is_some_and(|it| small(&it, reply.board).has_line(opponent))
        }
        Reason::GivesGame(reply) => then(after, reply)
            .is_some_and(|it| it.position().outcome() == Some(Outcome::Win(opponent))),
        Reason::OnlyMove => others.next().is_none(),
        Reason::OnlyDefence => !can_win(after) && others.all(|it| can_win(&it)),
        Reason::GivesNothing(board) => {
            after.position().allowed().members() == [board]
                && !can_win_a_board(after)
                && others.any(|it| can_win_a_board(&it))
        }
    }
}

#[test]
fn every_reason_holds_when_it_is_replayed_and_no_gain_or_gift_is_left_out() {
    let mut kinds = HashSet::new();
    for before in random_games(60) {
        for (played, after) in successors(&before) {
            let found = reasons(before.position(), played);
            for &reason in &found {
                assert!(
                    holds(reason, &before, played, &after),
                    "{reason:?}: {played:?} in {before:?}"
                );
                kinds.insert(discriminant(&reason));
            }
            let has = |is_it: fn(&Reason) -> bool| found.iter().any(is_it);
            assert_eq!(
                [
                    has(|it| matches!(it, Reason::WinsBoard(_) | Reason::WinsGame)),
                    has(|it| matches!(it, Reason::GivesBoard(_) | Reason::GivesGame(_))),
                    has(|it| matches!(it, Reason::GivesGame(_))),
                ],
                [
                    small(&after, played.board).has_line(before.position().next_mark()),
                    can_win_a_board(&after),
                    can_win(&after),
                ],
                "{played:?} in {before:?}"
            );
        }
    }
    assert_eq!(kinds.len(), 12, "every kind of reason has come up");
}

/// Whether the moves are legal, and the last of them wins what `continuation` says.
fn wins_its_gain(continuation: &Continuation, start: &Game) -> bool {
    let (&last, earlier) = continuation.moves.split_last().unwrap();
    let before = earlier.iter().fold(start.clone(), |game, &it| then(&game, it).unwrap());
    let end = then(&before, last).unwrap();
    let gained = |mark| {
        let is_new = |&it: &Cell| is_open(start, it) && small(&end, it).has_line(mark);
        Cell::ALL.into_iter().filter(is_new).count()
    };
    let (side, board) = (continuation.side, last.board);
    let is_own = before.position().next_mark() == side;
    let decides_anew = |(earlier, later): (&Game, &Game), mark| {
        Cell::ALL
            .into_iter()
            .any(|it| !would_decide(earlier, it, mark) && would_decide(later, it, mark))
    };
    match continuation.gain {
        Gain::Win => end.position().outcome() == Some(Outcome::Win(side)),
        Gain::Draw => end.position().outcome() == Some(Outcome::Draw),
        Gain::Board(won) => {
            let is_won_now = won == board && small(&end, board).has_line(side);
            is_won_now && gained(side) > gained(side.other())
        }
        Gain::Line => is_own && decides_anew((&before, &end), side),
        Gain::StoppedLine => is_own && decides_anew((&end, &before), side.other()),
        Gain::Threat(board) => is_own && holds(Reason::ThreatensBoard(board), &before, last, &end),
        Gain::FreeChoice => !is_own && holds(Reason::GivesFreeChoice, &before, last, &end),
    }
}

#[test]
fn every_reason_and_line_of_a_review_holds_when_it_is_replayed() {
    let (mut gains, mut count) = (HashSet::new(), 0);
    for game in random_games(100).into_iter().filter(|it| it.position().outcome().is_some()) {
        for mistake in Review::of(Arc::new(game), SearchBudget::SMALL).finish().mistakes() {
            let (before, mark) = (&mistake.game, mistake.mark());
            assert_ne!(mistake.played(), mistake.instead());
            for (found, line, gainer) in [
                (mistake.against(), &mistake.line, mark.other()),
                (mistake.missed(), &mistake.better_line, mark),
            ] {
                assert!(
                    line.iter().try_fold(before.clone(), |game, &it| then(&game, it)).is_some()
                );
                for reason in found.immediate {
                    assert!(
                        holds(reason, before, line[0], &then(before, line[0]).unwrap()),
                        "{mistake:?}"
                    );
                    assert_eq!(reason.is_drawback(), gainer != mark);
                }
                let Some(continuation) = found.continuation else { continue };
                assert!(
                    line.starts_with(&continuation.moves) && wins_its_gain(&continuation, before),
                    "{mistake:?}"
                );
                assert_eq!(continuation.side, gainer, "{mistake:?}");
                gains.insert((discriminant(&continuation.gain), gainer == mark));
                count += 1;
            }
        }
    }
    assert!(gains.len() == 14 && count > 200, "{count} lines of {} kinds", gains.len());
}
