//! The solver's findings in plain words: `hint` and `review`.

use super::{
    page::Viewer,
    phrases::{Spot, coordinates},
};
use crate::game::{
    Cell, Game, Outcome,
    review::{Mistake, mistakes},
    solver,
};

pub fn hint(game: Game, viewer: Viewer) -> String {
    let prospect = match solver::forecast(game) {
        Outcome::Draw => "it is a draw",
        Outcome::Win(mark) if mark == game.next_mark() => "you win",
        Outcome::Win(_) => "you lose",
    };
    format!("Best: {}.\nWith best play {prospect}.", choices(&solver::best_moves(game), viewer))
}

pub fn review(game: &Game, given: u8, viewer: Viewer) -> String {
    let forecast = solver::forecast(*game);
    let mut lines: Vec<_> = mistakes(game, given).iter().map(|it| explain(it, viewer)).collect();
    if lines.is_empty() {
        lines.push(match forecast {
            Outcome::Draw => "Nobody made a mistake: every move kept the draw.".to_owned(),
            Outcome::Win(mark) => {
                format!("Nobody made a mistake: {mark} had a win from the start.")
            }
        });
    }
    if game.outcome().is_none() {
        let result = match forecast {
            Outcome::Draw => "it was a draw".to_owned(),
            Outcome::Win(mark) if viewer.you == Some(mark) => "you would have won".to_owned(),
            Outcome::Win(mark) => format!("{mark} would have won"),
        };
        lines.push(format!("The game stopped early. With best play from there, {result}."));
    }
    lines.join("\n")
}

fn explain(mistake: &Mistake, viewer: Viewer) -> String {
    let Mistake { number, mark, played, before, after, ref instead } = *mistake;
    let who = if viewer.you == Some(mark) { "you" } else { mark.letter() };
    let result = |outcome| match outcome {
        Outcome::Draw => "draw",
        Outcome::Win(winner) if winner == mark => "win",
        Outcome::Win(_) => "loss",
    };
    let (before, after) = (result(before), result(after));
    let (played, instead) = (Spot(played, viewer.style), choices(instead, viewer));
    format!(
        "Move {number}: {who} played {played}, which turned a {before} into a {after}.\n  \
         Playing {instead} would have held the {before}."
    )
}

/// `5 (centre)`, or `1, 3 or 7`.
fn choices(cells: &[Cell], viewer: Viewer) -> String {
    let name = |&cell: &Cell| coordinates(cell, viewer.style);
    match cells {
        [] => String::new(),
        [only] => Spot(*only, viewer.style).to_string(),
        [most @ .., last] => {
            format!("{} or {}", most.iter().map(name).collect::<Vec<_>>().join(", "), name(last))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Mark, protocol::Style};

    fn viewer(style: Style, you: Mark) -> Viewer {
        Viewer { style, you: Some(you), ..Viewer::default() }
    }

    #[test]
    fn review_names_the_losing_move_in_the_players_own_coordinates() {
        let game = Game::after("12539");
        assert_eq!(
            review(&game, 0, viewer(Style::Classic, Mark::O)).lines().take(2).collect::<Vec<_>>(),
            [
                "Move 2: you played 2 (top middle), which turned a draw into a loss.",
                "  Playing 5 (centre) would have held the draw."
            ]
        );
        assert_eq!(
            review(&Game::after("52139"), 0, viewer(Style::Grid, Mark::X)),
            "Move 2: O played 1 2 (top middle), which turned a draw into a loss.\n  \
             Playing 1 1, 1 3, 3 1 or 3 3 would have held the draw."
        );
    }

    #[test]
    fn review_says_so_when_nobody_slipped_or_the_game_stopped_early() {
        let viewer = viewer(Style::Classic, Mark::X);
        assert_eq!(
            review(&Game::after("571982643"), 0, viewer),
            "Nobody made a mistake: every move kept the draw."
        );
        assert!(review(&Game::after("12"), 0, viewer).ends_with("from there, you would have won."));
    }

    #[test]
    fn a_hint_gives_the_moves_and_the_result() {
        let viewer = viewer(Style::Classic, Mark::X);
        assert_eq!(
            hint(Game::after("1425"), viewer),
            "Best: 3 (top right).\nWith best play you win."
        );
        assert_eq!(
            hint(Game::after("5"), viewer),
            "Best: 1, 3, 7 or 9.\nWith best play it is a draw."
        );
    }
}
