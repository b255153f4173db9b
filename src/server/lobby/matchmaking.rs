//! Who meets whom in the public queue. This is a plain state machine over ids, which never touches
//! a player.

use std::collections::BTreeMap;

use super::seeker::Seeker;
use crate::{
    game::{ByMark, Variant},
    net::ClientAddress,
    protocol::PlayerId,
    server::{directory::RoomId, mail::KeptWaiting},
};

#[derive(Default)]
pub struct Matchmaking {
    /// Two people in one pool make a game, so each holds at most one.
    waiters: BTreeMap<Pool, Seeker>,
    pools_of_waiters: BTreeMap<PlayerId, Pool>,
    /// The players whose opponent is away, by room. Two of one variant make a game, so there are
    /// few.
    kept_waiting: Vec<(RoomId, KeptWaiting)>,
}

/// Who can be paired.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pool {
    Queue(Variant),
    /// For those who are confined to their own address.
    Address(ClientAddress, Variant),
}

impl Matchmaking {
    /// Pairs `newcomer` with whoever waits, or leaves them waiting.
    pub fn arrive(&mut self, newcomer: Seeker) -> Option<ByMark<PlayerId>> {
        let Some(waiter) = self.opponent_for(&newcomer) else {
            let pool = match newcomer.is_confined {
                true => Pool::Address(newcomer.address, newcomer.variant),
                false => Pool::Queue(newcomer.variant),
            };
            self.waiters.insert(pool, newcomer);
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

    /// Whom `newcomer` would meet.
    pub fn opponent_for(&self, newcomer: &Seeker) -> Option<Seeker> {
        let &Seeker { address, variant, is_confined, .. } = newcomer;
        (self.waiter_for(variant).filter(|it| !is_confined || it.address == address))
            .or_else(|| self.waiters.get(&Pool::Address(address, variant)).copied())
    }

    /// Who waits for `variant`, and may meet anyone.
    pub fn waiter_for(&self, variant: Variant) -> Option<Seeker> {
        self.waiters.get(&Pool::Queue(variant)).copied()
    }

    pub fn set_kept_waiting(&mut self, room: RoomId, kept_waiting: Option<KeptWaiting>) {
        self.kept_waiting.retain(|&(it, _)| it != room);
        self.kept_waiting.extend(kept_waiting.map(|it| (room, it)));
    }

    /// The games whose player need not be kept waiting any longer, since they could be paired with
    /// someone in the queue, or with another who is kept waiting.
    pub fn take_games_to_cancel(&mut self) -> Vec<RoomId> {
        let all = self.kept_waiting.clone();
        let has_opponent =
            |&mut (room, KeptWaiting { address, variant }): &mut (RoomId, KeptWaiting)| {
                let pools = [Pool::Queue(variant), Pool::Address(address, variant)];
                pools.iter().any(|pool| self.waiters.contains_key(pool))
                    || all.iter().any(|&(other, it)| it.variant == variant && other != room)
            };
        self.kept_waiting.extract_if(.., has_opponent).map(|(room, _)| room).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.waiters.is_empty() && self.kept_waiting.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use tokio::time::Instant;

    use super::*;

    fn new(id: PlayerId) -> Seeker {
        let address = IpAddr::from([127, 0, 0, 1]).into();
        Seeker {
            id,
            address,
            variant: Variant::Standard,
            arrived: Instant::now(),
            cancelled_by: None,
            is_confined: false,
        }
    }

    fn rejoining(id: PlayerId) -> Seeker {
        Seeker { cancelled_by: Some(new(0).address), ..new(id) }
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
            assert_eq!(matchmaking.arrive(waiter), None);
            assert_eq!(matchmaking.arrive(newcomer), Some(ByMark { x, o }));
            assert!(matchmaking.is_empty() && matchmaking.pools_of_waiters.is_empty());
        }
    }

    #[test]
    fn each_variant_has_a_queue_of_its_own_also_for_those_who_are_kept_waiting() {
        let mut matchmaking = Matchmaking::default();
        let ultimate = |id| Seeker { variant: Variant::Ultimate, ..new(id) };
        matchmaking.set_kept_waiting(
            7,
            Some(KeptWaiting { address: new(0).address, variant: Variant::Standard }),
        );
        assert_eq!(matchmaking.arrive(ultimate(1)), None);
        assert!(matchmaking.take_games_to_cancel().is_empty());
        assert_eq!(matchmaking.arrive(new(2)), None);
        assert_eq!(matchmaking.take_games_to_cancel(), [7]);
        assert_eq!(matchmaking.arrive(ultimate(3)), Some(ByMark { x: 1, o: 3 }));
        matchmaking.leave(2);
        assert_eq!(matchmaking.arrive(new(4)), None);
    }
}
