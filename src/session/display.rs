//! Prints events into the player's outbox, in their style.

use tokio::time::Instant;

use super::{outbox::Outbox, place::Place, profile::Profile, screen::Screen, situation::Situation};
use crate::{
    game::{Level, Mark},
    protocol::{Event, LineView, Notice, Style, WholeRoom, WindowSize},
};

pub struct Display {
    pub lines: LineView,
    /// Takes the place of `lines` in the `screen` style.
    pub screen: Option<Box<Screen>>,
    pub outbox: Outbox,
    /// The moment for which clocks are shown.
    pub time: Instant,
    snapshot: Due,
}

/// Whether a `json` client has yet to be sent the latest snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Nothing,
    Snapshot,
    SnapshotWithChat,
}

impl Display {
    pub fn new(time: Instant) -> Display {
        let (lines, outbox) = Default::default();
        Display { lines, screen: None, outbox, time, snapshot: Due::Nothing }
    }

    pub fn show<'e>(&mut self, event: impl Into<Event<'e>>, profile: &Profile, place: &Place) {
        self.show_as(place.side(), &event.into(), profile, place);
    }

    /// Shows an event about a game in which the player has `side`, whatever they are doing now.
    pub fn show_as(&mut self, side: Option<Mark>, event: &Event, profile: &Profile, place: &Place) {
        let viewer = profile.viewer(side, place.next_move(profile));
        if let Some(screen) = &mut self.screen {
            return screen.show(event, viewer, place, self.time);
        }
        self.lines.show(self.outbox.buffer(), event, viewer, self.time.into_std());
        // Chat and seat notices can scroll the board off the screen, so it is then drawn again.
        if let Event::Chat(_)
        | Event::Notice(
            Notice::AbsentWithGrace { .. }
            | Notice::AbsentForNow { .. }
            | Notice::Announcement(_)
            | Notice::ChatKept(_)
            | Notice::Newcomer(_)
            | Notice::SeatRetaken { .. }
            | Notice::OfferClaim,
        ) = event
            && self.lines.board_is_out_of_view(profile.style())
        {
            self.show_running_game(profile, place);
        }
    }

    pub fn show_running_game(&mut self, profile: &Profile, place: &Place) {
        if let Some(now) = place.running() {
            self.show(Event::Position(now), profile, place);
        }
    }

    /// Notes that a snapshot is due. It is sent after the other output, so one covers many changes.
    pub fn owe(&mut self, due: Due) {
        self.snapshot = self.snapshot.max(due);
    }

    /// Shows the snapshot that is due, unless the client is behind. It then gets a later one.
    pub fn show_snapshot(&mut self, profile: &Profile, place: &Place, next_level: Option<Level>) {
        if self.snapshot == Due::Nothing || self.outbox.is_behind() {
            return;
        }
        if let (Place::Room { now, seat }, Style::Json) = (place, profile.style()) {
            let with_chat = self.snapshot == Due::SnapshotWithChat;
            let hears_opponent = seat.is_some_and(|it| profile.hears(&now.names[it.mark.other()]));
            let whole =
                WholeRoom { snapshot: now, seat: *seat, next_level, with_chat, hears_opponent };
            self.show(Event::Snapshot(whole), profile, place);
        }
        self.snapshot = Due::Nothing;
    }

    pub fn prompt(&mut self, profile: &Profile, place: &Place) {
        let viewer = profile.viewer(None, place.next_move(profile));
        if self.lines.needs_a_prompt(viewer.style) {
            self.lines.prompt(self.outbox.buffer(), viewer);
        }
    }

    /// Opens a screen, or gives the one that is open a new size.
    pub fn open_screen(&mut self, size: Option<WindowSize>, situation: &Situation) {
        match &mut self.screen {
            Some(screen) => screen.redraw(size, self.time),
            None => {
                let size = size.unwrap_or(WindowSize::DEFAULT);
                self.screen = Some(Screen::open(size, situation, &mut self.outbox, self.time));
            }
        }
    }

    pub fn close_screen(&mut self, situation: &Situation) {
        if let Some(screen) = self.screen.take() {
            screen.close(situation, &mut self.outbox, self.time);
            self.lines.line_typed();
        }
    }

    /// Sends a screen's frame if one is due, and returns when the next may be.
    pub fn draw(&mut self, situation: &Situation) -> Option<Instant> {
        self.screen.as_mut()?.draw(situation, &mut self.outbox, self.time)
    }

    /// Notes that output has gone to the client, and that no input was waiting then.
    pub fn input_paused(&mut self) {
        self.lines.sent();
        if let Some(screen) = &mut self.screen {
            screen.input_paused();
        }
    }

    pub fn start_line(&mut self) {
        self.lines.start_line(self.outbox.buffer());
    }
}
