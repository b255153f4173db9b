//! The order of the standings in one variant.

use std::cmp::Reverse;

use crate::protocol::{AccountId, Standing};

/// Best first. In a sorted vector any page and any account's place are found at once, and moving
/// one account costs microseconds.
#[derive(Default)]
pub struct Ranking(Vec<Rank>);

/// Equal ratings are ordered by wins less losses, which an unrated game changes too.
type Rank = (Reverse<(i32, i32)>, AccountId);

fn rank(account: AccountId, standing: &Standing) -> Rank {
    let lead = (standing.won as i32).saturating_sub(standing.lost as i32);
    (Reverse((standing.rating, lead)), account)
}

impl Ranking {
    pub fn of(all: impl Iterator<Item = (AccountId, Standing)>) -> Ranking {
        let mut ranks = Vec::from_iter(all.map(|(account, it)| rank(account, &it)));
        ranks.sort_unstable();
        Ranking(ranks)
    }

    pub fn replace(&mut self, account: AccountId, old: Option<Standing>, new: Option<Standing>) {
        let [old, new] = [old, new].map(|it| it.map(|it| rank(account, &it)));
        if old == new {
            return;
        }
        if let Some(Ok(index)) = old.map(|it| self.0.binary_search(&it)) {
            self.0.remove(index);
        }
        if let Some(new) = new {
            self.0.insert(self.0.partition_point(|it| *it < new), new);
        }
    }

    /// From 1.
    pub fn place_of(&self, account: AccountId, standing: &Standing) -> usize {
        self.0.partition_point(|it| *it < rank(account, standing)) + 1
    }

    pub fn accounts(&self) -> impl ExactSizeIterator<Item = AccountId> {
        self.0.iter().map(|&(_, account)| account)
    }
}
