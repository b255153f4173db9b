//! The answer to `info`.

use super::{endpoints::Endpoints, motd::Motd, names::Name};
use crate::game::Variant;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a client has to know of itself and of the host's settings, before any game.
#[derive(Clone, Debug)]
pub struct Info {
    pub name: Name,
    pub variant: Variant,
    pub motd: Option<Motd>,
    pub has_chat: bool,
    pub has_rematch: bool,
    pub has_coach: bool,
    pub is_members_only: bool,
    pub endpoints: Endpoints,
    /// Differs after each restart, when the numbers of public games start anew.
    pub instance: u64,
}
