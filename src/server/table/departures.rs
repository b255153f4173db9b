//! How players leave a table: for somewhere else, with their connection, or as the match ends.

use std::time::Duration;

use tokio::time::Instant;

use super::{Table, accounts, after_game::AfterGame, keeping, stopping, strangers};
use crate::{
    game::Mark,
    net::Player,
    protocol::{
        AccountId, Cause, Change, Ending, Goodbye, Notice, Phase, Refusal, Route, Seated, WhichGame,
    },
    server::{accounts::logins::account_with_key, lookups},
    session::{Place, Profile},
};

/// `mark` has asked for `route`, which may lead to where they are.
pub fn go(table: &mut Table, mark: Mark, route: Route) -> Result<(), Refusal> {
    let account = account_of(table, mark, &route)?;
    if account.is_some_and(|it| accounts::log_in(table, mark, it)) {
        return Ok(());
    }
    let (room, other) = (&table.room, mark.other());
    let (is_alone, variant) =
        (table.seats[other].is_empty(), table.seats[mark].profile().map(Profile::variant));
    let is_public_game = room.rules.is_public
        && room.running().is_some_and(|game| Some(game.position.variant()) == variant);
    match &route {
        &Route::Return(key) if room.members.seat_of(key) == Some(mark) => {
            return Err(Refusal::OwnSeat);
        }
        Route::Join(name) if room.name.as_ref() == Some(name) => {
            if room.running().is_some() || !is_alone {
                return Err(Refusal::AlreadyInRoom);
            }
            // Asking for this room again, with the opponent absent, is asking for another game.
            if room.offers.rematch().is_none() {
                let _ = table.room.ask_rematch(mark);
            }
            table.announce(Change::Waiting(mark));
        }
        Route::Queue if strangers::is_away(table, other) => strangers::cancel_if_away(table),
        // This is no error, since a program may have been paired while its `play` was on the way.
        Route::Queue if is_public_game && !is_alone => {
            table.seats[mark].tell(Notice::AlreadyPlaying);
        }
        _ => move_on(table, mark, route)?,
    }
    Ok(())
}

/// The account that `route` logs the player of `mark` in to.
fn account_of(table: &Table, mark: Mark, route: &Route) -> Result<Option<AccountId>, Refusal> {
    let (&Route::Return(key), Some(player)) = (route, table.seats[mark].player()) else {
        return Ok(None);
    };
    account_with_key(key, player, &table.context)
}

fn move_on(table: &mut Table, mark: Mark, mut route: Route) -> Result<(), Refusal> {
    let (room, Some(player)) = (&table.room, table.seats[mark].player()) else { return Ok(()) };
    let (keeps_seats, counts) = (room.rules.keeps_seats(), room.game_counts());
    match route {
        Route::Menu => {}
        // Nobody should lose a game by asking for another.
        _ if counts && !keeps_seats => return Err(Refusal::GameUnderWay),
        _ if table.timers.is_stopping() => return Err(Refusal::Stopping),
        _ => lookups::check(&route, player, Some(table.link.room_id()), &table.context)?,
    }
    // Once the player has left, this room could be the one that has waited longest.
    if let Route::Resume(which) = &mut route {
        let (_, name) = table.context.accounts.lock().game_to_resume(which.as_ref(), player)?;
        *which = Some(WhichGame::In(name));
    }
    // A player who has a key to the other seat has joined their own invitation by mistake.
    let has_other_seat = matches!(route, Route::Return(key) if room.members.seat_of(key).is_some())
        || account_of(table, mark, &route)?
            .is_some_and(|it| room.account_at(mark.other()) == Some(it));
    let is_mistaken = has_other_seat
        && room.challenge().is_none()
        && !room.members.is_opener(mark)
        && room.score().games() == 0
        && !counts;
    if let Some(mut player) = unseat(table, mark, !keeps_seats || is_mistaken) {
        player.tell(Place::Menu);
        table.link.release(player, Some(route));
    }
    Ok(())
}

pub fn disconnect(table: &mut Table, mark: Mark, goodbye: Goodbye) {
    let keeps_seat = goodbye.is_lost_connection() || table.room.rules.keeps_seats();
    if let Some(player) = unseat(table, mark, !keeps_seat) {
        table.context.tasks.dismiss(player, goodbye);
    }
}

/// Outside a game, tells the players what comes next, and lets go of those who cannot stay.
pub fn settle(table: &mut Table) {
    let after_game = AfterGame::at(table);
    if after_game.is_some_and(|it| it != AfterGame::Stay) {
        // Those who are about to go get the last snapshot first.
        table.publish();
    }
    match after_game {
        None => {}
        Some(AfterGame::Stay) => table.announce(Change::BetweenGames),
        Some(AfterGame::Disconnect(Goodbye::Stopping)) if table.room.retention.row.is_some() => {
            stopping::suspend(table);
        }
        Some(AfterGame::Disconnect(goodbye)) => {
            for mark in Mark::BOTH {
                if goodbye == Goodbye::Stopping && table.room.name.is_some() {
                    table.seats[mark].tell(Notice::RoomNotStored);
                }
                disconnect(table, mark, goodbye);
            }
        }
        Some(AfterGame::BreakUp(ending)) => {
            Mark::BOTH.into_iter().for_each(|mark| send_to_lobby(table, mark, ending));
        }
        Some(AfterGame::WaitAgain(canceller)) => {
            let leaver = unseat(table, canceller, true);
            if let Some((mut player, name)) = leaver.zip(table.room.name.clone()) {
                end_match(&mut player);
                player.tell(Notice::OfferRoom(name));
                table.link.release(player, None);
            }
            table.room.wait_again();
            table.announce(Change::Waiting(canceller.other()));
        }
    }
    // A player who waits alone will have been connected longer than the next, and so be X.
    if table.room.phase() == Phase::Waiting && table.seats.x.is_empty() && !table.room.has_terms() {
        table.swap_marks();
    }
    table.is_unsettled = false;
}

/// Sends `mark` on, from a room that has ended with its match.
fn send_to_lobby(table: &mut Table, mark: Mark, ending: Ending) {
    let is_away = strangers::is_away(table, mark);
    let opponent = Seated::at(mark.other(), &table.room.names);
    let member = table.seats[mark].player().and(table.room.members.get_mut(mark));
    let key = member.and_then(|it| it.key.take());
    let Some(mut player) = unseat(table, mark, true) else { return };
    match ending {
        _ if is_away => {
            player.tell(Place::Menu);
            player.tell(Notice::LeftQueue);
        }
        Ending::Cancelled(by, cause) if by != mark && strangers::requeues(table, cause) => {
            return table.link.requeue(player, key, table.seats[by].address());
        }
        Ending::Cancelled(..) => end_match(&mut player),
        _ if ending.is_departure() => end_match(&mut player),
        // A player whose input has ended cannot use advice on what to type next.
        _ if player.has_hung_up() => {
            if !player.session.has_question() {
                return table.context.tasks.dismiss(player, Goodbye::HungUp);
            }
            player.tell(Place::Menu);
        }
        _ => {
            player.tell(Notice::OpponentLeft(opponent));
            end_match(&mut player);
        }
    }
    table.link.release(player, None);
}

fn end_match(player: &mut Player) {
    player.tell(Place::Menu);
    player.tell(Notice::OfferNewGame);
}

/// Takes the player of `mark` from the table, after any ending that this brings about.
pub fn unseat(table: &mut Table, mark: Mark, gives_up_seat: bool) -> Option<Box<Player>> {
    let (rules, is_web) = (table.room.rules, table.seats[mark].profile()?.is_web());
    let key = table.room.members.key_of(mark).filter(|_| !gives_up_seat);
    let grace = table.context.config.grace(rules, table.room.game_counts(), is_web);
    if key.is_none() || grace == Some(Duration::ZERO) {
        table.drop_out(mark, Cause::Left);
        table.room.offers.withdraw(mark);
    }
    let now = Instant::now();
    let mut player = table.seats[mark].take_player(now)?;
    table.room.retention.last_visit = now;
    if key.is_none() {
        table.room.vacate(mark);
    } else if !player.has_timed_out() {
        table.room.chat.note_seen(mark);
    }
    if !table.has_player() {
        table.timers.stop_clock();
        // A room with a name was counted when its first member came.
        if table.room.name.is_none() && table.room.members.have_keys() {
            keeping::keep(&mut table.room, &player, &table.context.addresses);
        }
    }
    table.announce(Change::Left(mark));
    if let Some(key) = key.filter(|_| table.room.name.is_some() && !table.timers.is_stopping()) {
        let keeping = table.keeper.keeping(&table.room);
        let is_replaceable = table.room.is_replaceable(mark);
        let key = keeping::key_to_show(&player, &table.room, mark, key);
        player.tell(match table.room.is_kept() || table.has_player() {
            true => Notice::SeatKept { key, keeping, is_replaceable },
            false => Notice::RoomEnded,
        });
    }
    table.is_unsettled = true;
    Some(player)
}
