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
        room::Tenure,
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
        Visit::Invite | Visit::Join(_) => (Mark::find(is_own), table.room.open_seat(is_absent)),
        Visit::WatchRoom(_) | Visit::WatchGame(_) => (None, None),
        Visit::Peek(peek) => {
            let mut snapshot = table.snapshot();
            snapshot.view.clock.run_until(Instant::now().into_std());
            player.session.tell(table.room.answer_peek(peek, snapshot));
            return table.link.release(player, LobbyAction::None);
        }
    };
    // Only the server makes up an invitation's name. If a player asks for one whose room has no
    // members, the invitation has expired or the name is mistyped.
    let has_expired = table.room.rules().tenure == Tenure::Permanent
        && !table.room.has_keys()
        && !matches!(visit, Visit::Invite);
    if has_expired {
        player.session.tell(Notice::InvitationExpired);
    }
    let (profile, variant) = (player.session.profile(), table.room.variant());
    let refusal = match (own, open, &visit) {
        (Some(mark), ..) => return return_to_seat(table, mark, player),
        (_, Some(_), _) if !profile.may_play(variant) => Refusal::NotChosen,
        (_, Some(mark), _) => return take_seat(table, mark, player, has_expired),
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

fn take_seat(table: &mut Table, mut mark: Mark, player: Box<Player>, has_expired: bool) {
    let (profile, replaces) = (player.session.profile(), !table.room.is_free(mark));
    let key = table.context.keys.issue(KeyTarget::Room(table.link.room_id()));
    table.room.seat(mark, profile.name().clone(), Some(key), Some(profile.id()));
    let choice =
        if table.room.is_full() { profile.chosen_variant() } else { Some(profile.variant()) };
    table.keep_room(&player);
    table.seats[mark] = Seat::Person(player);
    let is_mid_game = table.room.running().is_some();
    if !is_mid_game {
        if let Some(variant) = choice {
            table.room.choose(mark, variant);
        }
        mark = wait_for_a_game(table, mark);
    }
    if replaces {
        table.announce().newcomer(mark);
    }
    let keeping = table.keeping();
    table.announce().welcome(mark, keeping, has_expired);
    if is_mid_game {
        table.resume_clock();
        table.announce().resumed(mark);
        if choice.is_some() {
            table.choose_variant(mark);
        }
    }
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
    table.resume_clock();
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
