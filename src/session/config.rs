//! The settings that a session starts with.

use std::time::Duration;

use crate::{
    game::{SearchBudget, Variant},
    protocol::Style,
};

/// All sessions of one port share this.
pub struct SessionConfig {
    /// The player's style, until they choose one.
    pub style: Style,
    /// The player's variant, until they choose one.
    pub variant: Variant,
    /// The client is on a WebSocket, which has only the `json` style.
    pub is_web: bool,
    pub has_chat: bool,
    pub has_coach: bool,
    pub is_members_only: bool,
    /// How long a player may be silent outside a game between people before being closed.
    pub idle_timeout: Option<Duration>,
    /// How long a player may delay a first move before counting as away.
    pub away_timeout: Option<Duration>,
    pub search_budget: SearchBudget,
}
