//! What is settled when a game starts, from who is seated.

use crate::{game::Variant, server::config::Times};

#[derive(Clone, Copy)]
pub struct Terms {
    pub variant: Variant,
    pub basis: Basis,
    pub times: Times,
    /// The game is between people who have chosen each other, or a person and the computer.
    pub is_friendly: bool,
}

/// Why a game is of its variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Agreed,
    /// In a room, at least one player has not chosen, and goes along with the other.
    Followed,
    /// The players would like different variants, which gives the standard game.
    Disputed,
}
