//! The limit on tables that hold a seat with nobody connected. No connection counts against such a
//! table, so they could otherwise be piled up.

use crate::{
    net::ClientAddress,
    server::{addresses::FairPool, directory::TableId},
};

const MAX_TOTAL: usize = 1024;

pub struct DesertedRooms(FairPool<TableId>);

impl DesertedRooms {
    pub fn new(max_per_ip: Option<usize>) -> DesertedRooms {
        DesertedRooms(FairPool::new(MAX_TOTAL, max_per_ip.unwrap_or(usize::MAX).min(MAX_TOTAL / 2)))
    }

    /// Returns a table that has to close, to make room.
    pub fn add(&mut self, table: TableId, address: ClientAddress) -> Option<TableId> {
        self.0.add(table, address).map(|(evicted, _)| evicted)
    }

    pub fn remove(&mut self, table: TableId) {
        self.0.retain(|&it| it != table);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
