//! Hints, reviews and analyses in ultimate, which say what is an estimate and what is proved.

use super::{
    shared::{Explanation, NO_ADVICE, ROWS, board_before, outlook, result_name},
    ultimate_reasons::{main_reason, why_best, why_worse},
};
use crate::{
    game::{
        Candidate, Mark, Move, Outcome, Variant,
        ultimate::{Estimate, Game, Mistake, Review, Square},
    },
    protocol::{
        Style,
        output::{
            game_text::nine_boards,
            phrases::SquareName,
            printer::{COLUMNS, Printer, Viewer, items_with_own_row},
        },
    },
};

/// A screen has room for this many reasons beside the board. The last of those in favour give way.
const MOST_REASONS: usize = 4;
/// What a notice has left of a terminal's width.
const WIDTH: usize = COLUMNS - "* ".len();
/// A screen has room for this many rows of candidates below the board.
const CANDIDATE_ROWS: usize = 9;
const NUMBERS_PER_ROW: usize = 17;

pub fn hint(game: &Game, estimate: &Estimate, viewer: Viewer) -> String {
    let mut lines = vec![format!("The computer would play {}.", SquareName(estimate.best()))];
    let [merits, drawbacks] = why_best(game, estimate);
    lines.extend(merits.iter().take(MOST_REASONS - drawbacks.len()).chain(&drawbacks).map(row));
    lines.extend(estimate.reply().map(|it| expected(it, game.position().next_mark().other())));
    lines.push(match estimate.proved {
        Some(outcome) => format!("{} That is proved.", outlook(outcome, viewer)),
        None => format!("No result is proved. Your chances are about {}%.", estimate.chance),
    });
    lines.join("\n")
}

/// The board, and every legal move with its chance. `None` is for a player who gets no advice.
pub fn candidates(game: &Game, candidates: Option<&[Candidate]>, viewer: Viewer) -> String {
    let (board, mark) = (viewer.print(|out| nine_boards(out, game)), game.position().next_mark());
    let all = match (game.position().outcome(), candidates) {
        (Some(Outcome::Win(winner)), _) => return format!("{board}{winner} has won."),
        (Some(Outcome::Draw), _) => return format!("{board}The game is a draw."),
        (None, None) => return board + NO_ADVICE,
        (None, Some(all)) => all,
    };
    let per_row = all.len().div_ceil(CANDIDATE_ROWS).max(8);
    let entry = |it: &Candidate| {
        let worth = it.proved.map_or(format!("{}%", it.chance), |_| result_name(it.chance).into());
        format!("{:1$}", format!("{} {worth}", it.chosen), WIDTH / per_row)
    };
    let rows =
        all.chunks(per_row).map(|it| String::from_iter(it.iter().map(entry)).trim_end().to_owned());
    let title = format!(
        "{mark}'s moves, best first, with {mark}'s estimated chances or the proved result:"
    );
    format!("{board}{title}\n{}", Vec::from_iter(rows).join("\n"))
}

/// A row for each mistake. If there are more than the screen has rows, the smallest are only named.
pub fn summary(review: &Review, by_size: &[usize], viewer: Viewer) -> String {
    let least = Review::LEAST_FALL;
    let Some(&largest) = by_size.first() else {
        return format!(
            "No single turn decided the game.\n\
             None cut its player's chances by {least} points or more. That is an estimate."
        );
    };
    let is_table = viewer.style != Style::Words;
    let mut lines = vec![format!(
        "These turns cut their player's estimated chances by {least} points or more:"
    )];
    lines.extend(is_table.then(|| "Turn  Move    Chances      Better  Why".to_owned()));
    let room = ROWS - lines.len() - 1;
    let (large, small) = by_size.split_at(items_with_own_row(by_size.len(), room, NUMBERS_PER_ROW));
    let [mut large, mut small] = [large.to_vec(), small.to_vec()];
    large.sort();
    small.sort();
    let mistakes = large.into_iter().filter_map(|number| review.mistake_at(number));
    lines.extend(mistakes.map(|it| summary_row(&it, it.number() == largest, viewer)));
    for numbers in small.chunks(NUMBERS_PER_ROW) {
        lines.push(format!(
            "Smaller: {}.",
            Vec::from_iter(numbers.iter().map(usize::to_string)).join(", ")
        ));
    }
    let has_own = by_size.iter().any(|&it| viewer.you.is_none_or(|you| you == Mark::of_move(it)));
    let none_own = if has_own { "" } else { " No single turn of yours decided the game." };
    let marked = if is_table { ", marked >," } else { "" };
    lines.push(format!("The largest{marked} was turn {largest}.{none_own}"));
    lines.join("\n")
}

fn summary_row(mistake: &Mistake, is_largest: bool, viewer: Viewer) -> String {
    let (pointer, number) = (if is_largest { '>' } else { ' ' }, mistake.number());
    let [played, instead] = [mistake.played(), mistake.instead()].map(Move::from);
    let (who, why) = (viewer.calls(mistake.mark()), main_reason(mistake));
    let fall = format!("{}% to {}%", mistake.before, mistake.after);
    match viewer.style {
        Style::Words => format!(
            "Turn {number}: {who} played {played}, from {fall}. Better was {instead}. {why}"
        ),
        _ => format!("{pointer}{number:3}  {who:>3} {played}  {fall:11}  {instead:<6}  {why}"),
    }
}

pub fn one_turn(review: &Review, number: usize, viewer: Viewer) -> String {
    let (mark, [before, after]) = (Mark::of_move(number), review.chances_around(number));
    let whose = if viewer.you == Some(mark) { "your" } else { &format!("{mark}'s") };
    let played = SquareName(review.game.moves()[number - 1]);
    let mut lines = vec![format!("Turn {number}: {} played {played}.", viewer.calls(mark))];
    if let Some(mistake) = review.mistake_at(number) {
        let [against, missed] = why_worse(&mistake);
        lines.push(format!(
            "  That cut {whose} chances from {before}% to {after}%, by the computer's estimate."
        ));
        let has_line = against.iter().any(|it| !it.line.is_empty());
        let reply = mistake.reply().filter(|_| !has_line).map(|it| expected(it, mark.other()));
        let room = MOST_REASONS - against.len() - usize::from(reply.is_some());
        lines.extend(against.iter().map(row).chain(reply));
        lines.push(format!("Better was {}.", SquareName(mistake.instead())));
        lines.extend(missed.iter().take(room).map(row));
    } else {
        lines.push(format!(
            "  That was no mistake. It left {whose} chances at about {after}%, from {before}%."
        ));
    }
    let draw = |out: &mut Printer| nine_boards(out, &review.game.rewound(number - 1));
    lines.push(board_before(Variant::Ultimate, number, viewer, draw));
    lines.join("\n")
}

/// A reason takes one row if it fits.
fn row(reason: &Explanation) -> String {
    let line_break = if "  ".len() + reason.text.len() <= WIDTH { " " } else { "\n  " };
    format!("  {}", reason.text.replace('\n', line_break))
}

fn expected(reply: Square, mark: Mark) -> String {
    format!("  {mark} is expected to reply {}.", SquareName(reply))
}
