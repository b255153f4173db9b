//! Runs searches off the runtime's thread, one step at a time, in the order of a [`StepQueue`].

use std::{
    future::pending,
    net::IpAddr,
    sync::{Arc, Mutex},
};

use tokio::{sync::oneshot, task::spawn_blocking};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::step_queue::{Flow, StepQueue};
use crate::{game::SearchJob, lock::lock};

/// Smaller steps count as this size, which takes about two milliseconds. Starting a step has a cost
/// of its own, and each further size could claim a share of the worker.
const LEAST_WORK: u32 = 150_000;

#[derive(Clone, Default)]
pub struct SearchScheduler(Arc<Mutex<Worker>>);

#[derive(Default)]
struct Worker {
    is_busy: bool,
    waiting: StepQueue<oneshot::Sender<Permit>>,
}

/// The right to a thread, and to the memory of a search. Dropping it passes it on.
struct Permit {
    scheduler: SearchScheduler,
    flow: Flow,
}

/// Where the searches of one address wait.
#[derive(Clone)]
pub struct SearchQueue {
    address: IpAddr,
    scheduler: SearchScheduler,
}

/// A search that runs one step at a time. Dropping it stops the step.
pub struct Search<T> {
    step: Option<AbortOnDropHandle<SearchJob<T>>>,
}

impl<T> Default for Search<T> {
    fn default() -> Search<T> {
        Search { step: None }
    }
}

impl<T: Send + 'static> Search<T> {
    /// Starts the next step of `job`, in place of any that is running.
    pub fn start(&mut self, job: SearchJob<T>, queue: SearchQueue) {
        self.step = Some(AbortOnDropHandle::new(tokio::spawn(queue.run(job))));
    }

    pub fn is_running(&self) -> bool {
        self.step.is_some()
    }

    pub fn stop(&mut self) {
        self.step = None;
    }

    /// Waits for the running step, or for ever if there is none, and returns the rest of the job.
    /// Cancel-safe. A panic in the step comes out here, and so costs one match or one player.
    pub async fn next_step(&mut self) -> SearchJob<T> {
        let Some(step) = &mut self.step else { return pending().await };
        let rest = step.await.expect("a search does not panic");
        self.stop();
        rest
    }
}

impl SearchScheduler {
    pub fn queue(&self, address: IpAddr) -> SearchQueue {
        SearchQueue { address, scheduler: self.clone() }
    }

    /// Whether no search is running or waiting, apart from [`SearchScheduler::occupy`].
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        let waiting = &mut lock(&self.0).waiting;
        waiting.retain(|it| !it.is_closed());
        waiting.is_empty()
    }

    /// Keeps every step waiting until the result is dropped.
    #[cfg(test)]
    pub async fn occupy(&self) -> impl Drop {
        self.acquire(Flow { address: [0; 4].into(), work: 0 }).await
    }

    async fn acquire(&self, flow: Flow) -> Permit {
        let (grant, granted) = oneshot::channel();
        lock(&self.0).waiting.push(flow, grant);
        self.dispatch();
        granted.await.expect("the scheduler outlives its steps")
    }

    /// Forgets the steps that have been dropped, and starts the next one if the worker is free.
    fn dispatch(&self) {
        let mut worker = lock(&self.0);
        worker.waiting.retain(|it| !it.is_closed());
        if !worker.is_busy
            && let Some((flow, grant)) = worker.waiting.pop()
        {
            worker.is_busy = true;
            // A permit that cannot be delivered is dropped here, which takes the lock.
            drop(worker);
            let _ = grant.send(Permit { scheduler: self.clone(), flow });
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut worker = lock(&self.scheduler.0);
        worker.waiting.finish(self.flow);
        worker.is_busy = false;
        drop(worker);
        self.scheduler.dispatch();
    }
}

impl SearchQueue {
    async fn run<T: Send + 'static>(self, job: SearchJob<T>) -> SearchJob<T> {
        let SearchJob::Step { work, run, .. } = job else { return job };
        let flow = Flow { address: self.address, work: work.max(LEAST_WORK) };
        let permit = self.scheduler.acquire(flow).await;
        // A thread cannot be aborted. So it is told to stop, and keeps the permit until it has.
        let aborted = CancellationToken::new();
        let _on_abort = aborted.clone().drop_guard();
        let is_wanted = move || !aborted.is_cancelled();
        let step = spawn_blocking(move || (run(&is_wanted), permit));
        step.await.expect("a search does not panic").0
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::Duration};

    use tokio::{task::yield_now, time::sleep};

    use super::*;

    impl SearchQueue {
        fn start(&self, job: SearchJob<()>) -> impl Future + use<> {
            let mut search = Search::default();
            search.start(job, self.clone());
            async move { search.next_step().await }
        }
    }

    /// A job of one step, which sends `letter`.
    fn sending(letter: &'static str, log: &mpsc::Sender<&'static str>) -> SearchJob<()> {
        let log = log.clone();
        SearchJob::step(1, move |_| SearchJob::Done(log.send(letter)).map(Result::unwrap))
    }

    #[tokio::test(start_paused = true)]
    async fn addresses_alternate_step_by_step_and_a_dropped_search_takes_no_step() {
        let (scheduler, (log, logged)) = (SearchScheduler::default(), mpsc::channel());
        let queues = [0, 1, 2].map(|it| scheduler.queue([it; 4].into()));
        let (release, released) = mpsc::channel();
        let first = SearchJob::step(1, move |_| SearchJob::Done(released.recv()).map(drop));
        let mut all = vec![queues[0].start(first)];
        for (address, letters) in [(0, "a ? b c d"), (1, "1 2"), (2, "!")] {
            all.extend(letters.split(' ').map(|it| queues[address].start(sending(it, &log))));
        }
        yield_now().await;
        drop((all.remove(8), all.remove(2)));
        release.send(()).unwrap();
        futures::future::join_all(all).await;
        assert_eq!(String::from_iter(logged.try_iter()), "1a2bcd");
        // Paused time moves on only when every task has done what it can.
        sleep(Duration::from_millis(1)).await;
        assert!(scheduler.is_idle());
    }

    #[tokio::test]
    async fn a_running_step_is_told_to_stop_and_the_next_waits_until_it_has() {
        let (scheduler, (log, logged)) = (SearchScheduler::default(), mpsc::channel());
        let ((begin, has_begun), own_log) = (oneshot::channel(), log.clone());
        let endless = SearchJob::step(1, move |is_wanted| {
            begin.send(()).unwrap();
            while is_wanted() {}
            own_log.send("a").unwrap();
            SearchJob::Done(())
        });
        let endless = scheduler.queue([0; 4].into()).start(endless);
        has_begun.await.unwrap();
        let next = scheduler.queue([1; 4].into()).start(sending("b", &log));
        drop(endless);
        next.await;
        assert_eq!(String::from_iter(logged.try_iter()), "ab");
    }
}
