//! The coach: the answers to `hint`, `review` and `analyze`. Those for ultimate are in
//! [`estimates`].

mod estimates;
mod reasons;
#[cfg(test)]
mod tests;

pub use self::{
    estimates::{why_best, why_worse},
    reasons::{flaws, merits},
};
use super::{
    game_text::grid,
    page::{Page, Viewer},
    phrases::{CellName, choices},
};
use crate::{
    game::{
        Advice, Board, Game, Hint, Outcome, Review, Verdict,
        review::{Mistake, mistakes},
        solver,
    },
    protocol::{NextMove, Style},
};

/// One reason for or against a move: a code for programs, and a sentence.
pub struct Explanation {
    pub code: &'static str,
    pub text: String,
}

pub fn text(advice: &Advice, viewer: Viewer) -> String {
    match advice {
        Advice::Hint(Hint::Solved(game)) => hint(*game, viewer),
        Advice::Hint(Hint::Searched(game, estimate)) => estimates::hint(game, estimate, viewer),
        Advice::Review(Review::Solved(game)) => review(game, viewer),
        Advice::Review(Review::Searched(review)) => estimates::review(review, viewer),
    }
}

fn hint(game: Game, viewer: Viewer) -> String {
    let best = solver::best_moves(game);
    let mut lines = vec![match game.board().empty_cells().count() {
        1 => format!("Only {} is left.", choices(&best, viewer.style)),
        all if all == best.len() => "Every move is as good as any other.".to_owned(),
        _ => format!("Best: {}.", choices(&best, viewer.style)),
    }];
    lines.extend(merits(game, viewer).iter().map(|it| indent(&it.text)));
    lines.push(outlook(solver::forecast(game), viewer));
    lines.join("\n")
}

fn outlook(forecast: Outcome, viewer: Viewer) -> String {
    match (forecast, viewer.you) {
        (Outcome::Draw, _) => "With best play it is a draw.".to_owned(),
        (Outcome::Win(winner), None) => format!("With best play {winner} wins."),
        (Outcome::Win(winner), Some(you)) if winner == you => "With best play you win.".to_owned(),
        (Outcome::Win(_), Some(_)) => "With best play you lose.".to_owned(),
    }
}

/// What the console says of `board`, and then a hint.
pub fn analysis(board: Board, may_advise: bool, viewer: Viewer) -> String {
    let verdict = drawn(|page| grid::analysis(page, board, grid::Empty::Underscore));
    let advice = match Game::reaching(board) {
        Some(game) if may_advise => {
            let hint = hint(game, Viewer { you: None, ..viewer });
            &format!("It is {}'s turn. {hint}", game.next_mark())
        }
        Some(_) => "The best moves are not shown while you are playing a person.",
        None if board.verdict() == Verdict::Unfinished => {
            "No game comes to this board, since X moves first."
        }
        None => "",
    };
    verdict + advice
}

fn review(game: &Game, viewer: Viewer) -> String {
    let (forecast, mistakes) = (solver::forecast(*game), mistakes(game));
    let mut lines: Vec<_> = mistakes.iter().map(|it| explain(it, viewer)).collect();
    lines.push(match mistakes.last() {
        // Nothing changed the result after the last mistake, so that one decided it.
        Some(last) => board_before("move", last.number(), |page| {
            viewer.style.text().diagram(page, last.position.board())
        }),
        None => "Nobody made a mistake: every move kept the draw.".to_owned(),
    });
    if game.outcome().is_none() {
        let result = match forecast {
            Outcome::Draw => "it was a draw".to_owned(),
            Outcome::Win(mark) => format!("{} would have won", viewer.calls(mark)),
        };
        lines.push(format!("The game stopped early. With best play from there, {result}."));
    }
    let first = mistakes.iter().find(|it| viewer.you == Some(it.mark()));
    lines.extend(first.map(|it| offer_retry("move", it.number())));
    lines.join("\n")
}

/// `unit` is what the variant counts: `move` or `turn`.
fn board_before(unit: &str, number: usize, draw: impl FnOnce(&mut Page)) -> String {
    format!("The board before {unit} {number}:\n{}", indent(&drawn(draw)))
}

fn offer_retry(unit: &str, number: usize) -> String {
    format!("Type retry to try {unit} {number} again, against the computer.")
}

fn explain(mistake: &Mistake, viewer: Viewer) -> String {
    let (number, mark) = (mistake.number(), mistake.mark());
    let [before, after] = [mistake.before, mistake.after].map(|outcome| match outcome {
        Outcome::Draw => "draw",
        Outcome::Win(winner) if winner == mark => "win",
        Outcome::Win(_) => "loss",
    });
    let (who, played) = (viewer.calls(mark), CellName(mistake.played, viewer.style));
    let why: String = flaws(mistake, viewer).into_iter().map(|it| it.text + "\n").collect();
    let instead = choices(&mistake.instead, viewer.style);
    let details = indent(&format!("{why}Playing {instead} would have held the {before}."));
    format!(
        "Move {number}: {who} played {played}, which turned a {before} into a {after}.\n{details}"
    )
}

fn drawn(draw: impl FnOnce(&mut Page)) -> String {
    let mut bytes = Vec::new();
    draw(&mut Page::for_console(&mut bytes, Style::Grid, NextMove::Standard));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
