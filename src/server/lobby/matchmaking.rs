//! Who meets whom. This is a plain state machine over ids, which never touches a player.

use std::collections::{BTreeSet, HashMap};

use super::{IdMap, candidate::Candidate};
use crate::{
    game::ByMark,
    protocol::{PlayerId, RoomName, Venue},
    server::directory::TableId,
};

#[derive(Default)]
pub struct Matchmaking {
    /// Two people at one venue make a game, so the queue and each room hold at most one.
    waiters: HashMap<Venue, Candidate>,
    venues_of_waiters: IdMap<PlayerId, Venue>,
    tables: HashMap<RoomName, TableId>,
    rooms_of_tables: IdMap<TableId, RoomName>,
    /// Public tables whose game waits for a player who is away.
    stalled: BTreeSet<TableId>,
}

impl Matchmaking {
    /// Pairs `newcomer` with whoever waits at `venue`, or leaves them waiting there.
    pub fn arrive(&mut self, newcomer: Candidate, venue: &Venue) -> Option<ByMark<PlayerId>> {
        let Some(&waiter) = self.waiters.get(venue) else {
            self.waiters.insert(venue.clone(), newcomer);
            self.venues_of_waiters.insert(newcomer.id, venue.clone());
            return None;
        };
        self.leave(waiter.id);
        let (x, o) =
            if newcomer.comes_before(&waiter) { (newcomer, waiter) } else { (waiter, newcomer) };
        Some(ByMark { x: x.id, o: o.id })
    }

    /// `id` waits no longer, if it did.
    pub fn leave(&mut self, id: PlayerId) {
        if let Some(venue) = self.venues_of_waiters.remove(&id) {
            self.waiters.remove(&venue);
        }
    }

    pub fn waiter_at(&self, venue: &Venue) -> Option<Candidate> {
        self.waiters.get(venue).copied()
    }

    /// A room has one table at a time, which later arrivals join. The queue has any number.
    pub fn table_opened(&mut self, table: TableId, venue: &Venue) {
        if let Venue::Room(room) = venue {
            self.tables.insert(room.clone(), table);
            self.rooms_of_tables.insert(table, room.clone());
        }
    }

    pub fn table_stalled(&mut self, table: TableId) {
        self.stalled.insert(table);
    }

    /// The stalled tables, if they should give up their games because someone else could have one.
    pub fn take_tables_in_the_way(&mut self) -> BTreeSet<TableId> {
        match self.waiter_at(&Venue::Public) {
            Some(_) => std::mem::take(&mut self.stalled),
            None => BTreeSet::new(),
        }
    }

    pub fn table_closed(&mut self, table: TableId) {
        self.stalled.remove(&table);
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
        let origin = IpAddr::from([127, 0, 0, 1]).into();
        Candidate { id, origin, arrived: Instant::now(), cancelled_by: None }
    }

    fn rejoining(id: PlayerId) -> Candidate {
        Candidate { cancelled_by: Some(new(0).origin), ..new(id) }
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
            assert!(matchmaking.is_empty() && matchmaking.venues_of_waiters.is_empty());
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
        assert_eq!(matchmaking.waiter_at(&Venue::Public).map(|it| it.id), Some(4));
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
