//! A bounded set in which no address can crowd out the others.

use std::collections::HashMap;

use crate::net::ClientAddress;

pub struct FairPool<T> {
    /// Oldest first.
    items: Vec<(T, ClientAddress)>,
    max_total: usize,
    max_per_address: usize,
}

impl<T> FairPool<T> {
    pub fn new(max_total: usize, max_per_address: usize) -> FairPool<T> {
        FairPool { items: Vec::new(), max_total, max_per_address }
    }

    /// Past either limit, the address with the most items loses its oldest, which is returned.
    pub fn add(&mut self, item: T, address: ClientAddress) -> Option<(T, ClientAddress)> {
        self.items.push((item, address));
        if self.items.len() <= self.max_total.min(self.max_per_address) {
            return None;
        }
        let mut counts = HashMap::<_, usize>::new();
        self.items.iter().for_each(|&(_, address)| *counts.entry(address).or_default() += 1);
        let most = *counts.values().max()?;
        if self.items.len() <= self.max_total && most <= self.max_per_address {
            return None;
        }
        let oldest = self.items.iter().position(|(_, address)| counts[address] == most)?;
        Some(self.items.remove(oldest))
    }

    pub fn retain(&mut self, keeps: impl Fn(&T) -> bool) {
        self.items.retain(|(item, _)| keeps(item));
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}
