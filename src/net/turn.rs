//! Taking turns, so that no client can keep the server from the others.
//!
//! Tokio polls sockets between *rounds* of tasks, so a move waits for all the work of one round.
//! In a round, each address may take a few steps through its input at once. A connection with more
//! to do joins a queue, which lets one through in each round. So a round stays short however much
//! is sent, and an idle server still gives a busy client all of its time.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
};

use futures::FutureExt;
use tokio::{
    sync::{mpsc, oneshot},
    task::yield_now,
};

/// A step is one line or other item of input, and one more for each [`BYTES_PER_STEP`].
const STEPS_PER_TURN: usize = 8;
const BYTES_PER_STEP: usize = 32;

/// What some connections have in common: the server's queue, and the count of their address.
pub struct Share {
    queue: mpsc::UnboundedSender<oneshot::Sender<()>>,
    /// Counts only while somebody queues. Until then, nobody needs to know.
    round: Arc<AtomicUsize>,
    address: Option<Steps>,
}

/// How many steps an address has taken in its latest round.
#[derive(Default)]
struct Steps {
    round: AtomicUsize,
    taken: AtomicUsize,
}

impl Share {
    /// Starts the queue's task, which ends with the last share. With this share, each connection
    /// counts as an address of its own.
    pub fn start() -> Arc<Share> {
        // A connection is in the queue at most once, which bounds it.
        let (queue, mut waiting) = mpsc::unbounded_channel();
        let round = Arc::new(AtomicUsize::new(0));
        let share = Arc::new(Share { queue, round: round.clone(), address: None });
        tokio::spawn(async move {
            while let Some(next) = waiting.recv().await {
                yield_now().await;
                round.fetch_add(1, Relaxed);
                let _ = next.send(());
            }
        });
        share
    }

    /// A share for all the connections of one address.
    pub fn for_an_address(&self) -> Arc<Share> {
        let (queue, round) = (self.queue.clone(), self.round.clone());
        Arc::new(Share { queue, round, address: Some(Steps::default()) })
    }

    /// The address's count for this round.
    fn steps_taken(&self) -> Option<&AtomicUsize> {
        let (steps, round) = (self.address.as_ref()?, self.round.load(Relaxed));
        if steps.round.swap(round, Relaxed) != round {
            steps.taken.store(0, Relaxed);
        }
        Some(&steps.taken)
    }
}

/// One connection's right to take steps.
pub struct Turn {
    share: Arc<Share>,
    state: State,
}

enum State {
    /// Input has paused since its last turn, so it need not queue while its address has steps left.
    Rested,
    Queued(oneshot::Receiver<()>),
    /// It has this many steps of its own.
    Running(usize),
}

impl Turn {
    pub fn new(share: Arc<Share>) -> Turn {
        Turn { share, state: State::Rested }
    }

    /// Ready while a step may be taken. Ask only when there is input for one.
    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        loop {
            self.state = match &mut self.state {
                State::Rested => match self.share.steps_taken().map(|it| it.load(Relaxed)) {
                    Some(..STEPS_PER_TURN) => return Poll::Ready(()),
                    Some(_) => State::Running(0),
                    None => State::Running(STEPS_PER_TURN),
                },
                State::Running(1..) => return Poll::Ready(()),
                State::Running(0) => {
                    let (call, called) = oneshot::channel();
                    let _ = self.share.queue.send(call);
                    State::Queued(called)
                }
                State::Queued(called) => {
                    let _ = ready!(called.poll_unpin(cx));
                    State::Running(STEPS_PER_TURN)
                }
            }
        }
    }

    /// A step has been taken, over this many bytes.
    pub fn count(&mut self, bytes: usize) {
        let steps = 1 + bytes / BYTES_PER_STEP;
        if let State::Running(left) = &mut self.state {
            *left = left.saturating_sub(steps);
        } else if let Some(taken) = self.share.steps_taken() {
            taken.fetch_add(steps, Relaxed);
        }
    }

    /// There is no more input.
    pub fn rest(&mut self) {
        self.state = State::Rested;
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    /// Takes steps of `bytes` until the turn is over, and returns how many.
    fn steps(turn: &mut Turn, bytes: usize) -> usize {
        let mut cx = Context::from_waker(Waker::noop());
        (0..100).take_while(|_| turn.poll(&mut cx).map(|()| turn.count(bytes)).is_ready()).count()
    }

    async fn next_round(share: &Share) {
        let round = share.round.load(Relaxed);
        while share.round.load(Relaxed) == round {
            yield_now().await;
        }
    }

    #[tokio::test]
    async fn busy_connections_go_one_in_each_round_and_a_rested_one_goes_at_once() {
        let share = Share::start();
        let mut turns = [(); 3].map(|()| Turn::new(share.clone()));
        assert_eq!(turns.each_mut().map(|turn| steps(turn, 2)), [8, 8, 8]);
        for expected in [[8, 0, 0], [0, 8, 0], [0, 0, 8], [8, 0, 0]] {
            next_round(&share).await;
            assert_eq!(turns.each_mut().map(|turn| steps(turn, 2)), expected);
        }
        turns[0].rest();
        assert_eq!(steps(&mut turns[0], 2), 8);
    }

    #[tokio::test]
    async fn long_steps_make_a_short_turn() {
        let share = Share::start();
        let taken = [31, 32, 1024].map(|bytes| steps(&mut Turn::new(share.clone()), bytes));
        assert_eq!(taken, [8, 4, 1]);
    }

    #[tokio::test]
    async fn an_address_has_one_turn_in_a_round_for_all_who_do_not_queue() {
        let server = Share::start();
        let (address, other) = (server.for_an_address(), server.for_an_address());
        let newcomer = |share: &Arc<Share>| steps(&mut Turn::new(share.clone()), 2);
        let mut hog = Turn::new(address.clone());
        assert_eq!((steps(&mut hog, 2), newcomer(&address), newcomer(&other)), (8, 0, 8));
        next_round(&server).await;
        assert_eq!((steps(&mut hog, 2), newcomer(&address)), (8, 8));
    }
}
