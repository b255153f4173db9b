//! What a public game tells the queue: who is kept waiting for a first move, and who has cancelled.

use super::Table;
use crate::{
    game::{Mark, Variant},
    protocol::{Cause, Ending},
    server::mail::Report,
};

/// Being away matters only between strangers. Their game keeps its whole clock all the same, unless
/// the opponent asks for someone else, or someone else is waiting in the queue.
pub fn is_away(table: &Table, mark: Mark) -> bool {
    table.room.rules.is_public
        && table.seats[mark].player().is_some_and(|it| it.session.status().is_away)
}

/// If the player on turn is away, the variant that their opponent would like to play.
fn kept_waiting(table: &Table) -> Option<Variant> {
    let away = table.room.turn().filter(|&it| !table.room.game_counts() && is_away(table, it))?;
    Some(table.seats[away.other()].profile()?.variant())
}

pub fn report_waiting(table: &mut Table) {
    table.link.report_kept_waiting(kept_waiting(table));
}

pub fn cancel_if_away(table: &mut Table) {
    if let Some(away) = kept_waiting(table).and(table.room.turn()) {
        table.drop_out(away, Cause::Away);
    }
}

/// Whether a game that is cancelled for `cause` sends the other player back to the queue.
pub fn requeues(table: &Table, cause: Cause) -> bool {
    table.room.rules.is_public && (table.room.score().games() == 0 || cause == Cause::Away)
}

/// Tells the queue whose fault it was, if a public game has been cancelled.
pub fn report_ending(table: &Table, ending: Ending) {
    let Ending::Cancelled(mark, cause) = ending else { return };
    // A player who gives up on an opponent who is away or absent is not at fault.
    let other = mark.other();
    let at_fault =
        if is_away(table, other) || table.seats[other].is_empty() { other } else { mark };
    let [by, victim] = [at_fault, at_fault.other()].map(|it| table.seats[it].address());
    if let Some((by, victim)) = by.zip(victim).filter(|_| requeues(table, cause)) {
        table.link.report(Report::Cancelled { by, victim });
    }
}
