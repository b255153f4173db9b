//! What a player could do just now: for `help`, and for the notice after a typo.

use super::{
    activity::{Activity, Role},
    coach::Coach,
    input_queue::InputQueue,
    profile::Profile,
};
use crate::protocol::{COMMANDS, Notice, Refusal, Requirement, RoomKind, Topic, Typo};

/// A read-only view of the parts of a session that decide which commands are of use.
pub struct Situation<'a> {
    pub profile: &'a Profile,
    pub activity: &'a Activity,
    pub queue: &'a InputQueue,
    pub coach: &'a Coach,
}

impl Situation<'_> {
    pub fn help(&self, topic: Topic) -> Result<Notice, Refusal> {
        let mut commands = (COMMANDS.iter())
            .filter(|it| self.profile.has_chat() || it.requirement != Requirement::ChatPartner);
        Ok(match topic {
            Topic::Now => Notice::Help {
                usable: commands.filter(|it| self.meets(it.requirement)).collect(),
                expects_a_turn: self.activity.expects_a_turn(),
            },
            Topic::All => Notice::HelpOnAll(commands.collect()),
            Topic::Command(word) => {
                let command = commands.find(|it| it.words().any(|it| it == word));
                Notice::HelpOn(command.ok_or(Refusal::ChatIsOff)?)
            }
        })
    }

    pub fn explain(&self, typo: Typo) -> Notice {
        let may_chat = self.meets(Requirement::ChatPartner);
        Notice::Typo { typo, may_chat, may_rematch: self.meets(Requirement::LastOpponent) }
    }

    pub fn awaits_hint(&self) -> bool {
        self.coach.questions.has_hint()
    }

    pub fn awaits_computer(&self) -> bool {
        self.awaits_hint()
            || (self.activity.is_playing(Role::AgainstComputer) && !self.activity.is_on_turn())
    }

    pub fn meets(&self, requirement: Requirement) -> bool {
        let Situation { profile, activity, queue, coach } = self;
        let (is_running, has_finished) = (activity.view().is_some(), coach.last_game().is_some());
        let own_game = activity.side().and(activity.view());
        match requirement {
            Requirement::Nothing => true,
            Requirement::GameToShow => {
                is_running || (has_finished && activity.waiting_in().is_none())
            }
            Requirement::RunningGame => is_running,
            Requirement::OwnGame => own_game.is_some(),
            Requirement::GameToClaim => own_game.is_some_and(|it| it.may_be_claimed),
            Requirement::ComputerGame => activity.is_playing(Role::AgainstComputer),
            Requirement::MoveToUndo => {
                activity.view().zip(activity.side()).is_some_and(|(view, side)| view.may_undo(side))
            }
            Requirement::AnyGame => is_running || coach.game_to_review().is_some(),
            Requirement::ChatPartner => {
                profile.has_chat()
                    && matches!(activity.role(), Some(Role::AgainstPerson | Role::Spectator))
            }
            Requirement::QueuedLines => !queue.is_empty(),
            Requirement::LastOpponent => match activity {
                Activity::BetweenGames(role) => *role != Role::Spectator,
                Activity::OfferedRematch => true,
                _ => false,
            },
            Requirement::FinishedGame => !is_running && coach.game_to_review().is_some(),
            Requirement::OwnMistake => !is_running && coach.may_have_own_mistake(),
            Requirement::FreeToLeave => {
                own_game.is_none_or(|it| it.may_be_cancelled || it.kind == RoomKind::Invitation)
            }
            Requirement::FreeToQueue => {
                let is_public = activity.is_queued()
                    || own_game.is_some_and(|it| {
                        it.kind == RoomKind::Public && it.game.variant() == profile.variant()
                    });
                self.meets(Requirement::FreeToLeave) && !is_public
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Mark, SearchBudget},
        protocol::Style,
        session::tests::{config, view},
    };

    #[test]
    fn a_player_is_free_to_leave_until_both_have_moved_and_a_spectator_always() {
        let (profile, queue) = (&Profile::new(1, &config(Style::Grid)), &InputQueue::default());
        let coach = &Coach::new(SearchBudget::DEFAULT);
        for (moves, side, is_free) in
            [("5", Some(Mark::X), true), ("51", Some(Mark::X), false), ("51", None, true)]
        {
            let activity = &Activity::InGame { view: view(moves), side, key: None };
            let situation = Situation { profile, activity, queue, coach };
            assert_eq!(situation.meets(Requirement::FreeToLeave), is_free, "{moves} {side:?}");
        }
    }
}
