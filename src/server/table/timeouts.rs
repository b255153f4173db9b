//! What a table does when one of its deadlines has come.

use super::{Table, stopping, timers::Timeout};
use crate::protocol::{Cause, Change, Notice};

pub fn handle(table: &mut Table, timeout: Timeout) {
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
            table.drop_out(mark, Cause::Absent);
            table.room.offers.withdraw(mark);
            if table.room.rules.ends_with_a_member() {
                table.room.vacate(mark);
                table.is_unsettled = true;
            }
        }
        Timeout::Start => table.timers.start_at = None,
        Timeout::Stop => stopping::end_grace(table),
    }
}
