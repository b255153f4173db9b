//! The settings that a session starts with.

use std::time::Duration;

use crate::{
    game::{SearchBudget, Variant},
    protocol::Style,
};

#[derive(Clone, Copy)]
pub struct SessionConfig {
    /// The player's style, until they choose one.
    pub style: Style,
    /// The player's variant, until they choose one.
    pub variant: Variant,
    /// The client is a page in a browser: it has a person behind it, and reads only `json`.
    pub is_web: bool,
    /// Whether any other client in the `json` style is a program.
    pub json_means_program: bool,
    pub has_chat: bool,
    /// How long a player may be silent outside a game before being closed.
    pub idle_timeout: Option<Duration>,
    /// How long a player may delay a first move before counting as away.
    pub away_timeout: Option<Duration>,
    pub search_budget: SearchBudget,
}
