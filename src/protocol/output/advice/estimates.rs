//! Hints and reviews in ultimate, which say what is an estimate and what is proved.

use super::{board_before, offer_retry, outlook};
use crate::{
    game::ultimate::{Estimate, Review},
    protocol::output::{game_text::ultimate, page::Viewer, phrases::SquareName},
};

pub fn hint(estimate: &Estimate, viewer: Viewer) -> String {
    let verdict = match estimate.proved {
        Some(outcome) => format!("{} That is proved.", outlook(outcome, viewer)),
        None => format!("No result is proved. It puts your chances at about {}%.", estimate.chance),
    };
    format!("The computer would play {}.\n{verdict}", SquareName(estimate.best))
}

pub fn review(review: &Review, viewer: Viewer) -> String {
    let Some(setback) = review.worst_setback(viewer.you) else {
        let whose =
            if viewer.you.is_some() { "of yours lowered your" } else { "lowered its player's" };
        return format!("No move {whose} chances. That is an estimate.");
    };
    let (number, mark) = (setback.number(), setback.mark());
    let (before, after) = (setback.before, setback.after);
    let whose = if viewer.you.is_some() { "Your" } else { &format!("{mark}'s") };
    let mut lines = vec![
        format!(
            "{whose} chances fell most at move {number}, from {before}% to {after}%. That is an estimate."
        ),
        format!("  The move was {}.", SquareName(setback.played)),
        format!("  The computer would play {}.", SquareName(setback.instead)),
        board_before(number, |page| ultimate::board(page, &setback.game)),
    ];
    lines.extend(viewer.you.map(|_| offer_retry(number)));
    lines.join("\n")
}
