//! The limits on making accounts.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use crate::{
    net::ClientAddress,
    protocol::{ACCOUNTS_PER_DAY, AccountRefusal},
    server::{addresses::AddressHash, config::Config},
};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// It takes this many addresses to use up the accounts, unless the host allows very few.
const SHARES: usize = 10;

pub struct Quota {
    most: usize,
    /// `None` if one address may stand for many people.
    most_per_address: Option<usize>,
    /// How many of the present accounts were made from the addresses with each hash.
    held: HashMap<AddressHash, usize>,
    /// When each address's day began, and how many accounts it has made since.
    made_today: HashMap<ClientAddress, (Instant, usize)>,
}

impl Quota {
    pub fn new(config: &Config) -> Quota {
        let most = config.max_accounts.unwrap_or(usize::MAX);
        let most_per_address =
            (!config.addresses_are_shared()).then_some(ACCOUNTS_PER_DAY.max(most / SHARES));
        Quota { most, most_per_address, held: HashMap::new(), made_today: HashMap::new() }
    }

    /// How many more accounts there may be, if `total` exist.
    pub fn remaining(&self, total: usize) -> usize {
        self.most.saturating_sub(total)
    }

    /// Counts an account that `address` makes today, unless a limit refuses it. `total` exist.
    pub fn charge(&mut self, address: ClientAddress, total: usize) -> Result<(), AccountRefusal> {
        if self.remaining(total) == 0 {
            return Err(AccountRefusal::TooManyAccounts);
        }
        let Some(most) = self.most_per_address else { return Ok(()) };
        let now = Instant::now();
        let (began, made) = self.made_today.entry(address).or_insert((now, 0));
        if *began + DAY <= now {
            (*began, *made) = (now, 0);
        }
        if *made >= ACCOUNTS_PER_DAY {
            return Err(AccountRefusal::TooManyToday);
        } else if self.held.get(&AddressHash::of(address)).is_some_and(|&held| held >= most) {
            return Err(AccountRefusal::TooManyFromAddress);
        }
        *made += 1;
        Ok(())
    }

    pub fn add(&mut self, hash: Option<AddressHash>) {
        hash.into_iter().for_each(|hash| *self.held.entry(hash).or_default() += 1);
    }

    pub fn remove(&mut self, hash: Option<AddressHash>) {
        hash.into_iter().for_each(|hash| _ = self.held.entry(hash).and_modify(|it| *it -= 1));
    }

    pub fn forget_past_days(&mut self) {
        self.made_today.retain(|_, (began, _)| began.elapsed() < DAY);
    }
}
