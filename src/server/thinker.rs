//! Where the computer thinks: off the runtime's thread, one step at a time, address by address.
//!
//! A step first takes its address's turn and then the server's. Tokio's locks are handed on in order
//! of asking, so it waits behind at most one step of each other address. The waiting futures are
//! the whole queue: a connection has two at most, and dropping one takes it out.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, Weak},
    thread,
};

use tokio::{sync::Mutex as Turn, task::spawn_blocking};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::lock::lock;
use crate::{
    game::SearchJob,
    net::{ClientAddress, Thinking},
};

#[derive(Clone, Default)]
pub struct Thinker {
    /// Whoever has this may use a thread, and the memory of a search.
    turn: Arc<Turn<()>>,
    lines: Arc<Mutex<HashMap<ClientAddress, Weak<Line>>>>,
}

/// The thoughts of one address. It lives as long as there are any.
struct Line {
    turn: Turn<()>,
    origin: ClientAddress,
    thinker: Thinker,
}

impl Thinker {
    pub fn start<T: Send + 'static>(
        &self,
        origin: ClientAddress,
        thought: SearchJob<T>,
    ) -> Thinking<T> {
        Thinking(AbortOnDropHandle::new(tokio::spawn(self.line_of(origin).think(thought))))
    }

    fn line_of(&self, origin: ClientAddress) -> Arc<Line> {
        let mut lines = lock(&self.lines);
        lines.get(&origin).and_then(Weak::upgrade).unwrap_or_else(|| {
            let line = Arc::new(Line { turn: Turn::new(()), origin, thinker: self.clone() });
            lines.insert(origin, Arc::downgrade(&line));
            line
        })
    }
}

impl Line {
    async fn think<T: Send + 'static>(self: Arc<Line>, mut thought: SearchJob<T>) -> T {
        loop {
            let step = match thought {
                SearchJob::Done(answer) => return answer,
                SearchJob::Step(step) => step,
            };
            let own_turn = self.turn.lock().await;
            let turn = self.thinker.turn.clone().lock_owned().await;
            // A thread cannot be aborted. So it is told to stop, and keeps the turn until it has.
            let aborted = CancellationToken::new();
            let _on_abort = aborted.clone().drop_guard();
            let is_wanted = move || {
                make_room_for_the_runtime();
                !aborted.is_cancelled()
            };
            let work = spawn_blocking(move || (step(&is_wanted), turn));
            let (next, turn) = work.await.expect("a search does not panic");
            // In this order, the address is back in the queue before the next step can end.
            drop((own_turn, turn));
            thought = next;
        }
    }
}

/// With one core, a move would wait out the search's time slice. With more, yielding would only
/// hand the search's time to other programs.
fn make_room_for_the_runtime() {
    static HAS_ONE_CORE: LazyLock<bool> =
        LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() == 1));
    if *HAS_ONE_CORE {
        thread::yield_now();
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let mut lines = lock(&self.thinker.lines);
        // On a runtime with many threads, a new line may have taken its place already.
        if lines.get(&self.origin).is_some_and(|line| line.strong_count() == 0) {
            lines.remove(&self.origin);
        }
    }
}

#[cfg(test)]
impl Thinker {
    pub fn is_idle(&self) -> bool {
        lock(&self.lines).is_empty()
    }

    /// No step is taken until the result is dropped.
    pub async fn occupy(&self) -> impl Drop + use<> {
        self.turn.clone().lock_owned().await
    }
}

#[cfg(test)]
mod tests {
    use std::{net::Ipv4Addr, sync::mpsc, time::Duration};

    use tokio::{sync::oneshot, task::yield_now, time::sleep};

    use super::*;

    type Diary = Arc<Mutex<String>>;

    fn from(address: u32) -> ClientAddress {
        ClientAddress::from(std::net::IpAddr::from(Ipv4Addr::from_bits(address)))
    }

    /// Writes one of `letters` in each step.
    fn spelling(letters: &'static str, diary: &Diary) -> SearchJob<()> {
        let (Some((letter, rest)), diary) = (letters.split_at_checked(1), diary.clone()) else {
            return SearchJob::Done(());
        };
        SearchJob::step(move |_| {
            lock(&diary).push_str(letter);
            spelling(rest, &diary)
        })
    }

    #[tokio::test(start_paused = true)]
    async fn addresses_take_turns_step_by_step_and_a_dropped_thought_takes_none() {
        let (thinker, diary) = (Thinker::default(), Diary::default());
        let (release, released) = mpsc::channel();
        let first = SearchJob::step(move |_| SearchJob::Done(released.recv()).map(drop));
        let mut all = vec![thinker.start(from(1), first)];
        for (address, letters) in [(1, "ad"), (1, "?"), (1, "b"), (1, "c"), (2, "12"), (3, "!")] {
            all.push(thinker.start(from(address), spelling(letters, &diary)));
        }
        yield_now().await;
        drop((all.remove(6), all.remove(2)));
        release.send(()).unwrap();
        futures::future::join_all(all).await;
        assert_eq!(*lock(&diary), "1a2bcd");
        // Paused time moves on only when every task has done what it can.
        sleep(Duration::from_millis(1)).await;
        assert!(thinker.is_idle());
    }

    #[tokio::test]
    async fn a_running_step_is_told_to_stop_and_the_next_waits_until_it_has() {
        let (thinker, diary) = (Thinker::default(), Diary::default());
        let ((begin, has_begun), own_diary) = (oneshot::channel(), diary.clone());
        let endless = SearchJob::step(move |is_wanted| {
            begin.send(()).unwrap();
            while is_wanted() {}
            lock(&own_diary).push('a');
            SearchJob::Done(())
        });
        let endless = thinker.start(from(1), endless);
        has_begun.await.unwrap();
        let next = thinker.start(from(2), spelling("b", &diary));
        drop(endless);
        next.await;
        assert_eq!(*lock(&diary), "ab");
    }
}
