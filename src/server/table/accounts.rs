//! What accounts have to do with a table: their seats, their lists of games, and their results.

use std::{mem, time::SystemTime};

use tokio::time::Instant;

use super::{Table, departures};
use crate::{
    game::{ByMark, Mark},
    net::Player,
    protocol::{
        AccountCommand, AccountId, AccountNotice, AccountRefusal, Cause, Change, Ending, Name,
        PlayedGame, Refusal, Route,
    },
    server::{
        accounts::{commands, logins},
        mail::AccountChange,
    },
    session::Place,
};

/// Answers a seated player's command, and carries a new name or a deletion over to their seat.
pub fn answer(table: &mut Table, mark: Mark, command: AccountCommand) -> Result<(), Refusal> {
    let Some(player) = table.seats[mark].player_mut() else { return Ok(()) };
    let owner = table.room.account_at(mark);
    let is_owner = owner.is_some() && owner == player.session.profile.account();
    let is_deletion = command == AccountCommand::Unregister;
    let is_naming = match command {
        AccountCommand::Rename(_) if owner.is_some() && !is_owner => {
            return Err(AccountRefusal::SeatIsRegistered.into());
        }
        AccountCommand::Rename(_) | AccountCommand::Register(_) => true,
        _ => false,
    };
    commands::answer(command, player, &table.context, table.link.lobby())?;
    if is_naming {
        let name = player.session.profile.name().clone();
        rename(table, mark, name);
    } else if is_deletion && is_owner {
        withdraw(table, mark, true);
    }
    Ok(())
}

/// Logs a seated guest in, and gives their seat to the account. Returns false if the player has to
/// leave the room to log in, as in a public game that does not count yet.
pub fn log_in(table: &mut Table, mark: Mark, account: AccountId) -> bool {
    let room = &table.room;
    let stays = room.may_adopt(mark, account) && (!room.rules.is_public || room.game_counts());
    let guest = table.seats[mark].player_mut().filter(|it| it.session.profile.account().is_none());
    let Some(player) = guest.filter(|_| stays) else { return false };
    logins::log_in(player, account, &table.context);
    let name = player.session.profile.name().clone();
    rename(table, mark, name);
    true
}

pub fn apply(table: &mut Table, change: AccountChange) {
    match change {
        // Every step of the table ends with `follow`.
        AccountChange::Left => {}
        AccountChange::Renamed => follow_names(table),
        AccountChange::Adopt(key, name) => {
            if let Some(mark) = table.room.members.seat_of(key) {
                rename(table, mark, name);
            }
        }
    }
}

/// Gives each account's seat the name that the account has now.
pub fn follow_names(table: &mut Table) {
    let names = table.context.accounts.lock().registry.current_names(&table.room.names);
    if mem::replace(&mut table.room.names, names) != table.room.names {
        table.announce(Change::Updated);
    }
}

/// Brings the accounts' lists of games up to date, and lets go of an account that has to leave.
pub fn follow(table: &mut Table) {
    loop {
        let (room, mut accounts) = (&table.room, table.context.accounts.lock());
        let seated = ByMark::from_fn(|mark| table.seats[mark].player().map(Player::id));
        let Some(mark) = accounts.follow_room(table.link.room_id(), room, seated, Instant::now())
        else {
            return;
        };
        let is_deleted = room.account_at(mark).is_none_or(|it| accounts.registry.get(it).is_none());
        drop(accounts);
        withdraw(table, mark, is_deleted);
        departures::settle(table);
    }
}

/// Counts a game that has just ended for the accounts that have played it.
pub fn record(table: &mut Table, ending: Ending) {
    let Table { room, seats, keeper, context, .. } = table;
    let account = room.names.x.account().or(room.names.o.account());
    let Some(account) = account.filter(|_| ending.outcome().is_some()) else { return };
    let registry = &mut context.accounts.lock().registry;
    if room.rules.has_computer {
        return registry.note_finished_game(account);
    }
    let (names, game, given) =
        (room.names.clone(), room.game().position.clone(), room.game().given);
    let played = PlayedGame { ended: SystemTime::now(), names, game, given, ending };
    registry.record(played, || keeper.save(room, seats));
}

/// Gives the seat of `mark` this name, unless the seat or the other one is an account's already.
fn rename(table: &mut Table, mark: Mark, name: Name) {
    if name.account().is_none_or(|it| table.room.may_adopt(mark, it)) {
        table.room.names[mark] = name;
        table.announce(Change::Updated);
    }
}

/// Takes the seat of `mark` from an account that is deleted or has declined. A challenge was for
/// those two alone, so its room ends.
fn withdraw(table: &mut Table, mark: Mark, is_deleted: bool) {
    let (by, is_challenge) = (table.room.names[mark].clone(), table.room.challenge().is_some());
    table.room.names[mark] = by.owned_by(by.account().filter(|_| !is_deleted));
    table.drop_out(mark, Cause::Left);
    for leaver in [mark, mark.other()].into_iter().filter(|&it| it == mark || is_challenge) {
        if let Some(mut player) = departures::unseat(table, leaver, true) {
            player.tell(Place::Menu);
            if leaver != mark {
                player.tell(AccountNotice::ChallengeEnded { by: by.clone(), is_deleted });
            }
            table.link.release(player, (leaver == mark).then_some(Route::Menu));
        }
        table.room.vacate(leaver);
    }
    if is_challenge {
        table.room.drop_terms();
    }
    (table.is_unsettled, table.is_current) = (true, false);
}
