//! What a visitor gets: their own seat back, a new one, a view, or a refusal.

use std::mem;

use tokio::time::Instant;

use super::{Seat, Table};
use crate::{
    game::Mark,
    net::Player,
    protocol::{Goodbye, Notice, Phase, Refusal},
    server::{
        mail::{LobbyAction, Visit},
        room::{Member, Tenure},
        secrets::KeyTarget,
    },
    session::Update,
};

pub fn receive(table: &mut Table, mut player: Box<Player>, visit: Visit) {
    let (profile, is_absent) = (player.session.profile(), table.announce().view().is_absent);
    // A connection that has left a seat for now needs no key to get it back.
    let is_own = |mark| table.room.guests()[mark] == Some(profile.id());
    let (own, open) = match visit {
        Visit::Return(key) => (table.room.seat_of(key), None),
        Visit::Join(_) => (Mark::find(is_own), table.room.open_seat(is_absent)),
        Visit::WatchRoom(_) | Visit::WatchGame(_) => (None, None),
        Visit::Peek(peek) => {
            let mut snapshot = table.snapshot();
            snapshot.view.clock.run_until(Instant::now().into_std());
            player.session.tell(table.room.answer_peek(peek, snapshot));
            return table.link.release(player, LobbyAction::None);
        }
    };
    let refusal = match (own, open, &visit) {
        (Some(mark), ..) => return return_to_seat(table, mark, player),
        (_, Some(_), _) if !profile.may_play(table.room.offers.variant()) => Refusal::NotChosen,
        (_, Some(mark), _) => return take_seat(table, mark, player),
        (.., Visit::Return(_)) => Refusal::WrongKey,
        _ => {
            table.announce().greet_spectator(&mut player);
            if let Visit::Join(_) = visit {
                player.session.tell(Notice::SeatsTaken);
            }
            let snapshot = table.snapshot();
            return table.link.add_spectator(player, snapshot);
        }
    };
    player.session.tell(refusal);
    player.session.tell(Update::Left);
    table.link.release(player, LobbyAction::None);
}

fn take_seat(table: &mut Table, mark: Mark, player: Box<Player>) {
    let profile = player.session.profile();
    let key = table.context.keys.issue(KeyTarget::Room(table.link.room_id()));
    let member = Member { key: Some(key), guest: Some(profile.id()) };
    table.room.seat(mark, profile.name().clone(), member);
    let choice =
        if table.room.is_full() { profile.chosen_variant() } else { Some(profile.variant()) };
    if let Some(variant) = choice {
        table.room.choose(mark, variant);
    }
    table.keep_room(&player);
    table.seats[mark] = Seat::Person(player);
    let mark = wait_for_a_game(table, mark);
    table.announce().welcome(mark);
    arrived(table, mark);
}

fn return_to_seat(table: &mut Table, mut mark: Mark, mut player: Box<Player>) {
    let room = &mut table.room;
    if let Some(member) = room.member(mark) {
        member.guest = Some(player.session.profile().id());
    }
    player.session.tell(Update::Returned(room.names[mark].clone(), room.offers.variant()));
    if let Seat::Person(replaced) = mem::replace(&mut table.seats[mark], Seat::Person(player)) {
        table.context.dismiss(replaced, Goodbye::Replaced);
    }
    if table.timers.turn.is_none() {
        table.start_clock();
    }
    match table.room.phase() {
        Phase::Waiting => mark = wait_for_a_game(table, mark),
        Phase::Playing | Phase::Over(_) => table.announce().returned(mark),
    }
    arrived(table, mark);
}

/// Makes whoever has been connected longer X, and returns the newcomer's mark after that.
fn wait_for_a_game(table: &mut Table, newcomer: Mark) -> Mark {
    let mark = if table.seats[newcomer.other()].is_empty() { Mark::X } else { Mark::O };
    if mark != newcomer {
        table.swap_marks();
    }
    match table.is_ready() {
        true => table.seats[mark.other()].tell(Update::Paired(Instant::now())),
        false => table.announce().waiting(mark),
    }
    mark
}

fn arrived(table: &mut Table, mark: Mark) {
    if table.room.rules().tenure == Tenure::Permanent {
        table.seats[mark].tell(Update::ExemptFromIdleTimeout);
    }
    table.start_if_ready();
    table.announce().unseen_chat(mark);
    table.told.ask_for_snapshot(mark);
    table.is_unsettled = true;
}
