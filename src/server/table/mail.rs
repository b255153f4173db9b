//! What a table does on mail from the lobby.

use tokio::time::Instant;

use super::{Table, accounts, arrivals, departures, stopping, strangers};
use crate::{
    game::Mark,
    server::{
        mail::TableMail,
        sweep::{Order, Sweep},
    },
    session::Update,
};

pub fn read(table: &mut Table, mail: Option<TableMail>) {
    match mail {
        Some(TableMail::Visit(player, route)) => arrivals::receive(table, player, route),
        Some(TableMail::AccountChange(change)) => accounts::apply(table, *change),
        Some(TableMail::CancelIfAway) => strangers::cancel_if_away(table),
        Some(TableMail::Sweep(batch)) => apply(table, &batch.sweep),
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

fn apply(table: &mut Table, sweep: &Sweep) {
    for mark in Mark::BOTH {
        match table.seats[mark].player().and_then(|player| sweep.check(player)) {
            Some(Order::Tell(update)) => {
                table.seats[mark].tell(update.clone());
                if matches!(update, Update::Renamed(_)) {
                    accounts::follow_names(table);
                }
            }
            Some(&Order::Close(goodbye)) => departures::disconnect(table, mark, goodbye),
            None => {}
        }
    }
}
