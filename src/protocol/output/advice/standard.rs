//! Hints, reviews and analyses in the standard game, where every result is exact.

use super::{
    shared::{NO_ADVICE, ROWS, board_before, indent, outlook, result_name},
    standard_reasons::{flaws, merits},
};
use crate::{
    game::{
        Board, Game, Outcome, Variant, Verdict,
        review::{Mistake, mistakes},
        solver,
    },
    protocol::{
        Style,
        output::{
            game_text::grid,
            phrases::{CellName, choices, one_of},
            printer::Viewer,
        },
    },
};

pub fn hint(game: Game, viewer: Viewer) -> String {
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

/// What the console says of `board`, then a hint, and the result of every move.
pub fn analysis(board: Board, may_advise: bool, viewer: Viewer) -> String {
    let verdict = viewer.print(|out| {
        let style = if viewer.style == Style::Words { Style::Words } else { Style::Grid };
        style.text().diagram(out, board);
        out.line(grid::verdict(board.verdict()));
    });
    let advice = match Game::reaching(board) {
        Some(game) if may_advise => {
            let hint = hint(game, Viewer { you: None, ..viewer });
            &format!("It is {}'s turn. {hint}\n{}", game.next_mark(), results(game, viewer))
        }
        Some(_) => NO_ADVICE,
        None if board.verdict() == Verdict::Unfinished => {
            "No game comes to this board, since X moves first."
        }
        None => "",
    };
    verdict + advice
}

fn results(game: Game, viewer: Viewer) -> String {
    let (candidates, mark) = (solver::candidates(game), game.next_mark());
    let rows = candidates.chunk_by(|one, other| one.chance == other.chance).map(|alike| {
        let cells = Vec::from_iter(alike.iter().map(|it| it.chosen.cell));
        format!(
            "  A {} for {mark}: {}.",
            result_name(alike[0].chance),
            one_of(&cells, viewer.style)
        )
    });
    Vec::from_iter(rows).join("\n")
}

/// Every mistake with its reasons, or without them if that would not fit the screen.
pub fn summary(game: &Game, by_size: &[usize], viewer: Viewer) -> String {
    let mistakes = mistakes(game);
    let mut closing = Vec::new();
    if let [largest, _, ..] = by_size {
        closing.push(format!("The largest mistake was move {largest}."));
    }
    if game.outcome().is_none() {
        let result = match solver::forecast(*game) {
            Outcome::Draw => "it was a draw".to_owned(),
            Outcome::Win(mark) => format!("{} would have won", viewer.calls(mark)),
        };
        closing.push(format!("The game stopped early. With best play from there, {result}."));
    }
    let mut lines = Vec::from_iter(mistakes.iter().map(|it| explain(it, viewer)));
    lines.push(match mistakes.last() {
        // Nothing changed the result after the last mistake, so that one decided it.
        Some(last) => diagram(last.position, viewer),
        None => "Nobody made a mistake: every move kept the draw.".to_owned(),
    });
    if lines.iter().map(|it| it.lines().count()).sum::<usize>() + closing.len() > ROWS {
        let brief = |it| format!("{}\n  {}", headline(it, viewer), better(it, viewer));
        lines = mistakes.iter().map(brief).collect();
    }
    [lines, closing].concat().join("\n")
}

pub fn one_move(game: &Game, number: usize, viewer: Viewer) -> String {
    let (position, played) = (game.rewound(number - 1), game.moves()[number - 1]);
    let text = match mistakes(game).iter().find(|it| it.number() == number) {
        Some(mistake) => explain(mistake, viewer),
        None => {
            let (who, played) =
                (viewer.calls(position.next_mark()), CellName(played, viewer.style));
            let outlook = outlook(solver::forecast(position), Viewer { you: None, ..viewer });
            format!("Move {number}: {who} played {played}, which was no mistake.\n  {outlook}")
        }
    };
    format!("{text}\n{}", diagram(position, viewer))
}

pub(super) fn explain(mistake: &Mistake, viewer: Viewer) -> String {
    let why: String = flaws(mistake, viewer).into_iter().map(|it| it.text + "\n").collect();
    format!("{}\n{}", headline(mistake, viewer), indent(&(why + &better(mistake, viewer))))
}

fn headline(mistake: &Mistake, viewer: Viewer) -> String {
    let (number, mark) = (mistake.number(), mistake.mark());
    let [before, after] = [mistake.before, mistake.after].map(|it| result_name(it.chance_of(mark)));
    let (who, played) = (viewer.calls(mark), CellName(mistake.played, viewer.style));
    format!("Move {number}: {who} played {played}, which turned a {before} into a {after}.")
}

fn better(mistake: &Mistake, viewer: Viewer) -> String {
    let before = result_name(mistake.before.chance_of(mistake.mark()));
    format!("Playing {} would have held the {before}.", choices(&mistake.instead, viewer.style))
}

fn diagram(position: Game, viewer: Viewer) -> String {
    board_before(Variant::Standard, position.moves().len() + 1, viewer, |out| {
        viewer.style.text().diagram(out, position.board())
    })
}
