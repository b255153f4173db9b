//! What each command of a seated player does. An [`Action`] comes here as the parser made it.

use tokio::time::Instant;

use super::{Table, snapshot::playable, timers::claim_opens};
use crate::{
    game::{Mark, Variant},
    protocol::{
        Action, Cause, Change, ChatText, Ending, Keeping, Notice, Refusal, Seated, Speaker,
    },
    session::Update,
};

pub fn act(table: &mut Table, mark: Mark, action: Action) -> Result<(), Refusal> {
    match action {
        Action::Move(chosen) => table.play(mark, chosen)?,
        Action::Resign => table.end(table.room.dropping_out(mark, Cause::Resigned)?),
        Action::Undo => {
            let undone = table.room.undo(mark)?;
            table.start_turn();
            table.announce(Change::Undone(undone));
        }
        Action::Claim => claim(table, mark)?,
        Action::Rematch => ask_rematch(table, mark)?,
        Action::DeclineRematch => {
            if table.room.offers.decline_rematch(mark) {
                table.announce(Change::RematchDeclined(mark));
            }
        }
        Action::Say(text) => say(table, mark, text)?,
        Action::Choose(variant) => choose(table, mark, variant),
    }
    Ok(())
}

fn claim(table: &mut Table, mark: Mark) -> Result<(), Refusal> {
    let other = mark.other();
    let opens = claim_opens(&table.room, other, &table.seats[other], &table.context.config);
    let wait = opens.ok_or(Refusal::NothingToClaim)? - Instant::now();
    if !wait.is_zero() {
        return Err(Refusal::ClaimTooEarly(wait));
    }
    table.drop_out(other, Cause::Absent);
    Ok(())
}

fn ask_rematch(table: &mut Table, mark: Mark) -> Result<(), Refusal> {
    let is_alone = table.seats[mark.other()].is_empty() && !table.room.rules.keeps_seats();
    match table.room.ask_rematch(mark) {
        Ok(Some(variant)) => {
            table.room.offers.agree(playable(variant, &table.seats));
            table.swap_marks();
            table.start();
            return Ok(());
        }
        Ok(None) => table.announce(Change::RematchAsked(mark)),
        Err(Refusal::AlreadyOffered) if is_alone => {}
        Err(refusal) => return Err(refusal),
    }
    // The offer stands in any case. The error is for a program, which plays until it gets one.
    if is_alone { Err(Refusal::OpponentAbsent) } else { Ok(()) }
}

/// If both have now chosen another variant and nobody has moved, a game of that one starts.
pub fn choose(table: &mut Table, mark: Mark, variant: Variant) {
    table.room.choose(mark, variant);
    let unplayed =
        table.room.running().filter(|it| it.is_unplayed() && !table.timers.is_stopping());
    if unplayed.is_some_and(|it| it.position.variant() != table.room.offers.variant()) {
        table.end(Ending::VariantChanged);
        table.start();
    } else {
        table.announce(Change::VariantChosen);
    }
}

fn say(table: &mut Table, mark: Mark, text: ChatText) -> Result<(), Refusal> {
    let from = Speaker::Player(Seated::at(mark, &table.room.names));
    let player = table.seats[mark].player_mut().filter(|_| !table.room.rules.has_computer);
    let player = player.ok_or(Refusal::NobodyToHear)?;
    let line = table.chat.speak(&table.context, player, from, text.clone())?;
    table.room.chat.push(mark, text);
    Mark::BOTH.into_iter().for_each(|it| table.seats[it].tell(line.clone()));
    table.link.pass_on(|| line);
    table.announce(Change::Chatted);
    if table.seats[mark.other()].is_empty() {
        // In a room that does not keep its seats, the chat ends when either member leaves.
        let keeping = match table.room.rules.keeps_seats() {
            true => table.keeper.keeping(&table.room),
            false => Keeping::WhileConnected,
        };
        table.seats[mark].tell(Update::Say(Notice::ChatKept(keeping)));
    }
    Ok(())
}

/// Pauses the clock while the player on turn waits for a hint, and starts it again afterwards.
pub fn pause_for_hint(table: &mut Table) {
    let on_turn = table.room.turn().and_then(|mark| table.seats[mark].player());
    let is_paused = on_turn.is_some_and(|it| it.session.status().awaits_hint);
    if let Some(clock) = table.timers.turn_clock().filter(|it| it.is_paused() != is_paused) {
        clock.toggle_pause(Instant::now());
        table.announce(Change::Updated);
    }
}
