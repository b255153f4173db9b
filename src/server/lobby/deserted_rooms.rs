//! The limit on rooms that hold a seat with nobody connected. No connection counts against such a
//! room, so they could otherwise be piled up.

use std::collections::HashMap;

use crate::{net::ClientAddress, server::directory::TableId};

const MAX_TOTAL: usize = 1024;

pub struct DesertedRooms {
    /// Oldest first.
    rooms: Vec<(TableId, ClientAddress)>,
    max_per_address: usize,
}

impl DesertedRooms {
    pub fn new(max_per_ip: Option<usize>) -> DesertedRooms {
        let max_per_address = max_per_ip.unwrap_or(usize::MAX).min(MAX_TOTAL / 2);
        DesertedRooms { rooms: Vec::new(), max_per_address }
    }

    /// Past either limit, the address with the most rooms loses its oldest, which is returned.
    pub fn add(&mut self, table: TableId, address: ClientAddress) -> Option<TableId> {
        self.rooms.push((table, address));
        let mut counts = HashMap::<_, usize>::new();
        self.rooms.iter().for_each(|&(_, address)| *counts.entry(address).or_default() += 1);
        let most = *counts.values().max()?;
        if self.rooms.len() <= MAX_TOTAL && most <= self.max_per_address {
            return None;
        }
        let oldest = self.rooms.iter().position(|(_, address)| counts[address] == most)?;
        Some(self.rooms.remove(oldest).0)
    }

    pub fn remove(&mut self, table: TableId) {
        self.rooms.retain(|&(it, _)| it != table);
    }

    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use super::*;

    fn address(number: u64) -> ClientAddress {
        IpAddr::from(Ipv4Addr::from_bits(number as u32)).into()
    }

    #[test]
    fn the_address_with_the_most_loses_its_oldest_and_not_whoever_came_first_or_last() {
        let mut rooms = DesertedRooms::new(Some(64));
        assert_eq!(rooms.add(0, address(99)), None);
        (1..1024).for_each(|table| assert_eq!(rooms.add(table, address(table / 64)), None));
        // Address 0 has 63 rooms, and addresses 1 to 15 have 64 each.
        assert_eq!(rooms.add(1024, address(100)), Some(64));
        assert_eq!(rooms.add(1025, address(101)), Some(128));
        rooms.remove(0);
        assert_eq!(rooms.add(1026, address(5)), Some(5 * 64), "it is past its own limit");
    }
}
