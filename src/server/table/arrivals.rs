//! What a visitor gets: their own seat back, a new one, a view, or a refusal.

use std::{mem, sync::Arc};

use super::{Seat, Table, actions, keeping, snapshot};
use crate::{
    game::Mark,
    net::Player,
    protocol::{
        AccountNotice, AccountRefusal, Change, ChatLine, Goodbye, Keeping, Name, Notice, Phase,
        Proposal, Refusal, Route, Seated, Speaker,
    },
    server::{lookups, secrets::KeyTarget},
    session::{Place, Update},
};

pub fn receive(table: &mut Table, mut player: Box<Player>, route: Route) {
    let (room, now) = (&table.room, snapshot::of_table(table));
    // An account needs no key to its seat, and neither does a guest's connection that has left one.
    let account = player.session.profile.account();
    let accounts_seat = Mark::find(|mark| account.is_some() && room.account_at(mark) == account);
    let has_left = |mark| {
        room.members.connection(mark) == Some(player.id()) && room.account_at(mark).is_none()
    };
    let (own, open) = match route {
        Route::Return(key) => (room.members.seat_of(key), None),
        Route::Invite | Route::Join(_) => (accounts_seat.or(Mark::find(has_left)), now.open_seat),
        Route::Resume(_) => (accounts_seat, None),
        Route::Propose(proposal) => return propose(table, player, &proposal),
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
    if has_expired && !matches!(route, Route::Resume(_)) {
        player.tell(Notice::InvitationExpired);
    }
    let is_banned =
        |mark| room.account_at(mark).is_some_and(|it| table.context.policy.bans_account(it));
    let refusal = match (own, open, &route) {
        // The key of its seat would let a banned account play on under its name.
        (Some(mark), ..) if is_banned(mark) => AccountRefusal::Banned.into(),
        (Some(mark), ..) if room.members.is_free(mark) => {
            return take_seat(table, mark, player, false);
        }
        (Some(mark), ..) => return return_to_seat(table, mark, player),
        (_, Some(_), _) if !player.session.profile.may_play(room.variant()) => Refusal::NotChosen,
        (_, Some(mark), _) => return take_seat(table, mark, player, has_expired),
        (.., Route::Return(_)) => Refusal::WrongKey,
        (.., Route::Resume(_)) => AccountRefusal::NothingToResume.into(),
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
    if !is_due || !room.waits_for_both() {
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

/// Sets up this new room as `proposal` asks. The limits on challenges are checked again here, in the
/// step that makes this one count, since the account may have other connections.
fn propose(table: &mut Table, mut player: Box<Player>, proposal: &Proposal) {
    let checked = table.context.accounts.lock().check_proposal(proposal, &player);
    match checked {
        Ok((options, opponent)) => {
            let side = options.side;
            table.timers.set_time_per_move(options.clock);
            table.room.set_terms(options, opponent);
            take_seat(table, side, player, false);
        }
        Err(refusal) => {
            player.tell(refusal);
            table.link.release(player, None);
        }
    }
}

fn take_seat(table: &mut Table, mut mark: Mark, mut player: Box<Player>, has_expired: bool) {
    let (room, profile) = (&mut table.room, &mut player.session.profile);
    let replaces = !room.members.is_free(mark);
    let key = table.context.keys.issue(KeyTarget::Room(table.link.room_id()));
    room.seat(mark, profile.name().clone(), Some(key), Some(profile.id()));
    // The first member's variant is the room's. The second makes an offer only by choosing one.
    let choice = match room.members.is_full() {
        _ if room.has_terms() => {
            profile.resume_as(None, room.variant());
            None
        }
        true => profile.chosen_variant(),
        false => Some(profile.variant()),
    };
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
    let profile = &mut player.session.profile;
    if profile.account().is_some_and(|it| room.may_adopt(mark, it)) {
        room.names[mark] = profile.name().clone();
    }
    // A guest's seat keeps a name that has been registered since, but the player does not get it.
    let is_free = |name: &Name| table.context.accounts.lock().registry.named(name).is_none();
    profile.resume_as(Some(room.names[mark].clone()).filter(is_free), room.offers.variant());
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

/// Makes whoever has been connected longer X, unless the sides are fixed. Returns the newcomer's mark.
fn wait_for_a_game(table: &mut Table, newcomer: Mark) -> Mark {
    let mark = match table.seats[newcomer.other()].is_empty() {
        _ if table.room.has_terms() => newcomer,
        true => Mark::X,
        false => Mark::O,
    };
    if mark != newcomer {
        table.swap_marks();
    }
    if !are_ready(table) {
        table.announce(Change::Waiting(mark));
    }
    mark
}

/// The clock of a game stops while nobody is connected, and the turn then starts afresh. So does a
/// turn that has had no limit.
fn resume_clock(table: &mut Table) {
    if table.timers.clock().left.is_none() {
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
    } else if room.clock().is_some() {
        player.tell(AccountNotice::StartsWithBoth);
    } else if room.rules.keeps_seats() && room.challenge().is_none() {
        player.tell(Notice::RoomKept(context.config.keep_time(room.rules), keeping));
    }
    // The key comes late, since a board of ultimate pushes the first lines off the screen.
    if let Some(key) = keeping::key_to_show(player, room, mark, key) {
        player.tell(Notice::Key(key));
    }
    if room.challenge().is_some() {
        // Its seats are for two accounts, which need no link.
    } else if !room.members.is_full() {
        let endpoints = Box::new(lookups::endpoints(player, &context.config));
        player.tell(Notice::NewRoom { room: name.clone(), endpoints, has_expired });
    } else if room.rules.keeps_seats() && room.account_at(mark).is_none() {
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
