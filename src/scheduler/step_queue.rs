//! The order in which the steps of searches run.
//!
//! Steps of one size form a class. Classes share the worker by work done, with start-time fair
//! queueing, so a low level never waits behind level 8, and yet takes no more than its share.
//! Within a class, addresses go round-robin.

use std::{collections::BTreeMap, net::IpAddr};

/// The steps of one size from one address, which run in their order of arrival.
#[derive(Clone, Copy, PartialEq)]
pub struct Flow {
    pub address: IpAddr,
    pub work: u32,
}

pub struct StepQueue<T> {
    /// In order of arrival. A connection has two at most, so scanning them is cheap enough.
    steps: Vec<Step<T>>,
    /// For each size, the virtual time at which its latest step ends.
    finish_times: BTreeMap<u32, u64>,
    /// The virtual time at which the latest step started.
    now: u64,
    places_given: u64,
}

struct Step<T> {
    flow: Flow,
    /// The flow's place in the round-robin.
    place: u64,
    item: T,
}

impl<T> Default for StepQueue<T> {
    fn default() -> StepQueue<T> {
        StepQueue { steps: Vec::new(), finish_times: BTreeMap::new(), now: 0, places_given: 0 }
    }
}

impl<T> StepQueue<T> {
    pub fn push(&mut self, flow: Flow, item: T) {
        let place = self.steps.iter().find(|it| it.flow == flow).map(|it| it.place);
        let place = place.unwrap_or_else(|| self.last_place());
        self.steps.push(Step { flow, place, item });
    }

    pub fn pop(&mut self) -> Option<(Flow, T)> {
        let rank = |it: &Step<T>| (self.start(it.flow), it.flow.work, it.place);
        let (index, _) = self.steps.iter().enumerate().min_by_key(|(_, it)| rank(it))?;
        let Step { flow, item, .. } = self.steps.remove(index);
        self.now = self.start(flow);
        self.finish_times.insert(flow.work, self.now + u64::from(flow.work));
        Some((flow, item))
    }

    /// A step of `flow` has ended. Its others go behind all who have come meanwhile.
    pub fn finish(&mut self, flow: Flow) {
        let place = self.last_place();
        self.steps.iter_mut().filter(|it| it.flow == flow).for_each(|it| it.place = place);
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&T) -> bool) {
        self.steps.retain(|it| is_wanted(&it.item));
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    fn start(&self, flow: Flow) -> u64 {
        self.finish_times.get(&flow.work).map_or(self.now, |&finish| finish.max(self.now))
    }

    fn last_place(&mut self) -> u64 {
        self.places_given += 1;
        self.places_given
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flow(address: u8, work: u32) -> Flow {
        Flow { address: [192, 0, 2, address].into(), work }
    }

    #[test]
    fn short_steps_wait_only_for_the_running_step_from_any_address() {
        for addresses in [1, 30] {
            let mut queue = StepQueue::default();
            (0..30).for_each(|it| queue.push(flow(it % addresses, 6000), "long"));
            for _ in 0..29 {
                let (running, name) = queue.pop().unwrap();
                (0..16).for_each(|_| queue.push(flow(0, 1), "short"));
                queue.finish(running);
                let next = [(); 16].map(|()| queue.pop().unwrap().1);
                assert_eq!((name, next), ("long", ["short"; 16]));
            }
        }
    }

    #[test]
    fn endless_short_steps_get_half_of_the_work() {
        let mut queue = StepQueue::default();
        (0..10).for_each(|_| queue.push(flow(0, 100), ()));
        let short = (0..1010).filter(|&it| {
            queue.push(flow(it as u8, 1), ());
            queue.pop().unwrap().0.work == 1
        });
        assert_eq!(short.count(), 1000);
    }
}
