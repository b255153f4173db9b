//! The one place where a [`Snapshot`] is built.

use tokio::time::Instant;

use super::{
    Seat, Table,
    after_game::AfterGame,
    strangers,
    timers::{absence_ends, claim_opens},
};
use crate::{
    game::{ByMark, Mark, Variant},
    protocol::{Notice, Peek, PeekAnswer, Phase, Presence, Snapshot},
    server::{config::Config, room::Room, store::Store},
};

pub(super) fn of_table(table: &Table) -> Snapshot {
    build(&table.room, Some(table), table.keeper.store(), &table.context.config)
}

/// The snapshot of `room`. It has no `table` if nobody is connected to it.
pub fn build(
    room: &Room,
    table: Option<&Table>,
    store: Option<&Store>,
    config: &Config,
) -> Snapshot {
    let seats = ByMark::from_fn(|mark| match table {
        _ if room.members.is_free(mark) => Presence::Free,
        Some(table) if strangers::is_away(table, mark) => Presence::Away,
        Some(table) if !table.seats[mark].is_empty() => Presence::Present,
        _ => Presence::Absent,
    });
    let is_absent = |mark| seats[mark] == Presence::Absent;
    let absent = table.zip(Mark::find(is_absent)).map(|(it, mark)| (mark, &it.seats[mark]));
    let claim = absent.and_then(|(mark, seat)| claim_opens(room, mark, seat, config));
    let held_until = absent.and_then(|(mark, seat)| absence_ends(room, mark, seat, config));
    let (game, rematch_offer) = (room.game(), room.offers.rematch());
    let is_waiting = room.phase() == Phase::Waiting;
    Snapshot {
        rules: room.rules,
        room: room.name.clone(),
        is_kept: room.is_kept(),
        kept_for: config.keep_time(room.rules),
        is_saved: room.retention.row.and(store).map(|store| !store.is_failing()),
        names: room.names.clone(),
        seats,
        open_seat: room.open_seat(is_absent),
        is_open_challenge: room.is_open_challenge(),
        held_until: held_until.map(Instant::into_std),
        score: room.score(),
        chat: room.chat.lines().clone(),
        phase: room.phase(),
        number: game.number,
        game: if is_waiting { room.opening() } else { game.position.clone() },
        given: game.given,
        undos: game.undos,
        counts: game.counts && !is_waiting,
        clock: table.map(|it| it.timers.clock()).unwrap_or_default(),
        may_claim: claim.is_some_and(|at| at <= Instant::now()),
        may_rematch: room.members.is_full()
            && table.and_then(AfterGame::at) == Some(AfterGame::Stay),
        rematch_offer,
        rematch_variant: rematch_offer.zip(table).map(|(it, at)| playable(it.variant, &at.seats)),
        variant_offer: room.offers.other_variant(),
    }
}

/// The variant of a rematch that was asked for in `wanted`, which a program may not know.
pub(super) fn playable(wanted: Variant, seats: &ByMark<Seat>) -> Variant {
    let cannot = |mark| seats[mark].profile().is_some_and(|it| !it.may_play(wanted));
    Mark::find(cannot).map_or(wanted, |_| Variant::Standard)
}

/// The answer to `peek`, which has led to the room that is `found`, if to any.
pub fn answer_peek(peek: Peek, found: Option<(&Room, Snapshot)>) -> Notice {
    let seat = match (&peek, &found) {
        (&Peek::Seat(key), Some((room, _))) => {
            room.members.seat_of(key).map(|it| room.own_seat(it))
        }
        _ => None,
    };
    // A key may have stopped working while its holder was on the way to the table.
    let found = found.filter(|_| seat.is_some() || matches!(peek, Peek::Room(_)));
    let unread = match (&found, seat) {
        (Some((room, now)), Some(it)) if !now.is_connected(it.mark) => room.chat.unseen_by(it.mark),
        _ => 0,
    };
    Notice::Peek(Box::new(PeekAnswer { peek, snapshot: found.map(|it| it.1.into()), seat, unread }))
}
