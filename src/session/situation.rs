//! Questions about what a player could do just now, which take several parts of a session to
//! answer.

use super::{
    coach::Coach,
    input_queue::{InputQueue, Tail},
    place::Place,
    profile::Profile,
};
use crate::protocol::{
    AccountRefusal, Action, COMMANDS, Command, Goodbye, Line, Notice, Refusal, Requirement, Route,
    Snapshot, Style, Topic, Typo,
};

/// A read-only view of the parts of a session that say what the player is doing.
pub struct Situation<'a> {
    pub profile: &'a Profile,
    pub place: &'a Place,
    pub queue: &'a InputQueue,
    pub coach: &'a Coach,
}

impl Situation<'_> {
    pub fn help(&self, topic: Topic) -> Result<Notice, Refusal> {
        let commands = COMMANDS.iter().filter(|it| self.check_is_on(it.requirement).is_ok());
        Ok(match topic {
            _ if self.profile.must_log_in() => Notice::HelpOnLogin,
            Topic::Now => Notice::Help {
                usable: commands.filter(|it| self.meets(it.requirement)).collect(),
                expects_a_turn: self.place.expects_a_turn(),
            },
            Topic::All => Notice::HelpOnAll(commands.collect()),
            Topic::Command(word) => {
                let command = COMMANDS.iter().find(|it| it.words().any(|it| it == word));
                let command = command.ok_or(Refusal::NoSuchTopic)?;
                self.check_is_on(command.requirement)?;
                Notice::HelpOn(command)
            }
        })
    }

    /// Refuses a line that the host's settings rule out, whatever else is wrong with it.
    pub fn check_is_allowed(&self, line: &Line) -> Result<(), Refusal> {
        use Command::*;
        // A program needs its style to read the answer to a login, and so does a screen reader.
        let is_for_login = matches!(
            line,
            Line::Empty
                | Line::Command(
                    Ok(Go(Route::Return(_)) | Help(_) | Quit | Style(_) | Screen(_))
                        | Err(Refusal::Account(AccountRefusal::NoKey) | Refusal::BadStyle)
                )
        );
        match line {
            Line::Command(Err(Refusal::WrongKey)) if self.profile.must_log_in() => {
                Err(AccountRefusal::NoAccountsKey.into())
            }
            _ if self.profile.must_log_in() && !is_for_login => {
                Err(AccountRefusal::MembersOnly.into())
            }
            Line::Command(
                Ok(Play(Action::Say(_))) | Err(Refusal::NothingToSay | Refusal::ChatTooLong),
            ) => self.check_is_on(Requirement::ChatPartner),
            Line::Command(
                Ok(Hint | Review { .. } | Retry(_) | Analyze(_) | AnalyzeUltimate(_))
                | Err(Refusal::BadBoard(_) | Refusal::BadRetry),
            ) => self.check_is_on(Requirement::Coach),
            _ => Ok(()),
        }
    }

    /// Refuses a requirement that the host has turned off.
    fn check_is_on(&self, requirement: Requirement) -> Result<(), Refusal> {
        use Requirement::*;
        match requirement {
            ChatPartner if !self.profile.has_chat() => Err(Refusal::ChatIsOff),
            Coach | GameForHints | FinishedGame | OwnMistake if !self.profile.config.has_coach => {
                Err(Refusal::CoachIsOff)
            }
            _ => Ok(()),
        }
    }

    /// What to say of a line that has counted as a move, and cannot be one.
    pub fn explain(&self, typo: Typo) -> Notice {
        let may_chat = self.meets(Requirement::ChatPartner);
        Notice::Typo { typo, may_chat }
    }

    /// Why a line that is no command does nothing, when the player has no turn to come.
    pub fn refuse(&self, typo: Option<Typo>) -> Refusal {
        let may_chat = self.meets(Requirement::ChatPartner);
        let may_rematch = self.meets(Requirement::LastOpponent);
        let not_kept = Refusal::NotKept { follows_a_record: self.coach.has_given_game() };
        typo.map_or(not_kept, |typo| Refusal::Typo { typo, may_chat, may_rematch })
    }

    pub fn awaits_computer(&self) -> bool {
        self.coach.questions.has_hint()
            || self.place.is_playing_the_computer() && !self.place.is_on_turn()
    }

    /// A player who will send no more stays for as long as nothing is needed of them.
    pub fn reason_to_leave(&self) -> Option<Goodbye> {
        let goodbye = match self.queue.tail() {
            // `unregister` has made a guest of someone who plays, waits or watches.
            _ if self.profile.must_log_in() && !matches!(self.place, Place::Menu) => {
                return Some(Goodbye::LoggedOut);
            }
            Tail::MoreInput => return None,
            Tail::Quit => Goodbye::Quit,
            Tail::EndOfInput if self.place.expects_a_turn() => Goodbye::InputEnded,
            Tail::EndOfInput => Goodbye::HungUp,
        };
        // The move of an absent member whose seat is kept may be days away.
        let expects_a_move =
            |it: &Snapshot| !it.rules.keeps_seats() || it.is_connected(it.game.next_mark());
        let has_more_to_see =
            self.place.running().is_some_and(expects_a_move) && !self.place.is_on_turn();
        let has_work_left = !self.queue.is_empty() || !self.coach.questions.is_empty();
        (!has_work_left && !has_more_to_see).then_some(goodbye)
    }

    pub fn meets(&self, requirement: Requirement) -> bool {
        let Situation { profile, place, queue, coach } = self;
        let (is_running, own_game) = (place.running().is_some(), place.own_game());
        match requirement {
            _ if self.check_is_on(requirement).is_err() => false,
            Requirement::Nothing | Requirement::Coach => true,
            Requirement::ScrollingText => profile.style().repeats_the_board(),
            Requirement::Screen => profile.style() == Style::Screen,
            Requirement::GameToShow => {
                is_running || coach.last_game().is_some() && place.waiting().is_none()
            }
            Requirement::RunningGame => is_running,
            Requirement::OwnGame => own_game.is_some(),
            Requirement::GameToClaim => own_game.is_some_and(|it| it.may_claim),
            Requirement::GameForHints => place.is_playing_the_computer(),
            Requirement::MoveToUndo => {
                own_game.zip(place.side()).is_some_and(|(now, side)| now.may_undo(side))
            }
            Requirement::AnyGame => is_running || coach.game_to_review().is_some(),
            Requirement::ChatPartner => place.snapshot().is_some_and(|it| !it.rules.has_computer),
            Requirement::QueuedLines => !queue.is_empty(),
            Requirement::LastOpponent => place.is_between_games() && !place.has_asked_for_rematch(),
            Requirement::FinishedGame => !is_running && coach.game_to_review().is_some(),
            Requirement::OwnMistake => !is_running && coach.may_have_own_mistake(),
            Requirement::FreeToLeave => {
                own_game.is_none_or(|it| !it.counts || it.rules.keeps_seats())
            }
            Requirement::NotPlaying => own_game.is_none(),
            Requirement::GuestNotPlaying => own_game.is_none() && self.meets(Requirement::Guest),
            Requirement::Guest => profile.account().is_none(),
            Requirement::Account => profile.account().is_some(),
            Requirement::AccountFreeToLeave => {
                self.meets(Requirement::Account) && self.meets(Requirement::FreeToLeave)
            }
            Requirement::FreeToQueue => {
                let is_wanted = |it: &Snapshot| it.game.variant() == profile.variant();
                let has_what_it_gives = matches!(place, Place::Queue { .. })
                    || own_game.is_some_and(|it| it.rules.is_public && is_wanted(it));
                self.meets(Requirement::FreeToLeave) && !has_what_it_gives
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Mark, SearchBudget},
        session::tests::{config, in_game},
    };

    #[test]
    fn a_player_is_free_to_leave_until_both_have_moved_and_a_spectator_always() {
        let (profile, queue) = (&Profile::new(1, &config(Style::Grid)), &InputQueue::default());
        let coach = &Coach::new(SearchBudget::DEFAULT);
        for (moves, side, is_free) in
            [("5", Some(Mark::X), true), ("51", Some(Mark::X), false), ("51", None, true)]
        {
            let place = &in_game(moves, side);
            let situation = Situation { profile, place, queue, coach };
            assert_eq!(situation.meets(Requirement::FreeToLeave), is_free, "{moves} {side:?}");
        }
    }
}
