//! What a table has to know of a player, although no line says it.

use super::{activity::Role, coach::Question, input_queue::Tail, situation::Situation};
use crate::{game::Variant, protocol::TypedMove};

/// The facts that a table acts on as soon as they change.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    pub is_away: bool,
    pub awaits_hint: bool,
    /// [`Situation::follows`], while a room's game could still be replaced.
    pub follows: bool,
}

impl Situation<'_> {
    pub fn status(&self, is_away: bool) -> Status {
        let may_restart = self.activity.key().is_some() && self.activity.may_be_cancelled();
        Status { is_away, awaits_hint: self.awaits_hint(), follows: may_restart && self.follows() }
    }

    pub fn awaits_hint(&self) -> bool {
        self.coach.question() == Some(Question::Hint)
    }

    pub fn awaits_computer(&self) -> bool {
        self.awaits_hint()
            || (self.activity.is_playing(Role::AgainstComputer) && !self.activity.is_on_turn())
    }

    /// Whether the player would take whichever variant a friend has chosen.
    pub fn follows(&self) -> bool {
        !self.profile.has_chosen_variant() && !self.is_scripted()
    }

    /// Whether this may be a program or a piped script, which knows only the game that it asked
    /// for. Moves of ultimate that are typed ahead in that game are no sign of one. A browser
    /// never counts as a script, although it sends lines together.
    pub fn is_scripted(&self) -> bool {
        let Situation { profile, activity, queue, .. } = self;
        let is_scripted_move = |typed: TypedMove| match activity.view() {
            Some(view) if view.game.variant() == Variant::Ultimate => {
                typed.cell(profile.style()).is_ok()
            }
            _ => typed != TypedMove::Junk,
        };
        let is_piped = queue.has_unread()
            || queue.tail() != Tail::MoreInput
            || queue.moves().any(is_scripted_move);
        profile.is_program() || (is_piped && !profile.is_web())
    }
}
