//! Runs searches off the runtime's thread, one step at a time, and round-robin among addresses.
//!
//! A step first takes its address's lock and then the worker's. Tokio's locks are fair, so it waits
//! behind at most one step of each other address. The waiting futures are the whole queue: a
//! connection has two at most, and dropping one takes it out.

use std::{
    pin::Pin,
    sync::{Arc, LazyLock},
    task::{Context, Poll},
    thread,
};

use tokio::{sync::Mutex, task::spawn_blocking};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::game::SearchJob;

#[derive(Clone, Default)]
pub struct SearchScheduler(Arc<Worker>);

#[derive(Default)]
struct Worker {
    /// Whoever holds this lock may use a thread, and the memory of a search. Only searches clone
    /// the `Arc`, so its count shows whether any is left.
    lock: Arc<Mutex<()>>,
}

/// Held by the one search of an address that may ask for the worker.
#[derive(Clone, Default)]
pub struct AddressLock(Arc<Mutex<()>>);

/// Where the searches of one address wait.
#[derive(Clone)]
pub struct SearchQueue {
    address: AddressLock,
    worker: Arc<Worker>,
}

/// The result of a search. Dropping this ends the search. A panic in the search comes out here, and
/// so costs one match or one guest.
pub struct SearchHandle<T>(AbortOnDropHandle<T>);

impl SearchScheduler {
    pub fn queue(&self, address: AddressLock) -> SearchQueue {
        SearchQueue { address, worker: self.0.clone() }
    }

    /// Whether no search is running or waiting.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0.lock) == 1
    }

    /// Keeps every step waiting until the result is dropped.
    #[cfg(test)]
    pub async fn occupy(&self) -> impl Drop {
        self.0.lock.lock().await
    }
}

impl SearchQueue {
    pub fn start<T: Send + 'static>(&self, job: SearchJob<T>) -> SearchHandle<T> {
        let search = run(job, self.address.clone(), self.worker.lock.clone());
        SearchHandle(AbortOnDropHandle::new(tokio::spawn(search)))
    }
}

impl<T> Future for SearchHandle<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        Pin::new(&mut self.0).poll(cx).map(|result| result.expect("a search does not panic"))
    }
}

async fn run<T: Send + 'static>(
    mut job: SearchJob<T>,
    address: AddressLock,
    worker: Arc<Mutex<()>>,
) -> T {
    loop {
        let step = match job {
            SearchJob::Done(result) => return result,
            SearchJob::Step(step) => step,
        };
        let address_lock = address.0.lock().await;
        let worker_lock = worker.clone().lock_owned().await;
        // A thread cannot be aborted. So it is told to stop, and keeps the lock until it has.
        let aborted = CancellationToken::new();
        let _on_abort = aborted.clone().drop_guard();
        let is_wanted = move || {
            yield_on_one_core();
            !aborted.is_cancelled()
        };
        let work = spawn_blocking(move || (step(&is_wanted), worker_lock));
        let (next, worker_lock) = work.await.expect("a search does not panic");
        // In this order, the address is back in the queue before the next step can end.
        drop((address_lock, worker_lock));
        job = next;
    }
}

/// With one core, a move would wait out the search's time slice. With more, yielding would only
/// hand the search's time to other programs.
fn yield_on_one_core() {
    static HAS_ONE_CORE: LazyLock<bool> =
        LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() == 1));
    if *HAS_ONE_CORE {
        thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::Duration};

    use tokio::{sync::oneshot, task::yield_now, time::sleep};

    use super::*;

    /// Sends one of `letters` in each step.
    fn spelling(letters: &'static str, log: &mpsc::Sender<&'static str>) -> SearchJob<()> {
        let (Some((letter, rest)), log) = (letters.split_at_checked(1), log.clone()) else {
            return SearchJob::Done(());
        };
        SearchJob::step(move |_| {
            log.send(letter).unwrap();
            spelling(rest, &log)
        })
    }

    #[tokio::test(start_paused = true)]
    async fn addresses_alternate_step_by_step_and_a_dropped_search_takes_no_step() {
        let (scheduler, (log, logged)) = (SearchScheduler::default(), mpsc::channel());
        let queues = [(); 3].map(|()| scheduler.queue(AddressLock::default()));
        let (release, released) = mpsc::channel();
        let first = SearchJob::step(move |_| SearchJob::Done(released.recv()).map(drop));
        let mut all = vec![queues[0].start(first)];
        for (address, letters) in [(0, "ad"), (0, "?"), (0, "b"), (0, "c"), (1, "12"), (2, "!")] {
            all.push(queues[address].start(spelling(letters, &log)));
        }
        yield_now().await;
        drop((all.remove(6), all.remove(2)));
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
        let endless = SearchJob::step(move |is_wanted| {
            begin.send(()).unwrap();
            while is_wanted() {}
            own_log.send("a").unwrap();
            SearchJob::Done(())
        });
        let endless = scheduler.queue(AddressLock::default()).start(endless);
        has_begun.await.unwrap();
        let next = scheduler.queue(AddressLock::default()).start(spelling("b", &log));
        drop(endless);
        next.await;
        assert_eq!(String::from_iter(logged.try_iter()), "ab");
    }
}
