//! Hints and reviews in ultimate, which say what is an estimate and what is proved. They count
//! turns, since "move 45" would read as board 4, cell 5.

use super::{Explanation, board_before, indent, offer_retry, outlook};
use crate::{
    game::{
        Mark, Move,
        ultimate::{Estimate, Game, Reason, Review, Setback, Square, reasons},
    },
    protocol::output::{
        game_text::ultimate,
        page::Viewer,
        phrases::{SquareName, boards},
    },
};

/// A screen has room for this many reasons beside the board. The last of those in favour give way.
const MOST_REASONS: usize = 4;

pub fn hint(game: &Game, estimate: &Estimate, viewer: Viewer) -> String {
    let mut lines = vec![format!("The computer would play {}.", SquareName(estimate.best))];
    let [merits, drawbacks] = why_best(game, estimate);
    lines.extend(merits.iter().take(MOST_REASONS - drawbacks.len()).map(|it| indent(&it.text)));
    let mut drawbacks = drawbacks.iter().map(|it| indent(&it.text));
    lines.extend(drawbacks.next().map(|first| first.replacen("It", "But it", 1)));
    lines.extend(drawbacks);
    let opponent = game.position().next_mark().other();
    lines.extend(estimate.reply.map(|it| indent(&expected(it, opponent))));
    lines.push(match estimate.proved {
        Some(outcome) => format!("{} That is proved.", outlook(outcome, viewer)),
        None => format!("No result is proved. It puts your chances at about {}%.", estimate.chance),
    });
    lines.join("\n")
}

pub fn review(review: &Review, viewer: Viewer) -> String {
    let Some(setback) = review.worst_setback(viewer.you) else {
        return no_decisive_turn(review, viewer);
    };
    let Setback { before, after, .. } = setback;
    let (number, mark) = (setback.number(), setback.mark());
    let whose = if viewer.you.is_some() { "Your" } else { &format!("{mark}'s") };
    let [against, missed] = why_worse(&setback).map(|all| all.into_iter().map(|it| it.text));
    let missed = missed.take(MOST_REASONS - against.len());
    let reply = setback.reply.map(|it| expected(it, mark.other()));
    let mut lines = vec![
        format!(
            "{whose} chances fell most at turn {number}, from {before}% to {after}%. That is an estimate."
        ),
        format!("  The move was {}.", SquareName(setback.played)),
    ];
    lines.extend(against.chain(reply).map(|it| format!("    {it}")));
    lines.push(format!("  The computer would play {}.", SquareName(setback.instead)));
    lines.extend(missed.map(|it| format!("    {it}")));
    lines.push(board_before("turn", number, |page| ultimate::board(page, &setback.game)));
    lines.extend(viewer.you.map(|_| offer_retry("turn", number)));
    lines.join("\n")
}

fn no_decisive_turn(review: &Review, viewer: Viewer) -> String {
    let which = if review.worst_setback(None).is_some() { "turn of yours" } else { "turn" };
    let whom = if viewer.you.is_some() { "you" } else { "its player" };
    let mut lines = vec![
        format!("No single {which} decided the game."),
        format!("None cost {whom} {} points or more. That is an estimate.", Review::DECISIVE),
    ];
    lines.extend(viewer.you.and_then(|you| review.turning_point(you)).map(|it| {
        format!(
            "Type retry to play on from turn {}, where your chances were {}%.",
            it.number(),
            it.before
        )
    }));
    lines.join("\n")
}

/// The reasons for a hint, and those against it.
pub fn why_best(game: &Game, estimate: &Estimate) -> [Vec<Explanation>; 2] {
    let (position, mark) = (game.position(), game.position().next_mark());
    let (drawbacks, merits) =
        reasons(position, estimate.best).into_iter().partition(Reason::is_drawback);
    let [mut merits, drawbacks] = [merits, drawbacks].map(|found| explain_all(found, mark));
    if merits.is_empty() {
        merits
            .push(no_simple_reason("There is no simple reason for it: it did best in the search."));
    }
    [merits, drawbacks]
}

/// The reasons against the move that was played, and those for the better one.
pub fn why_worse(setback: &Setback) -> [Vec<Explanation>; 2] {
    let all = [setback.drawbacks(), setback.missed()];
    let [mut against, missed] = all.map(|found| explain_all(found, setback.mark()));
    if against.is_empty() && missed.is_empty() {
        against.push(no_simple_reason(
            "There is no simple reason against it: it did worse in the search.",
        ));
    }
    [against, missed]
}

fn no_simple_reason(text: &str) -> Explanation {
    Explanation { code: "no_simple_reason", text: text.to_owned() }
}

fn expected(reply: Square, mark: Mark) -> String {
    format!("{mark} is expected to reply {}.", SquareName(reply))
}

fn explain_all(reasons: Vec<Reason>, mover: Mark) -> Vec<Explanation> {
    reasons.into_iter().map(|it| explain(it, mover.other())).collect()
}

fn explain(reason: Reason, opponent: Mark) -> Explanation {
    let sends = |prize: &str, reply: Square| {
        format!("It sends {opponent} where they can win {prize}, with {}.", Move::from(reply))
    };
    let (code, text) = match reason {
        Reason::WinsGame => ("wins_game", "It wins the game, with three boards in a row.".into()),
        Reason::WinsBoard(board) => ("wins_board", format!("It wins board {board}.")),
        Reason::MakesLine(last) => (
            "makes_line",
            format!("It makes a line of two boards, which {} would complete.", boards(last)),
        ),
        Reason::StopsLine(board) => (
            "stops_line",
            format!("It stops a line of boards: {opponent} can never win board {board} now."),
        ),
        Reason::BlocksBoard(board) => {
            ("blocks_board", format!("It blocks {opponent}, who threatens to win board {board}."))
        }
        Reason::ThreatensBoard(board) => {
            ("threatens_board", format!("It threatens to win board {board}."))
        }
        Reason::GivesFreeChoice => {
            ("gives_free_choice", format!("It gives {opponent} a free choice of board."))
        }
        Reason::GivesBoard(reply) => {
            ("gives_board", sends(&format!("board {}", reply.board), reply))
        }
        Reason::GivesGame(reply) => ("gives_game", sends("the game", reply)),
        Reason::OnlyMove => ("only_move", "It is the only move.".into()),
        Reason::OnlyDefence => {
            ("only_defence", format!("Any other move lets {opponent} win the game at once."))
        }
        Reason::GivesNothing(board) => (
            "gives_nothing",
            format!("It sends {opponent} to board {board}, which they cannot win in one move."),
        ),
    };
    Explanation { code, text }
}
