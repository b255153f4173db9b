//! How players leave a table: for somewhere else, with their connection, or as the match ends.

use std::time::Duration;

use tokio::time::Instant;

use super::{Table, after_game::AfterGame, stopping};
use crate::{
    game::Mark,
    net::Player,
    protocol::{Cause, Destination, Ending, Goodbye, Notice, Phase, Refusal, RoomKind, Seated},
    server::{mail::LobbyAction, room::Tenure},
    session::{Profile, Update},
};

/// `mark` has asked for `destination`, which may be where they are.
pub fn go(table: &mut Table, mark: Mark, destination: Destination) -> Result<(), Refusal> {
    let (room, other) = (&table.room, mark.other());
    let (is_alone, variant) =
        (table.seats[other].is_empty(), table.seats[mark].profile().map(Profile::variant));
    let is_public_game = room.kind == RoomKind::Public
        && room.running().is_some_and(|game| Some(game.position.variant()) == variant);
    match &destination {
        &Destination::Seat(key) if room.seat_of(key) == Some(mark) => return Err(Refusal::OwnSeat),
        Destination::Room(Some(name)) if room.name.as_ref() == Some(name) => {
            if room.running().is_some() || !is_alone {
                return Err(Refusal::AlreadyInRoom);
            }
            // Whoever waits for an absent opponent would like another game.
            if room.offers.rematch().is_none() {
                let _ = table.room.ask_rematch(mark);
            }
            table.announce().waiting(mark);
        }
        Destination::Queue if table.is_away(other) => table.cancel_if_away(),
        // No error: a program may have been paired while its `play` was on the way.
        Destination::Queue if is_public_game && !is_alone => {
            table.seats[mark].tell(Notice::AlreadyPlaying)
        }
        _ => move_on(table, mark, destination)?,
    }
    Ok(())
}

fn move_on(table: &mut Table, mark: Mark, destination: Destination) -> Result<(), Refusal> {
    let (room, Some(player)) = (&table.room, table.seats[mark].player()) else { return Ok(()) };
    let (is_permanent, counts) = (room.rules().tenure == Tenure::Permanent, room.game_counts());
    match destination {
        Destination::Menu => {}
        // Nobody loses a game by asking for another.
        _ if counts && !is_permanent => return Err(Refusal::GameUnderWay),
        _ if table.timers.stop_at.is_some() => return Err(Refusal::Stopping),
        _ => {}
    }
    // Whoever has the other seat's key has joined their own invitation by mistake.
    let is_mistaken = matches!(destination, Destination::Seat(key) if room.seat_of(key).is_some())
        && !room.is_opener(mark)
        && room.games_played() == 0
        && !counts;
    let action = LobbyAction::for_destination(
        destination,
        player,
        &table.context,
        Some(table.link.room_id()),
    )?;
    if let Some(mut player) = unseat(table, mark, !is_permanent || is_mistaken) {
        player.session.tell(Update::Left);
        table.link.release(player, action);
    }
    Ok(())
}

pub fn disconnect(table: &mut Table, mark: Mark, goodbye: Goodbye) {
    let keeps_seat = goodbye.is_lost_connection() || table.room.rules().tenure == Tenure::Permanent;
    if let Some(player) = unseat(table, mark, !keeps_seat) {
        table.context.dismiss(player, goodbye);
    }
}

/// Outside a game, tells the players what comes next, and lets go of those who cannot stay.
pub fn settle(table: &mut Table) {
    let after_game = table.after_game();
    if after_game.is_some_and(|it| it != AfterGame::Stay) {
        table.send_snapshots();
    }
    match after_game {
        None => {}
        Some(AfterGame::Stay) => table.announce().between_games(),
        Some(AfterGame::Disconnect(Goodbye::Stopping)) if table.room.row.is_some() => {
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
            if let Some((mut player, room)) =
                unseat(table, canceller, true).zip(table.room.name.as_ref())
            {
                player.session.tell(Update::MatchOver);
                player.session.tell(Notice::OfferRoom(room.clone()));
                table.link.release(player, LobbyAction::None);
            }
            table.room.wait_again();
            table.seats[canceller.other()].tell(Update::Requeued);
            table.announce().waiting(canceller.other());
        }
    }
    let stays = matches!(after_game, Some(AfterGame::Stay | AfterGame::WaitAgain(_)));
    if stays || table.room.running().is_some() {
        table.announce().open_seat();
    }
    // Whoever waits alone will have been connected longer, and so be X.
    if table.room.phase() == Phase::Waiting && table.seats.x.is_empty() {
        table.swap_marks();
    }
    table.is_unsettled = false;
}

/// The match of a public or a computer's game is over for `mark`.
fn send_to_lobby(table: &mut Table, mark: Mark, ending: Ending) {
    let (is_away, opponent) = (table.is_away(mark), Seated::at(mark.other(), &table.room.names));
    let key = table.seats[mark].player().and(table.room.member(mark)).and_then(|it| it.key.take());
    let Some(mut player) = unseat(table, mark, true) else { return };
    match ending {
        _ if is_away => {
            player.session.tell(Update::Left);
            player.session.tell(Notice::LeftQueue);
        }
        Ending::Cancelled(by, cause) if by != mark && table.requeues(cause) => {
            player.session.tell(Update::Requeued);
            return table
                .link
                .release(player, LobbyAction::Requeue(table.seats[by].address(), key));
        }
        Ending::Cancelled(..) | Ending::Forfeited(_, Cause::Left) => {
            player.session.tell(Update::MatchOver)
        }
        // A player whose input has ended needs no advice, and stays only for an open question.
        _ if player.check_lost() => {
            if !player.session.has_question() {
                return table.context.dismiss(player, Goodbye::HungUp);
            }
        }
        _ => {
            player.session.tell(Notice::OpponentLeft(opponent));
            player.session.tell(Update::MatchOver);
        }
    }
    table.link.release(player, LobbyAction::None);
}

/// Takes the player of `mark` from the table, after any ending that this brings about.
fn unseat(table: &mut Table, mark: Mark, gives_up_seat: bool) -> Option<Box<Player>> {
    let (now, is_web) = (Instant::now(), table.seats[mark].profile()?.is_web());
    let (rules, counts) = (table.room.rules(), table.room.game_counts());
    let key = table.room.key_of(mark).filter(|_| !gives_up_seat);
    if key.is_none() || rules.grace(&table.context.config, counts, is_web) == Some(Duration::ZERO) {
        table.drop_out(mark, Cause::Left);
    }
    let mut player = table.seats[mark].take_player(now)?;
    table.room.last_visit = now;
    if rules.tenure != Tenure::Permanent {
        table.room.offers.withdraw(mark);
    }
    if key.is_none() {
        table.room.vacate(mark);
    } else if !player.has_timed_out() {
        table.room.chat.note_seen(mark);
    }
    if table.room.running().is_some() {
        table.announce().absent(mark);
    }
    if !table.has_player() {
        table.stop_clock();
        if table.room.name.is_some() {
            table.link.tell_spectators(|| Notice::RoomEmpty.into());
        } else if table.room.has_keys() {
            table.keep_room(&player);
        }
    }
    if let Some(key) = key
        && table.room.name.is_some()
        && table.timers.stop_at.is_none()
    {
        let (keeping, is_replaceable) = (table.keeping(), table.room.is_replaceable(mark));
        player.session.tell(match table.room.is_kept() || table.has_player() {
            true => Notice::SeatKept { key, keeping, is_replaceable },
            false => Notice::RoomEnded,
        });
    }
    table.is_unsettled = true;
    Some(player)
}
