//! The finished games that are in memory: those that the store has yet to write, or with no store
//! all of them.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use crate::protocol::{AccountId, HISTORY_LENGTH, PlayedGame};

/// Each account's games are numbered from 0.
#[derive(Default)]
pub struct Histories(BTreeMap<(AccountId, u32), Arc<PlayedGame>>);

impl Histories {
    /// Adds a game, and drops the one that it pushes out of the account's history.
    pub fn add(&mut self, account: AccountId, number: u32, game: Arc<PlayedGame>) {
        self.0.insert((account, number), game);
        self.0.remove(&(account, number.wrapping_sub(HISTORY_LENGTH)));
    }

    pub fn remove(&mut self, account: AccountId) {
        let numbers = Vec::from_iter(self.of(account, 0..u32::MAX).map(|(number, _)| number));
        numbers.into_iter().for_each(|number| _ = self.0.remove(&(account, number)));
    }

    pub fn of(
        &self,
        account: AccountId,
        numbers: Range<u32>,
    ) -> impl Iterator<Item = (u32, Arc<PlayedGame>)> {
        let games = self.0.range((account, numbers.start)..(account, numbers.end));
        games.map(|(&(_, number), game)| (number, game.clone()))
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = (AccountId, u32, &Arc<PlayedGame>)> {
        self.0.iter().map(|(&(account, number), game)| (account, number, game))
    }
}
