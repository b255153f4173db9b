//! The reasons behind a move of ultimate, in words. Each names its move, since two are compared.
//! The first line of each is short enough for a row of the summary.

use super::shared::Explanation;
use crate::{
    game::{
        Mark, Move,
        ultimate::{
            Continuation, Estimate, Gain, Game, Mistake, Others, Position, Reason, Reasons, Square,
            reasons,
        },
    },
    protocol::output::phrases::{boards, either},
};

/// The codes that a summary prefers to all others, the most important first.
const BY_IMPORTANCE: [&str; 7] = [
    "wins_game",
    "gives_game",
    "leads_to_loss",
    "leads_to_win",
    "leads_to_draw",
    "gives_board",
    "wins_board",
];

/// A hint names up to this many moves that are about as good as its own.
const MOST_NAMED: usize = 8;

/// The reasons for a hint, and those against it.
pub fn why_best(game: &Game, estimate: &Estimate) -> [Vec<Explanation>; 2] {
    let (position, best, mover) = (game.position(), estimate.best(), game.position().next_mark());
    let (mut merits, mut drawbacks) = (Vec::new(), Vec::new());
    for reason in reasons(position, best) {
        let mut explanation = explain(reason, best, mover);
        if reason.is_drawback() {
            explanation.text.insert_str(0, "A drawback: ");
            drawbacks.push(explanation);
        } else {
            merits.push(explanation);
        }
    }
    match &estimate.others {
        Others::Equal(equal) => merits.push(about_equal(position, best, equal)),
        _ if !merits.is_empty() => {}
        Others::Worse(next_best) => merits.extend(why_better(position, &estimate.line, next_best)),
        Others::Unknown => {
            let gains = Continuation::all(position, &estimate.line, mover);
            merits.extend(gains.first().map(|it| explain_continuation(it, mover)));
        }
    }
    if merits.is_empty() {
        let text = format!("{} did best in the search, for no simple reason.", Move::from(best));
        merits.push(Explanation::new("no_simple_reason", text));
    }
    [merits, drawbacks]
}

fn about_equal(position: &Position, best: Square, equal: &[Square]) -> Explanation {
    let (best, names) = (Move::from(best), equal.iter().copied().map(Move::from));
    let text = match equal.len() {
        count @ 2.. if count + 1 == position.legal_moves().count() => {
            format!("Every move is about as good as {best}.")
        }
        ..=MOST_NAMED => {
            let mut numbers = Vec::from_iter(names.map(Move::number));
            numbers.sort();
            format!("{} is about as good as {best}.", either(numbers.iter()))
        }
        count => {
            format!("{count} other moves are about as good, such as {}.", either(names.take(3)))
        }
    };
    Explanation::new("about_equal", text)
}

/// What the line `best` gains over the line `next_best`, or else what that one gives away.
fn why_better(position: &Position, best: &[Square], next_best: &[Square]) -> Option<Explanation> {
    let mover = position.next_mark();
    let first = |one: &[Square], other, side| {
        explain_all(Reasons::only_in(position, one, other, side), one[0], mover).into_iter().next()
    };
    first(best, next_best, mover).or_else(|| {
        let flaw = first(next_best, best, mover.other())?;
        let text = format!("The next best is worse: {}", flaw.text);
        Some(Explanation { code: "next_best_is_worse", text, ..flaw })
    })
}

/// The reasons against the move that was played, and those for the better one.
pub fn why_worse(mistake: &Mistake) -> [Vec<Explanation>; 2] {
    let mut against = explain_all(mistake.against(), mistake.played(), mistake.mark());
    let missed = explain_all(mistake.missed(), mistake.instead(), mistake.mark());
    if against.is_empty() && missed.is_empty() {
        let text = format!("{} is worse for no simple reason.", Move::from(mistake.played()));
        against.push(with_line("no_simple_reason", &text, &mistake.line));
    }
    [against, missed]
}

/// The first line of the reason that says most about `mistake`.
pub fn main_reason(mistake: &Mistake) -> String {
    let rank = |it: &Explanation| BY_IMPORTANCE.iter().take_while(|&&code| code != it.code).count();
    let main = why_worse(mistake).into_iter().flatten().min_by_key(rank);
    main.and_then(|it| it.text.lines().next().map(str::to_owned)).unwrap_or_default()
}

/// The continuation comes first, since a screen may have no room for the last reasons.
fn explain_all(found: Reasons, square: Square, mover: Mark) -> Vec<Explanation> {
    let continuation = found.continuation.map(|it| explain_continuation(&it, mover));
    continuation
        .into_iter()
        .chain(found.immediate.into_iter().map(|it| explain(it, square, mover)))
        .collect()
}

fn explain_continuation(continuation: &Continuation, mover: Mark) -> Explanation {
    let (side, opponent) = (continuation.side, mover.other());
    let (code, what) = match (continuation.gain, side == mover) {
        (Gain::Win, true) => ("leads_to_win", "win the game".to_owned()),
        (Gain::Win, false) => ("leads_to_loss", "lose the game".to_owned()),
        (Gain::Draw, _) => ("leads_to_draw", "end in a draw".to_owned()),
        (Gain::Board(board), true) => ("leads_to_board", format!("win board {board}")),
        (Gain::Board(board), false) => ("loses_board", format!("lose board {board}")),
        (Gain::Line, true) => ("leads_to_line", "line up two boards".to_owned()),
        (Gain::Line, false) => ("allows_line", format!("let {side} line up two boards")),
        (Gain::StoppedLine, true) => ("leads_to_stop", format!("stop {opponent}'s line of boards")),
        (Gain::StoppedLine, false) => ("allows_stop", format!("cost {mover} a line of boards")),
        (Gain::Threat(board), true) => ("leads_to_threat", format!("threaten board {board} later")),
        (Gain::Threat(board), false) => {
            ("allows_threat", format!("let {side} threaten board {board}"))
        }
        (Gain::FreeChoice, true) => ("leads_to_free_choice", format!("get {side} a free choice")),
        (Gain::FreeChoice, false) => ("allows_free_choice", format!("give {side} a free choice")),
    };
    with_line(
        code,
        &format!("{} is likely to {what}.", Move::from(continuation.moves[0])),
        &continuation.moves,
    )
}

fn with_line(code: &'static str, sentence: &str, line: &[Square]) -> Explanation {
    let line = Vec::from_iter(line.iter().copied().map(Move::from));
    let moves = Vec::from_iter(line.iter().map(Move::to_string)).join(" ");
    Explanation { code, text: format!("{sentence}\nExpect {moves}."), line }
}

fn explain(reason: Reason, square: Square, mover: Mark) -> Explanation {
    let (it, opponent) = (Move::from(square), mover.other());
    let lets = |prize: &str, reply: Square| {
        format!("{it} lets {opponent} win {prize}, with {}.", Move::from(reply))
    };
    let (code, text) = match reason {
        Reason::WinsGame => {
            ("wins_game", format!("{it} wins the game.\nThat is three boards in a row."))
        }
        Reason::WinsBoard(board) => ("wins_board", format!("{it} wins board {board}.")),
        Reason::MakesLine(last) => (
            "makes_line",
            format!("{it} makes two boards in a row.\n{mover} needs {} for three.", boards(last)),
        ),
        Reason::StopsLine(board) => (
            "stops_line",
            format!(
                "{it} stops {opponent}'s three boards in a row.\n\
                 {opponent} can never win board {board} now."
            ),
        ),
        Reason::BlocksBoard(board) => {
            ("blocks_board", format!("{it} blocks {opponent}'s threat to win board {board}."))
        }
        Reason::ThreatensBoard(board) => {
            ("threatens_board", format!("{it} threatens to win board {board}."))
        }
        Reason::GivesFreeChoice => {
            ("gives_free_choice", format!("{it} gives {opponent} a free choice of board."))
        }
        Reason::GivesBoard(reply) => {
            ("gives_board", lets(&format!("board {}", reply.board), reply))
        }
        Reason::GivesGame(reply) => ("gives_game", lets("the game", reply)),
        Reason::OnlyMove => ("only_move", format!("{it} is the only move.")),
        Reason::OnlyDefence => {
            ("only_defence", format!("Only {it} stops {opponent} from winning at once."))
        }
        Reason::GivesNothing(board) => (
            "gives_nothing",
            format!(
                "{it} leaves {opponent} no board to win at once.\n\
                 {opponent} has to play in board {board}."
            ),
        ),
    };
    Explanation::new(code, text)
}
