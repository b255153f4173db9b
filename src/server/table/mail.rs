//! What a table does on mail from the lobby.

use tokio::time::Instant;

use super::{Table, accounts, arrivals, stopping, strangers};
use crate::server::mail::TableMail;

pub fn read(table: &mut Table, mail: Option<TableMail>) {
    match mail {
        Some(TableMail::Visit(player, route)) => arrivals::receive(table, player, route),
        Some(TableMail::AccountChange(change)) => accounts::apply(table, *change),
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
