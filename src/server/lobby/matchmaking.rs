//! Who meets whom. This is a plain state machine over ids, which never touches a player.

use std::collections::HashMap;

use super::candidate::Candidate;
use crate::{
    game::{ByMark, Variant},
    net::ClientAddress,
    protocol::{PlayerId, RoomName, Venue},
    server::directory::TableId,
};

#[derive(Default)]
pub struct Matchmaking {
    /// Two people in one pool make a game, so each holds at most one.
    waiters: HashMap<Pool, Candidate>,
    pools_of_waiters: HashMap<PlayerId, Pool>,
    tables: HashMap<RoomName, TableId>,
    rooms_of_tables: HashMap<TableId, RoomName>,
    /// Two of one variant make a game, so there are few.
    stalls: Vec<Stall>,
}

/// A public table whose game waits for a player who is away, and what the other would like next.
#[derive(Clone, Copy)]
struct Stall {
    table: TableId,
    address: ClientAddress,
    variant: Variant,
}

/// Who can be paired. Each variant has a public pool, and a room is one pool for both variants.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pool {
    Queue(Variant),
    /// For those who are confined to their own address.
    Address(ClientAddress, Variant),
    Room(RoomName),
}

impl Pool {
    fn of(venue: &Venue, variant: Variant) -> Pool {
        match venue {
            Venue::Public => Pool::Queue(variant),
            Venue::Room(room) => Pool::Room(room.clone()),
        }
    }
}

impl Matchmaking {
    /// Pairs `newcomer` with whoever waits at `venue`, or leaves them waiting there.
    pub fn arrive(&mut self, newcomer: Candidate, venue: &Venue) -> Option<ByMark<PlayerId>> {
        let Some(waiter) = self.opponent_for(&newcomer, venue) else {
            let pool = match newcomer.is_confined {
                true => Pool::Address(newcomer.address, newcomer.variant),
                false => Pool::of(venue, newcomer.variant),
            };
            self.waiters.insert(pool.clone(), newcomer);
            self.pools_of_waiters.insert(newcomer.id, pool);
            return None;
        };
        self.leave(waiter.id);
        let (x, o) =
            if newcomer.comes_before(&waiter) { (newcomer, waiter) } else { (waiter, newcomer) };
        Some(ByMark { x: x.id, o: o.id })
    }

    /// Removes `id` from its pool, if it is in one.
    pub fn leave(&mut self, id: PlayerId) {
        if let Some(pool) = self.pools_of_waiters.remove(&id) {
            self.waiters.remove(&pool);
        }
    }

    /// Whom `newcomer` would meet at `venue`.
    pub fn opponent_for(&self, newcomer: &Candidate, venue: &Venue) -> Option<Candidate> {
        let &Candidate { address, variant, is_confined, .. } = newcomer;
        let confined = || self.waiters.get(&Pool::Address(address, variant)).copied();
        (self.waiter_at(venue, variant).filter(|it| !is_confined || it.address == address))
            .or_else(|| confined().filter(|_| *venue == Venue::Public))
    }

    /// Who waits at `venue` for `variant`, and may meet anyone.
    pub fn waiter_at(&self, venue: &Venue, variant: Variant) -> Option<Candidate> {
        self.waiters.get(&Pool::of(venue, variant)).copied()
    }

    /// A room has one table at a time, which later arrivals join. The queue has any number.
    pub fn table_opened(&mut self, table: TableId, venue: &Venue) {
        if let Venue::Room(room) = venue {
            self.tables.insert(room.clone(), table);
            self.rooms_of_tables.insert(table, room.clone());
        }
    }

    pub fn add_stall(&mut self, table: TableId, address: ClientAddress, variant: Variant) {
        self.stalls.push(Stall { table, address, variant });
    }

    pub fn remove_stall(&mut self, table: TableId) {
        self.stalls.retain(|it| it.table != table);
    }

    /// The stalled tables whose waiting player could now be paired: with someone in the queue, or
    /// with the waiting player of another such table.
    pub fn take_stalled_tables(&mut self) -> Vec<TableId> {
        let all = self.stalls.clone();
        let has_opponent = |&mut Stall { table, address, variant }: &mut Stall| {
            let pools = [Pool::Queue(variant), Pool::Address(address, variant)];
            pools.iter().any(|pool| self.waiters.contains_key(pool))
                || all.iter().any(|other| other.variant == variant && other.table != table)
        };
        self.stalls.extract_if(.., has_opponent).map(|it| it.table).collect()
    }

    pub fn table_closed(&mut self, table: TableId) {
        self.remove_stall(table);
        if let Some(room) = self.rooms_of_tables.remove(&table) {
            self.tables.remove(&room);
        }
    }

    /// The table that arrivals at `venue` join, in place of waiting.
    pub fn table_at(&self, venue: &Venue) -> Option<TableId> {
        match venue {
            Venue::Public => None,
            Venue::Room(room) => self.tables.get(room).copied(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiters.is_empty() && self.tables.is_empty() && self.stalls.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use tokio::time::Instant;

    use super::*;

    fn new(id: PlayerId) -> Candidate {
        let address = IpAddr::from([127, 0, 0, 1]).into();
        Candidate {
            id,
            address,
            variant: Variant::Standard,
            arrived: Instant::now(),
            cancelled_by: None,
            is_confined: false,
        }
    }

    fn rejoining(id: PlayerId) -> Candidate {
        Candidate { cancelled_by: Some(new(0).address), ..new(id) }
    }

    fn room(name: &str) -> Venue {
        Venue::Room(RoomName::parse(name).unwrap())
    }

    #[test]
    fn whoever_came_first_is_x_and_a_cancelled_game_costs_nobody_their_place() {
        for (waiter, newcomer, x, o) in [
            (new(2), new(1), 2, 1),
            (rejoining(2), new(1), 2, 1),
            (new(1), rejoining(2), 2, 1),
            (rejoining(1), rejoining(2), 1, 2),
            (rejoining(2), rejoining(1), 1, 2),
        ] {
            let mut matchmaking = Matchmaking::default();
            assert_eq!(matchmaking.arrive(waiter, &Venue::Public), None);
            assert_eq!(matchmaking.arrive(newcomer, &Venue::Public), Some(ByMark { x, o }));
            assert!(matchmaking.is_empty() && matchmaking.pools_of_waiters.is_empty());
        }
    }

    #[test]
    fn people_meet_only_at_the_same_venue_and_only_while_they_wait() {
        let mut matchmaking = Matchmaking::default();
        for (id, venue) in [(1, Venue::Public), (2, room("den")), (3, room("attic"))] {
            assert_eq!(matchmaking.arrive(new(id), &venue), None);
        }
        matchmaking.leave(1);
        assert_eq!(matchmaking.arrive(new(4), &Venue::Public), None);
        assert_eq!(matchmaking.arrive(new(5), &room("DEN")), Some(ByMark { x: 2, o: 5 }));
        matchmaking.leave(1);
        assert_eq!(
            matchmaking.waiter_at(&Venue::Public, Variant::Standard).map(|it| it.id),
            Some(4)
        );
    }

    #[test]
    fn each_variant_has_a_queue_and_stalled_tables_of_its_own_but_shares_the_rooms() {
        let mut matchmaking = Matchmaking::default();
        let ultimate = |id| Candidate { variant: Variant::Ultimate, ..new(id) };
        matchmaking.add_stall(7, new(0).address, Variant::Standard);
        assert_eq!(matchmaking.arrive(ultimate(1), &Venue::Public), None);
        assert!(matchmaking.take_stalled_tables().is_empty());
        assert_eq!(matchmaking.arrive(new(2), &Venue::Public), None);
        assert_eq!(matchmaking.take_stalled_tables(), [7]);
        assert_eq!(matchmaking.arrive(ultimate(3), &Venue::Public), Some(ByMark { x: 1, o: 3 }));
        assert_eq!(matchmaking.arrive(ultimate(4), &room("den")), None);
        assert_eq!(matchmaking.arrive(new(5), &room("den")), Some(ByMark { x: 4, o: 5 }));
    }

    #[test]
    fn a_room_leads_to_its_table_until_that_closes_and_the_queue_to_none() {
        let mut matchmaking = Matchmaking::default();
        matchmaking.table_opened(1, &Venue::Public);
        matchmaking.table_opened(2, &room("den"));
        assert_eq!(matchmaking.table_at(&Venue::Public), None);
        matchmaking.table_closed(1);
        assert_eq!(matchmaking.table_at(&room("Den")), Some(2));
        matchmaking.table_closed(2);
        assert!(matchmaking.is_empty() && matchmaking.rooms_of_tables.is_empty());
    }
}
