//! The reasons behind a move of ultimate, in words. Each names its move, since two are compared.
//! The first line of each is short enough for a row of the summary.

use super::shared::Explanation;
use crate::{
    game::{
        Mark, Move, Outcome,
        ultimate::{Continuation, Estimate, Gain, Game, Mistake, Reason, Reasons, Square, reasons},
    },
    protocol::output::phrases::boards,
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

/// The reasons for a hint, and those against it.
pub fn why_best(game: &Game, estimate: &Estimate) -> [Vec<Explanation>; 2] {
    let (position, best) = (game.position(), estimate.best());
    let (mut merits, mut drawbacks) = (Vec::new(), Vec::new());
    for reason in reasons(position, best) {
        let mut explanation = explain(reason, best, position.next_mark());
        if reason.is_drawback() {
            explanation.text.insert_str(0, "A drawback: ");
            drawbacks.push(explanation);
        } else {
            merits.push(explanation);
        }
    }
    if merits.is_empty() {
        let text = format!("{} did best in the search, for no simple reason.", Move::from(best));
        merits.push(Explanation::new("no_simple_reason", text));
    }
    [merits, drawbacks]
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
    let (code, what) = match continuation.gain {
        Gain::Game(Outcome::Draw) => ("leads_to_draw", "end in a draw".to_owned()),
        Gain::Game(Outcome::Win(winner)) if winner == mover => {
            ("leads_to_win", "win the game".to_owned())
        }
        Gain::Game(Outcome::Win(_)) => ("leads_to_loss", "lose the game".to_owned()),
        Gain::Board(winner, board) if winner == mover => {
            ("leads_to_board", format!("win board {board}"))
        }
        Gain::Board(_, board) => ("loses_board", format!("lose board {board}")),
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
