//! What a table does when no player has asked for it: on mail from the lobby, and on a timeout.

use tokio::time::Instant;

use super::{Table, arrivals, stopping, strangers, timers::Timeout};
use crate::{
    protocol::{Cause, Change, Notice},
    server::mail::TableMail,
};

pub fn read_mail(table: &mut Table, mail: Option<TableMail>) {
    match mail {
        Some(TableMail::Visit(player, route)) => arrivals::receive(table, player, route),
        Some(TableMail::CancelIfAway) => strangers::cancel_if_away(table),
        // The next snapshot shows this, so it is enough that the table has woken.
        Some(TableMail::StoreHealthChanged) => {}
        Some(TableMail::Stop { deadline }) => stopping::begin(table, deadline),
        // The lobby has ended. A closed channel is always ready, so the table has to end now.
        None => {
            stopping::begin(table, Instant::now());
            stopping::end_grace(table);
        }
    }
}

pub fn time_out(table: &mut Table, timeout: Timeout) {
    match timeout {
        Timeout::Turn => {
            let Some(mark) = table.room.turn() else { return };
            match table.timers.turn_clock().and_then(|clock| clock.take_warning()) {
                Some(left) => table.seats[mark].tell(Notice::Hurry(left)),
                None => table.drop_out(mark, Cause::Timeout),
            }
        }
        Timeout::Claim => table.announce(Change::Updated),
        Timeout::Absence(mark) => {
            table.drop_out(mark, Cause::Left);
            if table.room.rules.ends_with_a_member() {
                table.room.vacate(mark);
                table.is_unsettled = true;
            }
        }
        Timeout::Start => table.timers.start_at = None,
        Timeout::Stop => stopping::end_grace(table),
    }
}
