//! The public queue: who meets whom. It knows players only by their numbers.
//!
//! Whoever has waited longest is X. Four rules protect that against games that are never played:
//!
//! 1. A player whose game is cancelled goes back to the front.
//! 2. An address that has lately cancelled a game is *held* for [`HOLD_TIME`] before it is paired.
//!    A health check has hung up by then.
//! 3. A player whose game a persistent address cancels *avoids* it for [`AVOID_TIME`]. They are
//!    then still waiting when the next honest player comes.
//! 4. A game whose first move is overdue is cancelled once its other player could have another.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Duration,
};

use tokio::time::Instant;

use super::cancellations::Cancellations;
use crate::{
    deadline::earliest,
    game::{ByMark, Variant},
    net::{ClientAddress, Player, Timer},
    protocol::{Key, PlayerId, Refusal, Route},
    server::{
        context::Context,
        directory::RoomId,
        secrets::{IssuedKey, KeyTarget, Keys},
    },
};

const HOLD_TIME: Duration = Duration::from_millis(250);
const AVOID_TIME: Duration = Duration::from_secs(60);

pub struct Queue {
    seekers: BTreeMap<PlayerId, Seeker>,
    /// Those who may be paired now, in order. Any two who suit each other leave, so there are few.
    ready: Vec<PlayerId>,
    /// Those who are held, by their time of arrival.
    held: BTreeSet<(Instant, PlayerId)>,
    /// The games whose first move is overdue, with the variant that the other player would like.
    kept_waiting: Vec<(RoomId, Variant)>,
    cancellations: Cancellations,
    /// If one address may stand for many people, nobody avoids it.
    addresses_are_shared: bool,
    keys: Keys,
    timer: Timer,
}

/// Someone who wants a game.
pub struct Seeker {
    id: PlayerId,
    address: ClientAddress,
    variant: Variant,
    arrived: Instant,
    /// The address of the opponent who has cancelled their last game, if that is why they wait.
    cancelled_by: Option<ClientAddress>,
    avoids: Option<ClientAddress>,
    /// Others can cancel game after game, so a player who is behind gets no next one yet.
    is_behind: bool,
    has_been_told_of_delay: bool,
    /// A browser has a key, so that it can reconnect without meeting its own dead link.
    is_web: bool,
    key: Option<IssuedKey>,
}

impl Seeker {
    pub fn of(
        player: &Player,
        key: Option<IssuedKey>,
        cancelled_by: Option<ClientAddress>,
    ) -> Seeker {
        Seeker {
            id: player.id(),
            address: player.permit.address(),
            variant: player.session.profile.variant(),
            arrived: Instant::now(),
            cancelled_by,
            avoids: None,
            is_behind: cancelled_by.is_some() && player.session.status().is_behind,
            has_been_told_of_delay: false,
            is_web: player.session.profile.is_web(),
            key,
        }
    }

    fn avoids(&self, other: &Seeker) -> bool {
        self.variant == other.variant && self.avoids == Some(other.address)
    }

    fn suits(&self, other: &Seeker) -> bool {
        self.variant == other.variant && !self.avoids(other) && !other.avoids(self)
    }
}

impl Queue {
    pub fn new(context: &Context) -> Queue {
        Queue {
            seekers: BTreeMap::new(),
            ready: Vec::new(),
            held: BTreeSet::new(),
            kept_waiting: Vec::new(),
            cancellations: Cancellations::default(),
            addresses_are_shared: context.config.addresses_are_shared(),
            keys: context.keys.clone(),
            timer: Timer::default(),
        }
    }

    /// Returns the key to the seeker's place, if they have one.
    pub fn add(&mut self, mut seeker: Seeker, now: Instant) -> Option<Key> {
        let (id, target) = (seeker.id, KeyTarget::Queue(seeker.id));
        seeker.key = seeker.key.inspect(|key| key.retarget(target));
        if seeker.is_web {
            seeker.key.get_or_insert_with(|| self.keys.issue(target));
        }
        seeker.avoids = (seeker.cancelled_by)
            .filter(|&by| by != seeker.address && self.cancellations.is_persistent(by, now));
        let key = seeker.key.as_ref().map(IssuedKey::key);
        self.seekers.insert(id, seeker);
        self.line_up(id, now);
        key
    }

    /// Removes a player if they are in the queue, and returns their key.
    pub fn remove(&mut self, id: PlayerId) -> Option<IssuedKey> {
        let seeker = self.seekers.remove(&id)?;
        self.ready.retain(|&it| it != id);
        // They would have cancelled a game, so a health check is remembered for as long as it runs.
        if self.held.remove(&(seeker.arrived, id)) {
            self.cancellations.add(seeker.address, false, Instant::now());
        }
        seeker.key
    }

    /// The next two to meet. They stay in the queue until they are removed.
    pub fn next_pair(&mut self, now: Instant) -> Option<ByMark<PlayerId>> {
        for id in &self.ready {
            let Some(seeker) = self.seekers.get_mut(id) else { continue };
            seeker.avoids.take_if(|_| seeker.arrived + AVOID_TIME <= now);
        }
        loop {
            let pair = self.pairs().find(|(x, o)| x.suits(o));
            if let Some((x, o)) = pair {
                return Some(ByMark { x: x.id, o: o.id });
            }
            self.held.first().filter(|&&(arrived, _)| arrived + HOLD_TIME <= now)?;
            self.ready.extend(self.held.pop_first().map(|(_, id)| id));
        }
    }

    /// Waits until time alone may have made a pair. Cancel-safe.
    pub async fn changed(&mut self) {
        let released = self.held.first().map(|&(arrived, _)| arrived + HOLD_TIME);
        let avoiders = self.ready().filter(|it| it.avoids.is_some());
        let forgiven = avoiders.map(|it| it.arrived + AVOID_TIME).min();
        self.timer.until(earliest(released, forgiven)).await;
    }

    /// Someone who would have a game if their address were not avoided, and how long that may last.
    /// Each is returned once.
    pub fn next_delayed(&mut self, now: Instant) -> Option<(PlayerId, Duration)> {
        let both_ways = self.pairs().flat_map(|(x, o)| [(x, o), (o, x)]);
        let mut untold = both_ways.filter(|(by, it)| by.avoids(it) && !it.has_been_told_of_delay);
        let (id, end) = untold.next().map(|(by, it)| (it.id, by.arrived + AVOID_TIME))?;
        drop(untold);
        self.seekers.get_mut(&id)?.has_been_told_of_delay = true;
        Some((id, end - now))
    }

    /// A player has caught up with their output.
    pub fn resume(&mut self, id: PlayerId, now: Instant) {
        if self.seekers.get_mut(&id).is_some_and(|it| mem::take(&mut it.is_behind)) {
            self.line_up(id, now);
        }
    }

    /// Refuses a route that leads to the place which the player has.
    pub fn check(&self, id: PlayerId, route: &Route) -> Result<(), Refusal> {
        let key = self.seekers.get(&id).and_then(|it| it.key.as_ref());
        let is_own = key.is_some_and(|key| *route == Route::Return(key.key()));
        if is_own { Err(Refusal::OwnSeat) } else { Ok(()) }
    }

    /// A player from `by` has cancelled the game of one from `victim`.
    pub fn note_cancelled(&mut self, by: ClientAddress, victim: ClientAddress, now: Instant) {
        self.cancellations.add(by, by != victim && !self.addresses_are_shared, now);
        // The next connection from that address may be in the queue already.
        mem::take(&mut self.ready).into_iter().for_each(|id| self.line_up(id, now));
    }

    pub fn set_kept_waiting(&mut self, room: RoomId, variant: Option<Variant>) {
        self.kept_waiting.retain(|&(it, _)| it != room);
        self.kept_waiting.extend(variant.map(|it| (room, it)));
    }

    /// The games whose player need not be kept waiting any longer, since they could be paired with
    /// someone in the queue, or with another who is kept waiting.
    pub fn take_games_to_cancel(&mut self) -> Vec<RoomId> {
        let all = mem::take(&mut self.kept_waiting);
        let has_opponent = |&(room, variant): &(RoomId, Variant)| {
            self.ready().any(|it| it.variant == variant)
                || all.iter().any(|&(other, wanted)| wanted == variant && other != room)
        };
        let to_cancel: Vec<_>;
        (to_cancel, self.kept_waiting) = all.iter().copied().partition(has_opponent);
        to_cancel.into_iter().map(|(room, _)| room).collect()
    }

    /// Everyone who waits, in the order in which they have connected.
    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.seekers.keys().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.seekers.is_empty() && self.kept_waiting.is_empty()
    }

    /// Puts a seeker among those who are held or those who are ready, unless they are behind.
    fn line_up(&mut self, id: PlayerId, now: Instant) {
        let Some(seeker) = self.seekers.get(&id).filter(|it| !it.is_behind) else { return };
        if seeker.cancelled_by.is_some() {
            // Those whose games were cancelled keep the order in which they connected.
            let is_ahead = |it: &&Seeker| it.cancelled_by.is_some() && it.id < id;
            self.ready.insert(self.ready().take_while(is_ahead).count(), id);
        } else if now < seeker.arrived + HOLD_TIME
            && self.cancellations.has_recent(seeker.address, now)
        {
            self.held.insert((seeker.arrived, id));
        } else {
            self.ready.push(id);
        }
    }

    fn ready(&self) -> impl Iterator<Item = &Seeker> {
        self.ready.iter().filter_map(|id| self.seekers.get(id))
    }

    /// Every two who are ready, the earlier first.
    fn pairs(&self) -> impl Iterator<Item = (&Seeker, &Seeker)> {
        let later_than = move |(index, x)| self.ready().skip(index + 1).map(move |o| (x, o));
        self.ready().enumerate().flat_map(later_than)
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;
    use crate::server::Config;

    fn new(id: PlayerId) -> Seeker {
        Seeker {
            id,
            address: IpAddr::from([127, 0, 0, 1]).into(),
            variant: Variant::Standard,
            arrived: Instant::now(),
            cancelled_by: None,
            avoids: None,
            is_behind: false,
            has_been_told_of_delay: false,
            is_web: false,
            key: None,
        }
    }

    fn requeued(id: PlayerId) -> Seeker {
        Seeker { cancelled_by: Some(new(0).address), ..new(id) }
    }

    fn pair_after(queue: &mut Queue, seeker: Seeker) -> Option<ByMark<PlayerId>> {
        queue.add(seeker, Instant::now());
        queue.next_pair(Instant::now())
    }

    #[test]
    fn whoever_came_first_is_x_and_a_cancelled_game_costs_nobody_their_place() {
        for (waiter, newcomer, x, o) in [
            (new(2), new(1), 2, 1),
            (requeued(2), new(1), 2, 1),
            (new(1), requeued(2), 2, 1),
            (requeued(1), requeued(2), 1, 2),
            (requeued(2), requeued(1), 1, 2),
        ] {
            let queue = &mut Queue::new(&Context::new(Config::DEFAULT));
            assert_eq!(pair_after(queue, waiter), None);
            assert_eq!(pair_after(queue, newcomer), Some(ByMark { x, o }));
        }
    }

    #[test]
    fn each_variant_has_a_queue_of_its_own_also_for_those_who_are_kept_waiting() {
        let queue = &mut Queue::new(&Context::new(Config::DEFAULT));
        let ultimate = |id| Seeker { variant: Variant::Ultimate, ..new(id) };
        queue.set_kept_waiting(7, Some(Variant::Standard));
        assert_eq!(pair_after(queue, ultimate(1)), None);
        assert!(queue.take_games_to_cancel().is_empty());
        assert_eq!(pair_after(queue, new(2)), None);
        assert_eq!(queue.take_games_to_cancel(), [7]);
        assert_eq!(pair_after(queue, ultimate(3)), Some(ByMark { x: 1, o: 3 }));
    }
}
