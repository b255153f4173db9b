//! Who a player is, and what they have chosen.

use super::{config::SessionConfig, preference::VariantPreference};
use crate::{
    game::{Mark, Variant},
    protocol::{Name, NextMove, Passphrase, PlayerId, Style, Viewer},
};

/// What a player gets back with their seat, on a new connection.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub name: Name,
    pub chosen_variant: Option<Variant>,
}

pub struct Profile {
    id: PlayerId,
    name: Name,
    style: Style,
    color: bool,
    muted: bool,
    preference: VariantPreference,
    key: Option<Passphrase>,
    computers_met: u32,
    cancellations: u8,
    is_web: bool,
    json_means_program: bool,
    has_chat: bool,
}

impl Profile {
    pub(super) fn new(id: PlayerId, config: &SessionConfig) -> Profile {
        Profile {
            id,
            name: Name::Guest(id),
            style: config.style,
            color: false,
            muted: false,
            preference: VariantPreference::new(config.variant),
            key: None,
            computers_met: 0,
            cancellations: 0,
            is_web: config.is_web,
            json_means_program: config.json_means_program,
            has_chat: config.has_chat,
        }
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn identity(&self) -> Identity {
        Identity { name: self.name.clone(), chosen_variant: self.preference.chosen() }
    }

    /// The variant that the player would like next.
    pub fn variant(&self) -> Variant {
        self.preference.variant()
    }

    /// A program gets nothing that it did not ask for. It may not know another variant's rules, and
    /// it may play until `rematch` is refused, so it is never left waiting for one.
    pub fn is_program(&self) -> bool {
        self.json_means_program && self.style == Style::Json && !self.is_web
    }

    pub fn is_web(&self) -> bool {
        self.is_web
    }

    pub fn may_watch(&self, variant: Variant) -> bool {
        !self.is_program() || variant == self.variant()
    }

    /// How many computer opponents the player has had. With a seed, each plays differently.
    pub fn computers_met(&self) -> u32 {
        self.computers_met
    }

    /// How many games against people the player has cancelled since they last finished a game.
    pub fn cancellations(&self) -> u8 {
        self.cancellations
    }

    pub(super) fn has_chosen_variant(&self) -> bool {
        self.preference.chosen().is_some()
    }

    pub(super) fn style(&self) -> Style {
        self.style
    }

    pub(super) fn has_chat(&self) -> bool {
        self.has_chat
    }

    pub(super) fn hears(&self, speaker: PlayerId) -> bool {
        !self.muted || speaker == self.id
    }

    pub(super) fn viewer(&self, you: Option<Mark>, next: NextMove) -> Viewer {
        Viewer { style: self.style, color: self.color, muted: self.muted, you, next, key: self.key }
    }

    pub(super) fn preference(&mut self) -> &mut VariantPreference {
        &mut self.preference
    }

    pub(super) fn set_name(&mut self, name: Name) {
        self.name = name;
    }

    pub(super) fn set_key(&mut self, key: Option<Passphrase>) {
        self.key = key;
    }

    pub(super) fn set_cancellations(&mut self, count: u8) {
        self.cancellations = count;
    }

    pub(super) fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    pub(super) fn set_color(&mut self, on: bool) {
        self.color = on;
    }

    pub(super) fn toggle_mute(&mut self) {
        self.muted = !self.muted;
    }

    pub(super) fn count_computer(&mut self) {
        self.computers_met = self.computers_met.wrapping_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::tests::config;

    #[test]
    fn a_client_is_a_program_only_while_it_speaks_json_on_a_port_where_that_means_one() {
        for json_means_program in [true, false] {
            let config = SessionConfig { json_means_program, ..config(Style::Json) };
            let mut profile = Profile::new(1, &config);
            assert_eq!(profile.is_program(), json_means_program);
            assert_eq!(profile.may_watch(Variant::Ultimate), !json_means_program);
            profile.set_style(Style::Grid);
            assert!(!profile.is_program());
        }
    }
}
