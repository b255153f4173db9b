//! What follows from each [`Update`]: the player's new place, what they are shown, and what becomes
//! of their queued lines and open questions.

use std::{mem, sync::Arc};

use super::{Session, display::Due, place::Place, thinking::ThinkingTimer, update::Update};
use crate::{
    game::Mark,
    protocol::{
        Change, Ending, Event, News, Notice, OwnSeat, Phase, Refusal, Snapshot, max_queued,
    },
};

pub fn follow(session: &mut Session, update: Update) {
    match update {
        Update::Went(place) => go(session, place),
        Update::Changed(now, seat, change) => follow_change(session, now, seat, change),
        Update::Chat(line) if line.id == session.profile.id() => session.show(Event::Chat(&line)),
        Update::Chat(line) if !session.profile.hears(line.from.name()) => {}
        Update::Chat(_) if session.display.outbox.is_behind() => session.has_skipped = true,
        Update::Chat(line) => session.show(Event::Chat(&line)),
        Update::Say(notice @ Notice::Hurry(_)) => {
            session.show(notice);
            explain_missing_line_end(session);
        }
        Update::Say(notice) => session.show(notice),
        Update::Refused(refusal) => session.interpreter().refuse(refusal),
        Update::Restored(settings) => session.interpreter().restore(settings),
        // A guest may have the account's seat, by that seat's key.
        Update::Renamed(name) if name.account() != session.profile.account() => {}
        Update::Renamed(name) => {
            session.profile.set_name(name.clone());
            session.show(Notice::Named(name));
        }
    }
}

/// Tells a player who is no longer behind that news was skipped, and what of it still matters.
pub fn catch_up(session: &mut Session) {
    match session.place.clone() {
        Place::Room { now, seat } => follow_change(session, now, seat, Change::Skipped),
        Place::Menu | Place::Queue { .. } => session.show(Notice::Skipped),
    }
}

fn go(session: &mut Session, place: Place) {
    enter(session, place);
    match session.place.clone() {
        Place::Menu => stop_waiting(session),
        Place::Queue { key } => session.show(Event::Waiting(None, key)),
        Place::Room { now, .. } => {
            tell_news(session, None, &now, |news| news.greet_spectator());
            session.display.owe(Due::Snapshot);
            note_running_game(session, &now);
        }
    }
}

/// Sets the player's place, and returns the one before.
fn enter(session: &mut Session, place: Place) -> Place {
    // If another game takes the place of a cancelled one, a script starts it from the top.
    if place.expects_a_turn() && !session.place.expects_a_turn() {
        session.queue.replay(max_queued(session.profile.variant()));
    }
    if let Some(screen) = &mut session.display.screen {
        screen.place_changed(&session.place, &place);
    }
    mem::replace(&mut session.place, place)
}

fn follow_change(session: &mut Session, now: Arc<Snapshot>, seat: Option<OwnSeat>, change: Change) {
    let before = enter(session, Place::Room { now: now.clone(), seat });
    let (before, you) = (before.snapshot().map(Arc::as_ref), seat.map(|it| it.mark));
    let has_arrived =
        matches!(change, Change::Joined { mark, .. } | Change::Returned(mark) if you == Some(mark));
    if has_arrived || change == Change::Skipped {
        session.display.owe(Due::SnapshotWithChat);
    } else if change != Change::Chatted && before != Some(&now) {
        session.display.owe(Due::Snapshot);
    }
    if session.display.outbox.is_behind() && !has_arrived && may_be_skipped(change, you) {
        session.has_skipped |= !matches!(change, Change::Other | Change::Chatted);
        return;
    }

    match change {
        Change::Started => ring_after_a_long_wait(session, before),
        Change::Moved | Change::Ended(Ending::Played(_))
            if you == Some(now.game.next_mark().other()) =>
        {
            session.guard.reward_move();
            if session.coach.questions.drop_hint() {
                session.show(Refusal::MovedMeanwhile);
            }
        }
        Change::Undone(_) => {
            session.coach.questions.drop_hint();
            session.drop_queued_lines();
        }
        _ => {}
    }
    tell_news(session, before, &now, |news| news.tell(change));
    match (change, now.phase) {
        (Change::Ended(ending), _) => game_ended(session, &now, you, ending),
        (_, Phase::Over(ending)) if has_arrived && !ending.is_cancellation() => {
            remember(session, &now, you, ending);
        }
        (Change::Started | Change::Moved | Change::Undone(_), _) => {
            // A new turn has a wait of its own, and a clock that is not paused.
            (session.thinking, session.reported.awaits_hint) = (ThinkingTimer::Stopped, false);
            note_running_game(session, &now);
        }
        _ if has_arrived || change == Change::Skipped => note_running_game(session, &now),
        _ => {}
    }
}

/// Whether a player who is behind may be left untold of this change. That is so for all that others
/// can repeat without end. The remaining changes cannot pile up: each needs a move or a command
/// from this player, or is held back until they have caught up.
fn may_be_skipped(change: Change, you: Option<Mark>) -> bool {
    match change {
        Change::Started | Change::Moved | Change::Undone(_) | Change::Ended(_) => false,
        Change::RematchDeclined(_) | Change::Skipped => false,
        Change::Waiting(mark) | Change::RematchAsked(mark) => you != Some(mark),
        _ => true,
    }
}

fn tell_news(
    Session { profile, place, coach, display, told, .. }: &mut Session,
    before: Option<&Snapshot>,
    now: &Snapshot,
    tell: impl FnOnce(News),
) {
    let (seat, time) = (place.seat(), display.time.into_std());
    let you = seat.map(|it| it.mark);
    let show = &mut |event: Event<'_>| match event {
        Event::Notice(Notice::OfferRematch) => {
            display.show(coach.ladder.closing_notice(), profile, place);
        }
        event => display.show_as(you, &event, profile, place),
    };
    tell(News { before, now, seat, time, told, show });
}

/// Someone who has waited long for an opponent is probably looking at another window.
fn ring_after_a_long_wait(session: &mut Session, before: Option<&Snapshot>) {
    let is_same_opponent = before.is_some_and(|it| it.phase == Phase::Over(Ending::VariantChanged));
    if !is_same_opponent && session.idle.has_waited_long(session.display.time) {
        session.show(Notice::OpponentArrived);
    }
}

/// The player has been shown a new position, if a game is running.
fn note_running_game(session: &mut Session, now: &Snapshot) {
    if now.phase != Phase::Playing {
        return;
    }
    let rules = session.profile.preference().game_started(now.game.variant());
    session.show_any(rules);
    session.idle.reset_idle_timer();
    if now.counts {
        session.queue.forget_used();
    }
}

fn game_ended(session: &mut Session, now: &Arc<Snapshot>, you: Option<Mark>, ending: Ending) {
    let has_dropped_out = you.is_some() && ending.dropout() == you;
    if !has_dropped_out && !now.rules.has_computer {
        session.guard.allow_answers_to_an_ending();
    }
    if ending.is_cancellation() {
        // The queued lines stay until it is known whether another game follows.
        drop_questions(session);
    } else {
        if let Some(you) = you {
            session.coach.ladder.record(now, you, ending.winner());
            let offer = session.profile.preference().game_ended(now.game.variant(), ending);
            session.show_any(offer);
        }
        remember(session, now, you, ending);
    }
    let Some(you) = you else { return };
    if ending.is_timeout_of(you) {
        explain_missing_line_end(session);
    }
    let has_lost = ending.winner() == Some(you.other());
    if has_lost && now.may_rematch && !ending.is_departure() && session.profile.config.has_coach {
        session.show_any(session.coach.offer_review());
    }
}

/// Makes a finished game the one that `board` and `review` are about.
fn remember(session: &mut Session, now: &Arc<Snapshot>, you: Option<Mark>, ending: Ending) {
    drop_questions(session);
    if !session.place.expects_a_turn() {
        stop_waiting(session);
    }
    session.coach.remember(now.clone(), you, ending);
}

/// After a game ends, an open question would be about another game than the player meant.
fn drop_questions(session: &mut Session) {
    if !session.coach.questions.close().is_empty() {
        session.show(Refusal::EndedMeanwhile);
    }
}

/// The player awaits no game any more, so nothing that was typed for one may be played in another.
fn stop_waiting(session: &mut Session) {
    session.idle.stop_waiting();
    session.drop_queued_lines();
}

/// A player who runs out of time in mid-line may think that they have moved.
fn explain_missing_line_end(session: &mut Session) {
    if session.is_mid_line {
        session.show(Notice::NeedsLineEnd);
    }
}
