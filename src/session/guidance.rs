//! What a player could do just now: for `help`, and for the notice after a typo.

use super::{
    Session,
    activity::{Activity, Role},
};
use crate::protocol::{COMMANDS, Notice, Refusal, Requirement, Topic, Typo, Venue};

impl Session {
    pub(super) fn help(&self, topic: Topic) -> Result<Notice, Refusal> {
        let mut commands = COMMANDS
            .iter()
            .filter(|it| self.terms.has_chat || it.requirement != Requirement::ChatPartner);
        Ok(match topic {
            Topic::Now => Notice::Help {
                usable: commands.filter(|it| self.has(it.requirement)).collect(),
                expects_a_turn: self.activity.expects_a_turn(),
            },
            Topic::All => Notice::HelpOnAll(commands.collect()),
            Topic::Command(word) => {
                let command = commands.find(|it| it.words().any(|it| it == word));
                Notice::HelpOn(command.ok_or(Refusal::ChatIsOff)?)
            }
        })
    }

    pub(super) fn explain(&self, typo: Typo) -> Notice {
        let (may_chat, may_rematch) =
            (self.has(Requirement::ChatPartner), self.has(Requirement::LastOpponent));
        Notice::Typo { typo, may_chat, may_rematch }
    }

    pub(super) fn has(&self, need: Requirement) -> bool {
        let (role, view) = (self.activity.role(), self.activity.view());
        match need {
            Requirement::Nothing => true,
            Requirement::GameToShow => {
                view.is_some() || (self.finished.is_some() && self.waiting_at().is_none())
            }
            Requirement::OwnGame => self.activity.side().is_some(),
            Requirement::ComputerGame => self.activity.is_playing(Role::AgainstComputer),
            Requirement::ChatPartner => {
                self.terms.has_chat && matches!(role, Some(Role::AgainstPerson | Role::Spectator))
            }
            Requirement::QueuedLines => self.has_queued_lines(),
            Requirement::LastOpponent => match self.activity {
                Activity::BetweenGames(role) => role != Role::Spectator,
                Activity::LeftBehind(_) => self.waits_for_rematches(),
                _ => false,
            },
            Requirement::FinishedGame => self.last_game().is_ok(),
            Requirement::OwnMistake => self.has_own_mistake(),
            Requirement::FreeToLeave => {
                !self.has(Requirement::OwnGame) || view.is_some_and(|it| it.may_be_cancelled)
            }
            Requirement::FreeToQueue => {
                // Whoever plays in a room has a key.
                let is_public = self.waiting_at() == Some(&Venue::Public)
                    || (self.activity.is_playing(Role::AgainstPerson)
                        && self.activity.key().is_none()
                        && self.next_move().variant() == self.variant());
                self.has(Requirement::FreeToLeave) && !is_public
            }
        }
    }
}
