//! The three kinds of port that players come by, and how their sessions start.

use super::config::Config;
use crate::{
    protocol::{Style, rules},
    session::SessionConfig,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    /// Leads into the queue.
    Game,
    /// Leads to the list of choices.
    Menu,
    /// Leads a browser to the same list.
    Web,
}

impl Port {
    pub const ALL: [Port; 3] = [Port::Game, Port::Menu, Port::Web];

    pub fn session_config(self, config: &Config) -> SessionConfig {
        let is_web = self == Port::Web;
        SessionConfig {
            style: if is_web { Style::Json } else { config.style },
            variant: config.variant,
            is_web,
            has_chat: config.has_chat,
            has_coach: config.has_coach,
            is_members_only: config.is_members_only,
            idle_timeout: config.idle_timeout,
            away_timeout: config.turn_time(&rules::PUBLIC).map(|turn| turn / 4),
            search_budget: config.search_budget,
        }
    }
}
