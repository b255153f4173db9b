//! The task of a table: one `select!` over its timer, its two seats and its mail.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Instrument, debug_span, error};

use super::{Table, arrivals, departures, stopping};
use crate::{
    game::Mark,
    net::Timer,
    protocol::{Cause, Ending, Refusal},
    server::mail::TableMail,
    session::Request,
};

/// Runs `table` in a task of its own. If it has no player, a visitor must be on the way.
pub fn spawn(mut table: Table) {
    let (id, kind) = (table.link.room_id(), table.room.kind.name());
    let tasks = table.context.tasks.clone();
    let task = async move {
        // The table lives outside the future that may panic, so its players can still be told.
        match AssertUnwindSafe(run(&mut table)).catch_unwind().await {
            Ok(()) => table.link.close(table.room),
            Err(_) => close_after_panic(&mut table),
        }
    };
    tasks.spawn(task.instrument(debug_span!(parent: None, "match", table = id, kind)));
}

async fn run(table: &mut Table) {
    if !table.has_player() {
        let visitor = table.link.receive().await;
        read_mail(table, visitor);
    }
    let mut timer = Timer::default();
    loop {
        if table.is_unsettled {
            departures::settle(table);
        }
        table.start_if_ready();
        table.report_stall();
        table.save();
        table.send_snapshots();
        table.link.send_leavers();
        if !table.has_player() {
            return;
        }
        let next = table.timers.next(&table.room, &table.seats, &table.context.config);
        let (deadline, due) = next.unzip();
        let game = table.room.running().map(|game| &game.position);
        let turn = game.map_or(Mark::X, |it| it.next_mark());
        let (on_turn, off_turn) = table.seats.starting_with(turn);
        // The player on turn goes first, so a queued move is played before its opponent's next
        // line is read. Mail goes last, so a visitor finds the seat of a player who has hung up
        // empty. No player can starve what follows, since each has a read budget.
        tokio::select! {
            biased;
            () = timer.until(deadline) => if let Some(due) = due {
                table.time_out(due);
            },
            request = on_turn.request(game) => serve(table, turn, request),
            request = off_turn.request(None) => serve(table, turn.other(), request),
            mail = table.link.receive() => read_mail(table, mail),
        }
    }
}

fn read_mail(table: &mut Table, mail: Option<TableMail>) {
    match mail {
        Some(TableMail::Visit(player, visit)) => arrivals::receive(table, player, visit),
        Some(TableMail::CancelIfAway) => table.cancel_if_away(),
        // Every turn of the loop looks at the store.
        Some(TableMail::StoreHealthChanged) => {}
        Some(TableMail::Stop { deadline }) => stopping::begin(table, deadline),
        // The lobby is gone. Its closed channel is always ready, so the table must end before it
        // reads again: the loop would otherwise never yield.
        None => {
            stopping::begin(table, Instant::now());
            stopping::end_grace(table);
        }
    }
}

fn serve(table: &mut Table, mark: Mark, request: Request) {
    if let Err(refusal) = answer(table, mark, request) {
        table.seats[mark].refuse(refusal);
    }
}

fn answer(table: &mut Table, mark: Mark, request: Request) -> Result<(), Refusal> {
    match request {
        Request::Move(chosen) => table.play(mark, chosen)?,
        Request::Undo => table.undo(mark)?,
        Request::Resign => table.end(table.room.dropping_out(mark, Cause::Resigned)?),
        Request::Claim => table.claim(mark)?,
        Request::Rematch => table.ask_rematch(mark)?,
        Request::DeclineRematch => table.decline_rematch(mark),
        Request::Say(text) => table.say(mark, text)?,
        Request::Renamed => table.rename(mark),
        Request::ChoseVariant { .. } => table.choose_variant(mark),
        Request::StatusChanged => table.pause_for_hint(),
        Request::Snapshot => table.told.ask_for_snapshot(mark),
        Request::CaughtUp => {
            table.announce().rematch_offer(mark);
            table.told.ask_for_snapshot(mark);
        }
        Request::Games => table.seats[mark].tell(table.context.directory.newest()),
        Request::Info => {
            if let Some(player) = table.seats[mark].player_mut() {
                table.context.tell_info(player);
            }
        }
        Request::Moves(game) => {
            if let Some(player) = table.seats[mark].player_mut() {
                table.context.tell_moves(player, game);
            }
        }
        Request::Peek(_) => return Err(Refusal::NotAtMenu),
        Request::Go(destination) => departures::go(table, mark, destination)?,
        Request::Leave(goodbye) => departures::disconnect(table, mark, goodbye),
    }
    Ok(())
}

fn close_after_panic(table: &mut Table) {
    error!(game = table.room.running().map(|it| it.number), "a match ended with a panic");
    table.stop_clock();
    if let Some(saver) = &table.saver {
        saver.store().delete(&mut table.room);
    }
    let end = table.context.end_game(&mut table.room, Ending::Aborted);
    if let Some(end) = &end {
        table.link.tell_spectators(|| end.clone());
    }
    for mark in Mark::BOTH {
        if let Some(player) = table.seats[mark].take_player(Instant::now()) {
            table.context.dismiss_after_panic(player, end.clone());
        }
    }
}
