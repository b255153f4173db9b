//! The task of a table: a loop that waits for its two seats, its mail and one timer.

use std::{
    future::poll_fn,
    panic::AssertUnwindSafe,
    task::{Context, Poll, ready},
};

use futures::FutureExt;
use tokio::time::Instant;
use tracing::{Instrument, debug_span};

use super::{Seat, Table, arrivals, departures, fault, stopping, timers::Timeout};
use crate::{
    deadline::earliest,
    game::Mark,
    net::Timer,
    protocol::{Cause, Notice, Refusal},
    server::{mail::TableMail, room::Tenure},
    session::Request,
};

/// What a table wakes up for.
enum Wakeup {
    Request(Mark, Request),
    Mail(Option<TableMail>),
    Timeout(Timeout),
}

/// Runs `table` in a task of its own. If it has no player, a visitor must be on the way.
pub fn spawn(mut table: Table) {
    let (id, kind) = (table.link.room_id(), table.room.kind.name());
    let tasks = table.context.tasks.clone();
    let task = async move {
        // The table lives outside the future that may panic, so its players can still be told.
        match AssertUnwindSafe(run(&mut table)).catch_unwind().await {
            Ok(()) => table.link.close(table.room),
            Err(_) => fault::close(table),
        }
    };
    tasks.spawn(task.instrument(debug_span!(parent: None, "match", table = id, kind)));
}

async fn run(table: &mut Table) {
    if !table.has_player() {
        let visitor = poll_fn(|cx| table.link.poll_mail(cx)).await;
        read_mail(table, visitor);
    }
    let mut timer = Timer::default();
    loop {
        if table.is_unsettled {
            departures::settle(table);
        }
        table.start_if_ready();
        table.report_kept_waiting();
        table.save();
        table.send_snapshots();
        table.link.send_leavers();
        if !table.has_player() {
            return;
        }
        match poll_fn(|cx| poll_wakeup(table, &mut timer, cx)).await {
            Wakeup::Request(mark, request) => serve(table, mark, request),
            Wakeup::Mail(mail) => read_mail(table, mail),
            Wakeup::Timeout(due) => time_out(table, due),
        }
    }
}

/// A `select!` by hand, since the timer's deadline is known only once the players have been polled.
///
/// The player on turn goes first, so a queued move is played before the opponent's next line. Mail
/// follows the seats, so a visitor finds the seat of a player who has hung up empty. No player can
/// starve what follows, since each has a read budget.
fn poll_wakeup(table: &mut Table, timer: &mut Timer, cx: &mut Context<'_>) -> Poll<Wakeup> {
    let Table { room, seats, link, timers, context, .. } = table;
    let game = room.running().map(|game| &game.position);
    let turn = game.map_or(Mark::X, |it| it.next_mark());
    loop {
        for (mark, to_move) in [(turn, game), (turn.other(), None)] {
            if let Poll::Ready(request) = seats[mark].poll_request(cx, to_move) {
                return Poll::Ready(Wakeup::Request(mark, request));
            }
        }
        if let Poll::Ready(mail) = link.poll_mail(cx) {
            return Poll::Ready(Wakeup::Mail(mail));
        }
        let (own, timeout) = timers.next(room, seats, &context.config).unzip();
        let deadline = earliest(own, earliest(seats.x.deadline(), seats.o.deadline()));
        ready!(timer.poll_until(cx, deadline));
        if let Some(timeout) = timeout.filter(|_| own == deadline) {
            return Poll::Ready(Wakeup::Timeout(timeout));
        }
    }
}

fn time_out(table: &mut Table, due: Timeout) {
    match due {
        Timeout::Turn => {
            let Some(mark) = table.room.turn() else { return };
            match table.timers.turn.as_mut().and_then(|turn| turn.take_warning()) {
                Some(left) => table.seats[mark].tell(Notice::Hurry(left)),
                None => table.drop_out(mark, Cause::Timeout),
            }
        }
        Timeout::Claim(mark) => {
            if let Seat::Empty(absence) = &mut table.seats[mark] {
                absence.may_be_claimed = true;
            }
            table.announce().updated();
            table.seats[mark.other()].tell(Notice::OfferClaim);
        }
        Timeout::Absence(mark) => {
            table.drop_out(mark, Cause::Left);
            if table.room.rules().tenure == Tenure::OneMatch {
                table.room.vacate(mark);
                table.is_unsettled = true;
            }
        }
        Timeout::Start => table.timers.start_at = None,
        Timeout::Stop => stopping::end_grace(table),
    }
}

fn read_mail(table: &mut Table, mail: Option<TableMail>) {
    match mail {
        Some(TableMail::Visit(player, visit)) => arrivals::receive(table, player, visit),
        Some(TableMail::CancelIfAway) => table.cancel_if_away(),
        // The loop calls `save` next, which tells the players.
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
        Request::Lookup(lookup) => {
            if let Some(player) = table.seats[mark].player_mut() {
                table.context.answer(player, lookup);
            }
        }
        Request::Peek(_) => return Err(Refusal::NotAtMenu),
        Request::Go(destination) => departures::go(table, mark, destination)?,
        Request::Leave(goodbye) => departures::disconnect(table, mark, goodbye),
    }
    Ok(())
}
