//! Finds the room that a route leads to, and sends the player to its table.

use super::Lobby;
use crate::{
    protocol::{AccountNotice, Goodbye, Peek, PlayerId, Refusal, Route},
    server::{
        accounts::logins,
        directory::RoomId,
        mail::TableMail,
        secrets::{KeyTarget, random_room_name},
    },
};

/// The table seats the player, or hands them back.
pub fn visit(lobby: &mut Lobby, id: PlayerId, route: Route) {
    match find_room(lobby, id, &route) {
        Ok(Some(room)) => {
            if let Some((player, _)) = lobby.take(id) {
                lobby.rooms.visit(room, TableMail::Visit(player, route), |it| {
                    lobby.audiences.contains(it)
                });
            }
        }
        Ok(None) => {}
        Err(refusal) => lobby.tell(id, refusal),
    }
}

/// `None` if the player has been served with no need for a table.
fn find_room(lobby: &mut Lobby, id: PlayerId, route: &Route) -> Result<Option<RoomId>, Refusal> {
    let Lobby { players, rooms, context, .. } = lobby;
    let Some(player) = players.get_mut(id) else { return Ok(None) };
    Ok(match route {
        Route::Menu | Route::Queue | Route::Computer(_) => None,
        Route::Invite | Route::Propose(_) => Some(rooms.find_or_add(&random_room_name(), true)),
        Route::Join(name) => {
            let account = player.session.profile.account();
            let own = account.and_then(|it| context.accounts.lock().games.room_named(it, name));
            Some(own.unwrap_or_else(|| rooms.find_or_add(name, true)))
        }
        Route::Resume(which) => {
            Some(context.accounts.lock().game_to_resume(which.as_ref(), player)?.0)
        }
        Route::LogOut => {
            logins::log_out(player);
            player.tell(AccountNotice::LoggedOut);
            None
        }
        Route::WatchRoom(name) => Some(rooms.find_or_add(name, false)),
        &Route::WatchGame(number) => {
            let room = context.directory.find(number, player.session.profile.variant(), None)?;
            // After a panic, a table may have closed with its game still on the list.
            Some(rooms.contains(room).then_some(room).ok_or(Refusal::NothingToWatch)?)
        }
        &Route::Return(key) => {
            if let Some(account) = logins::account_with_key(key, player, context)? {
                logins::log_in(player, account, context);
                return Ok(None);
            }
            match context.keys.find(key)? {
                KeyTarget::Room(room) if rooms.contains(room) => Some(room),
                KeyTarget::Room(_) => return Err(Refusal::WrongKey),
                KeyTarget::Queue(waiter) => {
                    replace_in_queue(lobby, waiter, id);
                    None
                }
            }
        }
        Route::Peek(peek) => {
            let room = match *peek {
                Peek::Room(ref name) => rooms.find(name),
                Peek::Seat(key) => context.keys.find(key).ok().and_then(KeyTarget::room),
                Peek::Game(number) => {
                    let answer = context.directory.peek(number);
                    lobby.tell(id, answer);
                    return Ok(None);
                }
            };
            // An empty room gets no table for this, so a peek does not put off its expiry.
            let Some(answer) = rooms.answer_peek(room, peek) else { return Ok(room) };
            lobby.tell(id, answer);
            None
        }
    })
}

/// A browser has reconnected, and takes over from its own earlier connection.
fn replace_in_queue(lobby: &mut Lobby, earlier: PlayerId, id: PlayerId) {
    let Some((earlier, key)) = lobby.take(earlier) else { return };
    if let Some(player) = lobby.players.get_without_waking(id) {
        let profile = &earlier.session.profile;
        player.session.profile.resume_as(Some(profile.name().clone()), profile.variant());
    }
    lobby.context.tasks.dismiss(earlier, Goodbye::Replaced);
    lobby.join_queue(id, key, None);
}
