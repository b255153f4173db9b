//! What the lobby and the tables tell a session.

use tokio::time::Instant;

use super::{
    Session,
    activity::{Activity, Role},
    coaching::Finished,
};
use crate::{
    game::Mark,
    protocol::{
        ChatText, Ending, Event, Goodbye, Limit, Name, Notice, Passphrase, Refusal, Speaker, Venue,
        View, max_queued,
    },
};

impl Session {
    /// Shows `event`, and follows the game that it is about. Notices change nothing.
    pub fn tell(&mut self, event: impl Into<Event>) {
        let event = event.into();
        let (side, key) = match event {
            Event::Chat { id, .. } if self.screen.is_muted() && id != self.id => return,
            Event::Start { you, key, .. } => (you, key),
            _ => (self.activity.side(), self.activity.key()),
        };
        if self.backlog.skips(&event) {
            return;
        }
        self.show(&event, side);
        match event {
            Event::Waiting(venue) => self.activity = Activity::Waiting(venue),
            Event::Start { view, .. } => {
                self.explain_rules(view.game.variant());
                self.follow(view, side, key);
            }
            Event::Moved(view) | Event::Renamed(view) => self.follow(view, side, key),
            // The queued lines wait for the table's word: `rejoin` or `rest`.
            Event::End(_, ending) if ending.is_cancellation() => {
                self.drop_question();
                self.activity = Activity::Resting;
            }
            Event::End(view, ending) => {
                if side.is_some() {
                    self.count_draws(view.game.variant(), ending);
                }
                self.finish(view, side, ending);
            }
            // The line is far up the screen by now, and the error would seem to come from nowhere.
            Event::Refused(Refusal::Move(_)) if self.ahead.latest_was_queued() => {
                self.tell(Notice::WasQueued)
            }
            // Only what others can repeat does this: a game of moves alone shows each board once.
            Event::Chat { .. }
            | Event::Notice(Notice::SeatHeld { .. } | Notice::SeatRetaken { .. })
                if self.screen.board_is_out_of_view() =>
            {
                self.show_running_game()
            }
            _ => {}
        }
    }

    /// Only shows `event`, in which the player has `side`.
    pub(super) fn show(&mut self, event: &Event, side: Option<Mark>) {
        self.screen.show(event, side, self.next_move());
    }

    fn follow(&mut self, view: View, side: Option<Mark>, key: Option<Passphrase>) {
        if !view.may_be_cancelled {
            self.ahead.forget_used();
        }
        self.activity = Activity::InGame { view, side, key };
        self.idle_deadline = None;
    }

    /// Tells an event from a feed that may have skipped some. Each one carries the whole game, so
    /// only a missed start has to be made up for.
    pub fn tell_from_feed(&mut self, event: Event) {
        let is_new = |view: &View| self.activity.view().is_none_or(|it| it.number != view.number);
        match event {
            Event::Start { view, .. } => self.start_watching(view),
            Event::Moved(view) | Event::Renamed(view) | Event::End(view, _)
                if is_new(&view) && !self.may_watch(view.game.variant()) => {}
            Event::Moved(view) | Event::Renamed(view) if is_new(&view) => {
                self.tell(Event::start_watching(view))
            }
            Event::End(ref view, _) if is_new(view) => {
                self.tell(Event::start_watching(view.clone()));
                self.tell(event);
            }
            _ => self.tell(event),
        }
    }

    pub fn move_accepted(&mut self) {
        self.lines.reward();
    }

    /// Returns whether that is news to the player.
    pub fn wait_at(&mut self, venue: &Venue) -> bool {
        let is_news = self.waiting_at() != Some(venue);
        if is_news {
            self.tell(Event::Waiting(venue.clone()));
        }
        is_news
    }

    pub fn opponent_arrived(&mut self, now: Instant) {
        if self.attendance.has_waited_long(now) {
            self.tell(Notice::OpponentArrived);
        }
    }

    /// Returns how many computer opponents the player has had before this one.
    pub fn meet_computer(&mut self) -> u32 {
        let earlier = self.computers_met;
        self.computers_met = earlier.wrapping_add(1);
        earlier
    }

    pub fn await_rematch(&mut self) {
        self.activity = Activity::AwaitingRematch;
        self.tell(Notice::RematchAsked);
    }

    /// The game was cancelled under this player, who is going to wait for another.
    pub fn rejoin(&mut self) {
        self.ahead.replay(max_queued(self.variant()));
    }

    /// The player awaits no game any more, so nothing that was typed for one may fire in another.
    pub fn rest(&mut self) {
        self.activity = Activity::Resting;
        self.attendance.stop_waiting();
        self.ahead.forget_used();
        let dropped = self.ahead.drop_queued();
        if dropped > 0 {
            self.tell(Notice::Dropped(dropped));
        }
    }

    /// The same, at a table that may have another game.
    pub fn rest_at_table(&mut self, role: Role) {
        self.rest();
        self.activity = Activity::BetweenGames(role);
    }

    /// The player takes a seat, and the name that goes with it.
    pub fn take_name(&mut self, name: Name) {
        self.name = name;
    }

    /// The player has come back to `side` after its game ended, and may ask about that game.
    pub fn recap(&mut self, view: View, side: Mark, ending: Ending) {
        self.show(&Event::Recap(view.clone(), ending), Some(side));
        self.finish(view, Some(side), ending);
    }

    fn finish(&mut self, view: View, side: Option<Mark>, ending: Ending) {
        self.drop_question();
        self.rest_at_table(Role::of(&view, side));
        self.finished = Some(Box::new(Finished { view, side, ending, review: None }));
    }

    /// Turns `text` into an event, unless the player is chatting too fast or their table is.
    pub fn speak(
        &mut self,
        from: Speaker,
        text: ChatText,
        has_the_floor: bool,
        now: Instant,
    ) -> Result<Event, Refusal> {
        let refusal = match (self.chat.has_room(now), has_the_floor) {
            (false, _) => Refusal::ChatTooFast,
            (true, false) => Refusal::ChatTooBusy,
            (true, true) => {
                self.chat.count(now);
                return Ok(Event::Chat { id: self.id, from, text });
            }
        };
        self.exceeded = Some(Limit::Chat);
        Err(refusal)
    }

    pub fn say_goodbye(&mut self, goodbye: Goodbye) {
        if let Goodbye::Limit(limit) = goodbye {
            self.exceeded = Some(limit);
        }
        if goodbye != Goodbye::HungUp {
            self.tell(Event::Bye(goodbye));
        }
    }
}
