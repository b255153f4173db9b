//! Read budgets, so that no client can keep the server from the others.
//!
//! Tokio polls sockets between rounds of tasks, so a move waits for all the work of one round. Its
//! own budget counts reads, and one read can hold hundreds of lines. So each address has a budget
//! of lines for a round. Once that is spent, its connections wait in a round-robin queue, which
//! releases one in each round. A round then stays short however much is sent, and an idle server
//! still gives a busy client all of its time.

use std::{
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
};

use futures::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::round::next_round;

/// An item of input costs one unit, and one more for each [`BYTES_PER_UNIT`].
const UNITS_PER_BUDGET: usize = 8;
const BYTES_PER_UNIT: usize = 32;

/// The server's queue of connections that have spent their budget.
#[derive(Clone)]
pub struct FairQueue {
    waiters: mpsc::UnboundedSender<oneshot::Sender<()>>,
    /// Advances only while a connection is queued, since until then no budget needs a refill.
    round: Arc<AtomicUsize>,
}

/// What the connections of one address have spent in one round.
#[derive(Default)]
pub struct SharedBudget {
    round: AtomicUsize,
    spent: AtomicUsize,
}

/// One connection's right to have input handled.
pub struct ReadBudget {
    queue: FairQueue,
    shared: Option<Arc<SharedBudget>>,
    state: State,
}

enum State {
    /// Input has paused since the connection last queued, so it may draw on its address's budget.
    Fresh,
    Queued(oneshot::Receiver<()>),
    /// The connection has this many units of its own.
    Own(usize),
}

impl FairQueue {
    /// Starts the queue's task, which ends when the last clone is dropped.
    pub fn start() -> FairQueue {
        // A connection is in the queue at most once, which bounds it.
        let (waiters, mut waiting) = mpsc::unbounded_channel();
        let round = Arc::new(AtomicUsize::new(0));
        let queue = FairQueue { waiters, round: round.clone() };
        tokio::spawn(async move {
            while let Some(next) = waiting.recv().await {
                next_round().await;
                round.fetch_add(1, Relaxed);
                let _ = next.send(());
            }
        });
        queue
    }

    /// With no `shared` budget, the connection counts as an address of its own.
    pub fn budget(&self, shared: Option<Arc<SharedBudget>>) -> ReadBudget {
        ReadBudget { queue: self.clone(), shared, state: State::Fresh }
    }

    /// Joins the queue, for work that costs as much as a whole budget.
    pub fn join(&self) -> oneshot::Receiver<()> {
        let (release, released) = oneshot::channel();
        let _ = self.waiters.send(release);
        released
    }
}

impl ReadBudget {
    /// Ready while an item may be handled. Poll only when there is one.
    pub fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        loop {
            self.state = match &mut self.state {
                State::Fresh => match self.spend_shared(0) {
                    Some(..UNITS_PER_BUDGET) => return Poll::Ready(()),
                    Some(_) => State::Own(0),
                    None => State::Own(UNITS_PER_BUDGET),
                },
                State::Own(1..) => return Poll::Ready(()),
                State::Own(0) => State::Queued(self.queue.join()),
                State::Queued(released) => {
                    let _ = ready!(released.poll_unpin(cx));
                    State::Own(UNITS_PER_BUDGET)
                }
            }
        }
    }

    /// Pays for an item of this many bytes.
    pub fn spend(&mut self, bytes: usize) {
        let units = 1 + bytes / BYTES_PER_UNIT;
        match &mut self.state {
            State::Own(left) => *left = left.saturating_sub(units),
            _ => _ = self.spend_shared(units),
        }
    }

    /// Waits until an item of this many bytes may be handled, and pays for it.
    pub async fn acquire(&mut self, bytes: usize) {
        poll_fn(|cx| self.poll_ready(cx)).await;
        self.spend(bytes);
    }

    pub fn input_paused(&mut self) {
        self.state = State::Fresh;
    }

    /// Returns what the address had spent in this round until now.
    fn spend_shared(&self, units: usize) -> Option<usize> {
        let (shared, round) = (self.shared.as_ref()?, self.queue.round.load(Relaxed));
        if shared.round.swap(round, Relaxed) != round {
            shared.spent.store(0, Relaxed);
        }
        Some(shared.spent.fetch_add(units, Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    /// Handles items of `bytes` until the budget is spent, and returns how many.
    fn items(budget: &mut ReadBudget, bytes: usize) -> usize {
        let mut cx = Context::from_waker(Waker::noop());
        let mut spend = || budget.poll_ready(&mut cx).map(|()| budget.spend(bytes));
        (0..100).take_while(|_| spend().is_ready()).count()
    }

    async fn next_release(queue: &FairQueue) {
        let round = queue.round.load(Relaxed);
        while queue.round.load(Relaxed) == round {
            next_round().await;
        }
    }

    #[tokio::test]
    async fn busy_connections_go_one_in_each_round_and_one_that_has_paused_goes_at_once() {
        let queue = FairQueue::start();
        let mut budgets = [(); 3].map(|()| queue.budget(None));
        assert_eq!(budgets.each_mut().map(|budget| items(budget, 2)), [8, 8, 8]);
        for expected in [[8, 0, 0], [0, 8, 0], [0, 0, 8], [8, 0, 0]] {
            next_release(&queue).await;
            assert_eq!(budgets.each_mut().map(|budget| items(budget, 2)), expected);
        }
        budgets[0].input_paused();
        assert_eq!(items(&mut budgets[0], 2), 8);
    }

    #[tokio::test]
    async fn long_items_spend_a_budget_sooner() {
        let queue = FairQueue::start();
        let taken = [31, 32, 1024].map(|bytes| items(&mut queue.budget(None), bytes));
        assert_eq!(taken, [8, 4, 1]);
    }

    #[tokio::test]
    async fn an_address_has_one_budget_in_a_round_for_all_who_do_not_queue() {
        let queue = FairQueue::start();
        let [address, other] = [(); 2].map(|()| Some(Arc::<SharedBudget>::default()));
        let newcomer = |shared: &Option<_>| items(&mut queue.budget(shared.clone()), 2);
        let mut hog = queue.budget(address.clone());
        assert_eq!((items(&mut hog, 2), newcomer(&address), newcomer(&other)), (8, 0, 8));
        next_release(&queue).await;
        assert_eq!((items(&mut hog, 2), newcomer(&address)), (8, 8));
    }
}
