//! What a player could do just now: for `help`, and for the notice after a slip.

use super::{
    Session,
    activity::{Activity, Role},
};
use crate::protocol::{COMMANDS, Need, Notice, Refusal, Slip, Topic, Venue};

impl Session {
    pub(super) fn help(&self, topic: Topic) -> Result<Notice, Refusal> {
        let mut commands =
            COMMANDS.iter().filter(|it| self.terms.has_chat || it.need != Need::Listener);
        Ok(match topic {
            Topic::Now => Notice::Help {
                usable: commands.filter(|it| self.has(it.need)).collect(),
                expects_a_turn: self.activity.expects_a_turn(),
            },
            Topic::All => Notice::HelpOnAll(commands.collect()),
            Topic::Command(word) => {
                let command = commands.find(|it| it.words().any(|it| it == word));
                Notice::HelpOn(command.ok_or(Refusal::ChatIsOff)?)
            }
        })
    }

    pub(super) fn explain(&self, slip: Slip) -> Notice {
        let (may_chat, may_rematch) = (self.has(Need::Listener), self.has(Need::LastOpponent));
        Notice::Slip { slip, may_chat, may_rematch }
    }

    pub(super) fn has(&self, need: Need) -> bool {
        let (role, view) = (self.activity.role(), self.activity.view());
        match need {
            Need::Nothing => true,
            Need::GameToShow => {
                view.is_some() || (self.finished.is_some() && self.waiting_at().is_none())
            }
            Need::OwnGame => self.activity.side().is_some(),
            Need::ComputerGame => self.activity.is_playing(Role::AgainstComputer),
            Need::Listener => {
                self.terms.has_chat && matches!(role, Some(Role::AgainstPerson | Role::Spectator))
            }
            Need::QueuedLines => self.has_queued_lines(),
            Need::LastOpponent => match self.activity {
                Activity::BetweenGames(role) => role != Role::Spectator,
                Activity::LeftBehind(_) => self.waits_for_rematches(),
                _ => false,
            },
            Need::FinishedGame => self.last_game().is_ok(),
            Need::OwnMistake => self.has_own_mistake(),
            Need::Freedom => !self.has(Need::OwnGame) || view.is_some_and(|it| it.may_be_cancelled),
            Need::FreedomToQueue => {
                // Whoever plays in a room has a key.
                let is_public = self.waiting_at() == Some(&Venue::Public)
                    || (self.activity.is_playing(Role::AgainstPerson)
                        && self.activity.key().is_none()
                        && self.next_move().variant() == self.variant());
                self.has(Need::Freedom) && !is_public
            }
        }
    }
}
