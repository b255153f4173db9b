//! Who meets whom. This is a plain state machine over ids, which never touches a player.

use std::collections::{BTreeSet, HashMap};

use super::candidate::Candidate;
use crate::{
    game::{ByMark, Variant},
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
    /// Public tables whose game waits for a player who is away, by the other player's variant.
    stalled: HashMap<Variant, BTreeSet<TableId>>,
}

/// Who can be paired. Each variant has a public pool, and a room is one pool for both variants.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pool {
    Queue(Variant),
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
        let pool = Pool::of(venue, newcomer.variant);
        let Some(&waiter) = self.waiters.get(&pool) else {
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

    /// Who would meet someone who comes to `venue` for `variant`.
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

    pub fn table_stalled(&mut self, table: TableId, variant: Variant) {
        self.stalled.entry(variant).or_default().insert(table);
    }

    /// The stalled tables whose waiting player could now be paired with someone else.
    pub fn take_stalled_tables(&mut self) -> Vec<TableId> {
        let has_waiter = |it: &Variant, _: &mut _| self.waiters.contains_key(&Pool::Queue(*it));
        self.stalled.extract_if(has_waiter).flat_map(|(_, tables)| tables).collect()
    }

    pub fn table_closed(&mut self, table: TableId) {
        self.stalled.retain(|_, tables| {
            tables.remove(&table);
            !tables.is_empty()
        });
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
        self.waiters.is_empty() && self.tables.is_empty() && self.stalled.is_empty()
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
        matchmaking.table_stalled(7, Variant::Standard);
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
