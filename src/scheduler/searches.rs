//! Runs searches off the runtime's thread, one of each [`SearchKind`] at a time.
//!
//! A search takes two locks: that of its address, and then that of its kind. Tokio's mutex is
//! first in, first out. So an address's searches keep their order, and addresses take turns.

use std::{
    collections::HashMap,
    future::pending,
    net::IpAddr,
    sync::{Arc, Mutex, Weak},
};

use tokio::{sync::OwnedMutexGuard, task::spawn_blocking};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    game::{SearchJob, SearchKind},
    lock::lock,
};

/// A lock's kind of search, and its address, or `None` for the lock that all addresses share.
type LockKey = (SearchKind, Option<IpAddr>);

/// Has the locks that some search holds or waits for.
#[derive(Clone, Default)]
pub struct SearchScheduler(Arc<Mutex<HashMap<LockKey, Weak<tokio::sync::Mutex<()>>>>>);

/// Where the searches of one address wait.
#[derive(Clone)]
pub struct SearchQueue {
    address: IpAddr,
    scheduler: SearchScheduler,
}

/// A search that is waiting or running, or none. Dropping it stops the search.
pub struct Search<T>(Option<AbortOnDropHandle<T>>);

impl<T> Default for Search<T> {
    fn default() -> Search<T> {
        Search(None)
    }
}

impl<T: Send + 'static> Search<T> {
    /// Starts `job`, in place of any earlier one.
    pub fn start(&mut self, job: SearchJob<T>, queue: SearchQueue) {
        self.0 = Some(AbortOnDropHandle::new(tokio::spawn(queue.run(job))));
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn stop(&mut self) {
        self.0 = None;
    }

    /// Waits for the result, or for ever if there is no search. Cancel-safe.
    /// A panic in the search comes out here, and so costs one match or one player.
    pub async fn result(&mut self) -> T {
        let Some(task) = &mut self.0 else { return pending().await };
        let result = task.await.expect("a search does not panic");
        self.stop();
        result
    }
}

impl SearchScheduler {
    pub fn queue(&self, address: IpAddr) -> SearchQueue {
        SearchQueue { address, scheduler: self.clone() }
    }

    /// Whether no search is running or waiting.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        lock(&self.0).iter().all(|((_, address), it)| address.is_none() || it.strong_count() == 0)
    }

    /// Keeps every search waiting until the result is dropped.
    #[cfg(test)]
    pub async fn occupy(&self) -> impl Sized + use<> {
        futures::future::join_all(SearchKind::ALL.map(|kind| self.occupy_kind(kind))).await
    }

    #[cfg(test)]
    pub async fn occupy_kind(&self, kind: SearchKind) -> impl Sized + use<> {
        self.acquire((kind, None)).await
    }

    fn acquire(&self, key: LockKey) -> impl Future<Output = OwnedMutexGuard<()>> + use<> {
        let mut locks = lock(&self.0);
        locks.retain(|_, it| it.strong_count() > 0);
        let found = locks.get(&key).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(key, Arc::downgrade(&found));
        found.lock_owned()
    }
}

impl SearchQueue {
    async fn run<T: Send + 'static>(self, job: SearchJob<T>) -> T {
        let SearchJob::Pending(kind, run) = job else { return job.finish() };
        let own = self.scheduler.acquire((kind, Some(self.address))).await;
        let shared = self.scheduler.acquire((kind, None)).await;
        // A thread cannot be aborted. So it is told to stop, and keeps the locks until it has.
        let aborted = CancellationToken::new();
        let _on_abort = aborted.clone().drop_guard();
        let search = spawn_blocking(move || (run(&|| !aborted.is_cancelled()), shared, own));
        search.await.expect("a search does not panic").0
    }
}

#[cfg(test)]
mod tests {
    use std::{
        sync::{
            atomic::{AtomicUsize, Ordering},
            mpsc,
        },
        time::Duration,
    };

    use futures::future::join_all;
    use tokio::{
        sync::oneshot,
        task::yield_now,
        time::{sleep, timeout},
    };

    use super::{SearchKind::Review, *};
    use crate::launch::runtime;

    impl SearchQueue {
        fn start(&self, job: SearchJob<()>) -> impl Future + use<> {
            let mut search = Search::default();
            search.start(job, self.clone());
            async move { search.result().await }
        }
    }

    fn sending(letter: &'static str, log: &mpsc::Sender<&'static str>) -> SearchJob<()> {
        let log = log.clone();
        SearchJob::pending(Review, move |_| log.send(letter).unwrap())
    }

    #[tokio::test(start_paused = true)]
    async fn addresses_take_turns_each_in_its_order_and_a_dropped_search_takes_no_turn() {
        let (scheduler, (log, logged)) = (SearchScheduler::default(), mpsc::channel());
        let queues = [0, 1, 2].map(|it| scheduler.queue([it; 4].into()));
        let (release, released) = mpsc::channel();
        let first = SearchJob::pending(Review, move |_| released.recv().unwrap());
        let mut all = vec![queues[0].start(first)];
        for (address, letters) in [(0, "a ? b c d"), (1, "1 2"), (2, "!")] {
            all.extend(letters.split(' ').map(|it| queues[address].start(sending(it, &log))));
        }
        yield_now().await;
        drop((all.remove(8), all.remove(2)));
        release.send(()).unwrap();
        join_all(all).await;
        assert_eq!(String::from_iter(logged.try_iter()), "1a2bcd");
        // Paused time moves on only when every task has done what it can.
        sleep(Duration::from_millis(1)).await;
        assert!(scheduler.is_idle());
    }

    #[test]
    fn the_servers_runtime_runs_a_search_of_each_kind_at_once() {
        let queue = SearchScheduler::default().queue([0; 4].into());
        let all_running = Arc::new(AtomicUsize::new(0));
        let meeting = |kind| {
            let running = all_running.clone();
            SearchJob::pending(kind, move |is_wanted| {
                running.fetch_add(1, Ordering::Relaxed);
                while running.load(Ordering::Relaxed) < SearchKind::ALL.len() && is_wanted() {}
            })
        };
        runtime().unwrap().block_on(async {
            let all = join_all(SearchKind::ALL.map(|kind| queue.start(meeting(kind))));
            timeout(Duration::from_secs(60), all).await.expect("one search waits for another");
        });
    }

    #[tokio::test]
    async fn a_running_search_is_told_to_stop_and_the_next_waits_until_it_has() {
        let (scheduler, (log, logged)) = (SearchScheduler::default(), mpsc::channel());
        let ((begin, has_begun), own_log) = (oneshot::channel(), log.clone());
        let endless = SearchJob::pending(Review, move |is_wanted| {
            begin.send(()).unwrap();
            while is_wanted() {}
            own_log.send("a").unwrap();
        });
        let queues = [0, 1].map(|it| scheduler.queue([it; 4].into()));
        let endless = queues[0].start(endless);
        has_begun.await.unwrap();
        let next = queues[1].start(sending("b", &log));
        drop(endless);
        next.await;
        assert_eq!(String::from_iter(logged.try_iter()), "ab");
    }
}
