//! How many wrong keys each address has tried.
//!
//! A right guess closes a player. By reconnecting, one address could otherwise try enough keys to
//! hit one on a full server within minutes.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use tokio::time::Instant;

use super::lock::lock;
use crate::{net::ClientAddress, protocol::Refusal};

const WRONG_KEYS_PER_PERIOD: u16 = 500;
const PERIOD: Duration = Duration::from_secs(60);
const MAX_ADDRESSES: usize = 4096;

pub struct Guesses {
    /// None are counted where one address may be everybody, and a guesser would lock them all out.
    max_addresses: usize,
    /// When the period began, and the wrong keys since.
    wrong: Mutex<(Instant, HashMap<ClientAddress, u16>)>,
}

impl Guesses {
    pub fn new(counts_addresses: bool) -> Guesses {
        let max_addresses = if counts_addresses { MAX_ADDRESSES } else { 0 };
        Guesses { max_addresses, wrong: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// Passes on what a key has `found`, unless `origin` has tried too many wrong ones.
    pub fn judge<T>(&self, origin: ClientAddress, found: Result<T, Refusal>) -> Result<T, Refusal> {
        let (began, wrong) = &mut *lock(&self.wrong);
        if began.elapsed() >= PERIOD {
            (*began, *wrong) = (Instant::now(), HashMap::new());
        }
        let has_room = wrong.len() < self.max_addresses;
        match wrong.get_mut(&origin) {
            Some(WRONG_KEYS_PER_PERIOD..) => return Err(Refusal::TooManyWrongKeys),
            Some(count) => *count += u16::from(found.is_err()),
            None if has_room && found.is_err() => _ = wrong.insert(origin, 1),
            None => {}
        }
        found
    }
}
