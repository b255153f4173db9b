//! Which events a player is shown, and their way through the screen into the outbox.

use super::{activity::Activity, outbox::Outbox, profile::Profile};
use crate::{
    game::Mark,
    protocol::{Event, Notice, Screen},
};

#[derive(Default)]
pub struct Display {
    screen: Screen,
    outbox: Outbox,
}

impl Display {
    /// Shows `event`, unless it is muted or the client is too far behind for it.
    pub fn show(&mut self, event: Event, profile: &Profile, activity: &Activity) {
        if matches!(&event, Event::Chat(line) if !profile.hears(line.id)) {
            return;
        } else if self.outbox.skips(&event) {
            return self.outbox.note_skipped(&event);
        }
        self.show_as(activity.side(), &event, profile, activity);
        // Chat and seat notices can scroll the board off the screen, so it is then drawn again.
        if let Event::Chat(_)
        | Event::Notice(
            Notice::SeatHeld { .. }
            | Notice::SeatLeft { .. }
            | Notice::ChatKept(_)
            | Notice::Newcomer(_)
            | Notice::SeatRetaken { .. }
            | Notice::OfferClaim,
        ) = event
            && self.screen.board_is_out_of_view(profile.style())
        {
            self.show_running_game(profile, activity);
        }
    }

    /// Shows an event about a game in which the player has `side`, whatever they are doing now.
    pub fn show_as(
        &mut self,
        side: Option<Mark>,
        event: &Event,
        profile: &Profile,
        activity: &Activity,
    ) {
        let viewer = profile.viewer(side, activity.next_move(profile));
        self.screen.show(self.outbox.buffer(), event, viewer);
    }

    pub fn show_running_game(&mut self, profile: &Profile, activity: &Activity) {
        if let Some(view) = activity.view() {
            self.show(Event::Position(view.clone()), profile, activity);
        }
    }

    pub fn prompt(&mut self, profile: &Profile, activity: &Activity) {
        let viewer = profile.viewer(None, activity.next_move(profile));
        if self.screen.needs_a_prompt(viewer.style) {
            self.screen.prompt(self.outbox.buffer(), viewer);
        }
    }

    pub fn start_line(&mut self) {
        self.screen.start_line(self.outbox.buffer());
    }

    pub fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        protocol::{ChatLine, ChatText, Name, Speaker, Style},
        session::tests::config,
    };

    #[test]
    fn a_muted_player_is_shown_only_their_own_chat() {
        let mut profile = Profile::new(1, &config(Style::Classic));
        profile.toggle_mute();
        let mut display = Display::default();
        for id in [1, 2] {
            let (from, text) =
                (Speaker::Spectator(Name::Guest(id)), ChatText::parse("hi").unwrap());
            display.show(Event::Chat(ChatLine { id, from, text }), &profile, &Activity::Idle);
        }
        assert_eq!(display.outbox().unsent(), b"* (spectator) <guest1> hi\r\n");
    }
}
