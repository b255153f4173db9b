//! Who a player is, and what they have chosen.

use super::{config::SessionConfig, preference::VariantPreference};
use crate::{
    game::{Mark, Variant},
    protocol::{Name, NextMove, PlayerId, Style, Viewer},
};

pub struct Profile {
    id: PlayerId,
    name: Name,
    style: Style,
    /// `None` until the player chooses.
    color: Option<bool>,
    is_bell_off: bool,
    muted: bool,
    preference: VariantPreference,
    computers_met: u32,
    is_web: bool,
    has_chat: bool,
}

impl Profile {
    pub(super) fn new(id: PlayerId, config: &SessionConfig) -> Profile {
        Profile {
            id,
            name: Name::Guest(id),
            style: config.style,
            color: None,
            is_bell_off: false,
            muted: false,
            preference: VariantPreference::new(config.variant),
            computers_met: 0,
            is_web: config.is_web,
            has_chat: config.has_chat,
        }
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The variant that the player would like next.
    pub fn variant(&self) -> Variant {
        self.preference.variant()
    }

    /// The variant that the player has asked for, if any.
    pub fn chosen_variant(&self) -> Option<Variant> {
        self.preference.chosen()
    }

    /// A `json` client on a TCP port is a program, which may not know the rules of ultimate.
    pub fn may_play(&self, variant: Variant) -> bool {
        self.style != Style::Json || self.is_web || self.variant().admits(variant)
    }

    pub fn is_web(&self) -> bool {
        self.is_web
    }

    /// Counts a new computer opponent, and returns how many came before it. With a seed, that makes
    /// each of them play differently.
    pub fn meet_computer(&mut self) -> u32 {
        self.computers_met = self.computers_met.wrapping_add(1);
        self.computers_met.wrapping_sub(1)
    }

    /// The player has come back by a key, to this name and variant.
    pub fn resume_as(&mut self, name: Name, variant: Variant) {
        self.name = name;
        self.preference.set_default(variant);
    }

    pub(super) fn style(&self) -> Style {
        self.style
    }

    pub(super) fn has_chat(&self) -> bool {
        self.has_chat
    }

    pub(super) fn is_muted(&self) -> bool {
        self.muted
    }

    pub(super) fn viewer(&self, you: Option<Mark>, next: NextMove) -> Viewer {
        let Profile { style, muted, is_bell_off, .. } = *self;
        Viewer {
            style,
            color: self.color.unwrap_or(style == Style::Screen),
            muted,
            is_bell_off,
            you,
            next,
        }
    }

    pub(super) fn preference(&mut self) -> &mut VariantPreference {
        &mut self.preference
    }

    pub(super) fn set_name(&mut self, name: Name) {
        self.name = name;
    }

    pub(super) fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    pub(super) fn set_color(&mut self, on: bool) {
        self.color = Some(on);
    }

    pub(super) fn set_bell(&mut self, on: bool) {
        self.is_bell_off = !on;
    }

    pub(super) fn toggle_mute(&mut self) {
        self.muted = !self.muted;
    }
}
