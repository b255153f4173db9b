//! Who a player is, and what they have chosen.

use std::sync::Arc;

use super::{config::SessionConfig, preference::VariantPreference};
use crate::{
    game::{Mark, Variant},
    protocol::{AccountId, Name, NextMove, PlayerId, Settings, Style, Viewer},
};

pub struct Profile {
    id: PlayerId,
    name: Name,
    style: Style,
    /// `None` until the player chooses.
    color: Option<bool>,
    bell: Option<bool>,
    muted: bool,
    /// The accounts that the player's own has blocked. Boxed, since nearly everyone has none.
    blocked: Option<Box<Box<[AccountId]>>>,
    /// The player's last line was `unregister`.
    is_unregistering: bool,
    preference: VariantPreference,
    computers_met: u32,
    pub(super) config: Arc<SessionConfig>,
}

impl Profile {
    pub(super) fn new(id: PlayerId, config: &Arc<SessionConfig>) -> Profile {
        Profile {
            id,
            name: Name::Guest(id),
            style: config.style,
            color: None,
            bell: None,
            muted: false,
            blocked: None,
            is_unregistering: false,
            preference: VariantPreference::new(config.variant),
            computers_met: 0,
            config: config.clone(),
        }
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn account(&self) -> Option<AccountId> {
        self.name.account()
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
        self.style != Style::Json || self.is_web() || self.variant().admits(variant)
    }

    pub fn is_json(&self) -> bool {
        self.style == Style::Json
    }

    pub fn is_web(&self) -> bool {
        self.config.is_web
    }

    /// Whether the player is a guest on a server that is for members only.
    pub fn must_log_in(&self) -> bool {
        self.config.is_members_only && self.account().is_none()
    }

    /// Counts a new computer opponent, and returns how many came before it. With a seed, that makes
    /// each of them play differently.
    pub fn meet_computer(&mut self) -> u32 {
        self.computers_met = self.computers_met.wrapping_add(1);
        self.computers_met.wrapping_sub(1)
    }

    /// The player has come back by a key, to this variant and perhaps to a guest's name.
    pub fn resume_as(&mut self, name: Option<Name>, variant: Variant) {
        if let Some(name) = name.filter(|it| it.account().or(self.account()).is_none()) {
            self.name = name;
        }
        self.preference.set_default(variant);
    }

    /// An account's name logs the player in, and any other name logs them out.
    pub fn set_name(&mut self, name: Name) {
        self.blocked.take_if(|_| name.account() != self.name.account());
        self.name = name;
    }

    pub fn set_blocked(&mut self, accounts: &[AccountId]) {
        self.blocked = (!accounts.is_empty()).then(|| Box::new(accounts.into()));
    }

    /// Whether the player is shown the chat of `speaker`.
    pub(super) fn hears(&self, speaker: &Name) -> bool {
        let is_blocked = |id| self.blocked.as_ref().is_some_and(|all| all.contains(&id));
        !self.muted && !speaker.account().is_some_and(is_blocked)
    }

    pub(super) fn settings(&self) -> Settings {
        let style = Some(self.style).filter(|&it| it != Style::Json);
        Settings { style, color: self.color, bell: self.bell, variant: self.chosen_variant() }
    }

    /// Notes whether this line is `unregister`, and returns whether the one before was.
    pub(super) fn set_unregistering(&mut self, is_so: bool) -> bool {
        std::mem::replace(&mut self.is_unregistering, is_so)
    }

    pub(super) fn style(&self) -> Style {
        self.style
    }

    pub(super) fn has_chat(&self) -> bool {
        self.config.has_chat
    }

    pub(super) fn viewer(&self, you: Option<Mark>, next: NextMove) -> Viewer {
        let Profile { style, muted, bell, .. } = *self;
        Viewer {
            style,
            color: self.color.unwrap_or(style == Style::Screen),
            muted,
            is_bell_off: bell == Some(false),
            is_coach_off: !self.config.has_coach,
            must_log_in: self.must_log_in(),
            you,
            next,
        }
    }

    pub(super) fn preference(&mut self) -> &mut VariantPreference {
        &mut self.preference
    }

    pub(super) fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    pub(super) fn set_color(&mut self, on: bool) {
        self.color = Some(on);
    }

    pub(super) fn set_bell(&mut self, on: bool) {
        self.bell = Some(on);
    }

    pub(super) fn toggle_mute(&mut self) {
        self.muted = !self.muted;
    }
}
