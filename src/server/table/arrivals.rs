//! What a visitor gets: their own seat back, a new one, a view, or a refusal.

use std::{mem, sync::Arc};

use super::{Seat, Table, actions, keeping, snapshot};
use crate::{
    game::Mark,
    net::Player,
    protocol::{
        Change, ChatLine, Goodbye, Keeping, Notice, Phase, Refusal, Route, Seated, Speaker,
    },
    server::{lookups, secrets::KeyTarget},
    session::{Place, Update},
};

pub fn receive(table: &mut Table, mut player: Box<Player>, route: Route) {
    let (room, now) = (&table.room, snapshot::of_table(table));
    // A connection that has left a seat for now needs no key to get it back.
    let is_own = |mark| room.members.connection(mark) == Some(player.id());
    let (own, open) = match route {
        Route::Return(key) => (room.members.seat_of(key), None),
        Route::Invite | Route::Join(_) => (Mark::find(is_own), now.open_seat),
        Route::Peek(peek) => {
            player.tell(snapshot::answer_peek(peek, Some((room, now))));
            return table.link.release(player, None);
        }
        _ => (None, None),
    };
    // Only the server makes up an invitation's name. If a player asks for one whose room has no
    // members, the invitation has expired or the name is mistyped.
    let has_expired =
        room.rules.keeps_seats() && !room.members.have_keys() && route != Route::Invite;
    if has_expired {
        player.tell(Notice::InvitationExpired);
    }
    let refusal = match (own, open, &route) {
        (Some(mark), ..) => return return_to_seat(table, mark, player),
        (_, Some(_), _) if !player.session.profile.may_play(room.variant()) => Refusal::NotChosen,
        (_, Some(mark), _) => return take_seat(table, mark, player, has_expired),
        (.., Route::Return(_)) => Refusal::WrongKey,
        _ => {
            let now = Arc::new(now);
            player.tell(Place::Room { now: now.clone(), seat: None });
            if let Route::Join(_) = route {
                player.tell(Notice::SeatsTaken);
            }
            return table.link.add_spectator(player, now);
        }
    };
    player.tell(refusal);
    table.link.release(player, None);
}

/// Whether a game is awaited, and its players are there.
pub fn are_ready(Table { room, seats, timers, .. }: &mut Table) -> bool {
    let is_due = room.phase() == Phase::Waiting && room.members.is_full() && !timers.is_stopping();
    if !is_due || !room.rules.waits_for_both {
        return is_due;
    }
    // Others can cancel game after game, so a player who is behind gets no next one yet.
    let can_play = |player: &mut Player| {
        let is_behind = timers.last_game_was_cancelled() && player.session.status().is_behind;
        !is_behind && !player.has_hung_up()
    };
    let are_there = Mark::BOTH.map(|mark| seats[mark].player_mut().is_some_and(can_play));
    are_there == [true; 2] && timers.start_at.is_none()
}

fn take_seat(table: &mut Table, mut mark: Mark, player: Box<Player>, has_expired: bool) {
    let (room, profile) = (&mut table.room, &player.session.profile);
    let replaces = !room.members.is_free(mark);
    let key = table.context.keys.issue(KeyTarget::Room(table.link.room_id()));
    room.seat(mark, profile.name().clone(), Some(key), Some(profile.id()));
    // The first member's variant is the room's. The second makes an offer only by choosing one.
    let choice =
        if room.members.is_full() { profile.chosen_variant() } else { Some(profile.variant()) };
    keeping::keep(room, &player, &table.context.addresses);
    table.seats[mark] = Seat::Person(player);
    let is_mid_game = room.running().is_some();
    if !is_mid_game {
        if let Some(variant) = choice {
            room.choose(mark, variant);
        }
        mark = wait_for_a_game(table, mark);
    }
    welcome(table, mark, has_expired);
    resume_clock(table);
    table.announce(Change::Joined { mark, replaces });
    if let Some(variant) = choice.filter(|_| is_mid_game) {
        actions::choose(table, mark, variant);
    }
    arrived(table, mark);
}

fn return_to_seat(table: &mut Table, mut mark: Mark, mut player: Box<Player>) {
    let room = &mut table.room;
    if let Some(member) = room.members.get_mut(mark) {
        member.connection = Some(player.id());
    }
    player.session.profile.resume_as(room.names[mark].clone(), room.offers.variant());
    if let Seat::Person(replaced) = mem::replace(&mut table.seats[mark], Seat::Person(player)) {
        table.context.tasks.dismiss(replaced, Goodbye::Replaced);
    }
    if room.phase() == Phase::Waiting {
        mark = wait_for_a_game(table, mark);
    }
    resume_clock(table);
    table.announce(Change::Returned(mark));
    arrived(table, mark);
}

/// Makes whoever has been connected longer X, and returns the newcomer's mark after that.
fn wait_for_a_game(table: &mut Table, newcomer: Mark) -> Mark {
    let mark = if table.seats[newcomer.other()].is_empty() { Mark::X } else { Mark::O };
    if mark != newcomer {
        table.swap_marks();
    }
    if !are_ready(table) {
        table.announce(Change::Waiting(mark));
    }
    mark
}

/// The clock of a game stops while nobody is connected, and the turn then starts afresh.
fn resume_clock(table: &mut Table) {
    if table.timers.turn_clock().is_none() {
        table.start_turn();
    }
}

/// Tells a new member how to come back. The first member is also told how to invite a friend. In an
/// invitation, the second is told who sent it.
fn welcome(table: &mut Table, mark: Mark, has_expired: bool) {
    let Table { room, seats, keeper, context, .. } = table;
    let (Some(name), Some(key), Some(player)) =
        (&room.name, room.members.key_of(mark), seats[mark].player_mut())
    else {
        return;
    };
    let keeping = keeper.keeping(room);
    if keeping == Keeping::WhileConnected {
        player.tell(Notice::RoomNotKept);
    } else if room.rules.keeps_seats() {
        player.tell(Notice::RoomKept(context.config.keep_time(room.rules), keeping));
    }
    // The key comes late, since a board of ultimate pushes the first lines off the screen.
    player.tell(Notice::Key(key));
    if !room.members.is_full() {
        let endpoints = Box::new(lookups::endpoints(player, &context.config));
        player.tell(Notice::NewRoom { room: name.clone(), endpoints, has_expired });
    } else if room.rules.keeps_seats() {
        player.tell(Notice::InvitedBy(Seated::at(mark.other(), &room.names)));
    }
}

/// Starts the game if it was waiting for `mark`, and shows them the chat that they have missed.
fn arrived(table: &mut Table, mark: Mark) {
    table.start_if_ready();
    let room = &table.room;
    for (speaker, text) in room.chat.lines().iter().skip(room.chat.seen_by(mark)) {
        let id = room.members.connection(*speaker).unwrap_or_default();
        let from = Speaker::Player(Seated::at(*speaker, &room.names));
        table.seats[mark].tell(Update::Chat(ChatLine { id, from, text: text.clone() }));
    }
    table.is_unsettled = true;
}
