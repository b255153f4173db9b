//! How long an address waits for the public queue after it has spoiled games, by having them
//! cancelled under other people.
//!
//! Two rules apply to an address that is on record:
//!
//! - Each connection waits a moment. A health check is gone before that has passed.
//! - Each game spoiled for *another* address is a minute of debt, which time pays off. While in
//!   debt, its connections enter one at a time, and the gap doubles with each minute that is owed.
//!   So however many it has, it soon gets one try a minute, and one typo costs next to nothing.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use crate::net::ClientAddress;

pub const FIRST_WAIT: Duration = Duration::from_millis(250);
const DEBT_PER_GAME: Duration = Duration::from_secs(60);
/// How long an address without debt stays on record after its last trouble.
const MEMORY: Duration = Duration::from_secs(5 * 60);
const MAX_RECORDS: usize = 4096;

pub struct Backoff {
    /// Off where one address may stand for many people.
    keeps_debts: bool,
    records: HashMap<ClientAddress, Record>,
}

struct Record {
    last_trouble: Instant,
    in_debt_until: Instant,
    next_entry: Instant,
}

impl Record {
    fn expiry(&self) -> Instant {
        self.in_debt_until.max(self.last_trouble + MEMORY)
    }

    fn close_gate(&mut self, now: Instant) {
        let owed = (self.in_debt_until - now).as_millis().div_ceil(DEBT_PER_GAME.as_millis());
        if let Some(doublings) = owed.checked_sub(1) {
            self.next_entry = now + DEBT_PER_GAME.min(FIRST_WAIT * (1 << doublings.min(16)));
        }
    }
}

impl Backoff {
    pub fn new(keeps_debts: bool) -> Backoff {
        Backoff { keeps_debts, records: HashMap::new() }
    }

    pub fn spoiled(&mut self, by: ClientAddress, victim: ClientAddress, now: Instant) {
        if self.records.len() >= MAX_RECORDS
            && !self.records.contains_key(&by)
            && let Some((&stalest, _)) = self.records.iter().min_by_key(|(_, it)| it.expiry())
        {
            self.records.remove(&stalest);
        }
        let clean = Record { last_trouble: now, in_debt_until: now, next_entry: now };
        let record = self.records.entry(by).or_insert(clean);
        record.last_trouble = now;
        if self.keeps_debts && by != victim {
            record.in_debt_until = record.in_debt_until.max(now) + DEBT_PER_GAME;
            record.close_gate(now);
        }
    }

    /// A connection that came at `arrived` has left during its wait. It would have spoiled a game,
    /// so a health check is never forgotten.
    pub fn gave_up(&mut self, origin: ClientAddress, arrived: Instant) {
        if let Some(record) = self.records.get_mut(&origin) {
            record.last_trouble = record.last_trouble.max(arrived);
        }
    }

    pub fn entered(&mut self, origin: ClientAddress, now: Instant) {
        if let Some(record) = self.records.get_mut(&origin) {
            record.close_gate(now);
        }
    }

    /// When a connection that came at `arrived` may enter, unless that is `now`.
    pub fn wait_until(
        &self,
        origin: ClientAddress,
        arrived: Instant,
        now: Instant,
    ) -> Option<Instant> {
        let record = self.records.get(&origin).filter(|record| record.expiry() > now)?;
        Some(record.next_entry.max(arrived + FIRST_WAIT)).filter(|&at| at > now)
    }

    pub fn is_in_debt(&self, origin: ClientAddress, now: Instant) -> bool {
        self.records.get(&origin).is_some_and(|record| record.in_debt_until > now)
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use super::*;

    fn origin(number: usize) -> ClientAddress {
        IpAddr::from(Ipv4Addr::from_bits(number as u32)).into()
    }

    /// The waits of an address that spoils each game as soon as it gets it.
    fn waits_in_ms(mut backoff: Backoff, victim: ClientAddress) -> [u128; 12] {
        let mut now = Instant::now();
        [(); 12].map(|()| {
            backoff.spoiled(origin(1), victim, now);
            let wait = backoff.wait_until(origin(1), now, now).unwrap() - now;
            now += wait;
            backoff.entered(origin(1), now);
            wait.as_millis()
        })
    }

    #[test]
    fn the_wait_doubles_up_to_a_minute_but_only_for_harm_to_another_address() {
        let doubling = [250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 32_000];
        assert_eq!(
            waits_in_ms(Backoff::new(true), origin(2))[..],
            [&doubling[..], &[60_000; 3]].concat()
        );
        assert_eq!(waits_in_ms(Backoff::new(true), origin(1)), [250; 12]);
        assert_eq!(waits_in_ms(Backoff::new(false), origin(2)), [250; 12]);
    }

    #[test]
    fn an_address_is_forgotten_after_five_quiet_minutes() {
        let (mut backoff, start) = (Backoff::new(true), Instant::now());
        let waits = |backoff: &Backoff, minutes| {
            let now = start + minutes * DEBT_PER_GAME;
            backoff.wait_until(origin(1), now, now).is_some()
        };
        backoff.spoiled(origin(1), origin(2), start);
        assert_eq!([4, 5].map(|minutes| waits(&backoff, minutes)), [true, false]);
        backoff.gave_up(origin(1), start + 4 * DEBT_PER_GAME);
        assert_eq!([8, 9].map(|minutes| waits(&backoff, minutes)), [true, false]);
    }

    #[test]
    fn a_crowd_of_addresses_neither_grows_the_records_nor_pushes_out_the_worst() {
        let (mut backoff, now) = (Backoff::new(true), Instant::now());
        (0..9).for_each(|_| backoff.spoiled(origin(1), origin(0), now));
        (2..MAX_RECORDS + 100).for_each(|by| backoff.spoiled(origin(by), origin(0), now));
        assert_eq!(backoff.records.len(), MAX_RECORDS);
        assert_eq!(backoff.wait_until(origin(1), now, now), Some(now + DEBT_PER_GAME));
    }
}
