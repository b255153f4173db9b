//! Many members served by one task, which polls only those that have been woken.
//!
//! Each member gets a waker of its own, which posts the member's key. `FuturesUnordered` works this
//! way too, but cannot give a member back by key, and `StreamMap` polls them all each time.

use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

use tokio::sync::mpsc;

pub struct WakeSet<K, T> {
    members: BTreeMap<K, (T, Arc<KeyWaker<K>>)>,
    post: mpsc::UnboundedSender<K>,
    posted: mpsc::UnboundedReceiver<K>,
}

struct KeyWaker<K> {
    key: K,
    /// Keeps a key from being posted twice, which bounds the channel.
    is_posted: AtomicBool,
    post: mpsc::UnboundedSender<K>,
}

impl<K: Copy> Wake for KeyWaker<K> {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_posted.swap(true, Ordering::AcqRel) {
            let _ = self.post.send(self.key);
        }
    }
}

impl<K: Copy + Ord + Send + Sync + 'static, T> WakeSet<K, T> {
    pub fn new() -> WakeSet<K, T> {
        let (post, posted) = mpsc::unbounded_channel();
        WakeSet { members: BTreeMap::new(), post, posted }
    }

    /// A new member starts out woken.
    pub fn insert(&mut self, key: K, member: T) {
        let waker = Arc::new(KeyWaker { key, is_posted: false.into(), post: self.post.clone() });
        waker.wake_by_ref();
        self.members.insert(key, (member, waker));
    }

    pub fn remove(&mut self, key: K) -> Option<T> {
        self.members.remove(&key).map(|(member, _)| member)
    }

    /// Gets a member and wakes it, since a change may give it something to do.
    pub fn get_mut(&mut self, key: K) -> Option<&mut T> {
        let (member, waker) = self.members.get_mut(&key)?;
        waker.wake_by_ref();
        Some(member)
    }

    /// Gets a member for a caller that only reads it, or goes on to [`WakeSet::try_run`].
    pub fn get_without_waking(&mut self, key: K) -> Option<&mut T> {
        self.members.get_mut(&key).map(|(member, _)| member)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn keys_where(&self, matches: impl Fn(K) -> bool) -> Vec<K> {
        self.members.keys().copied().filter(|&key| matches(key)).collect()
    }

    pub fn keys_from(&self, first: K) -> impl Iterator<Item = K> {
        self.members.range(first..).map(|(&key, _)| key)
    }

    /// The member that has been woken for longest. Cancel-safe.
    pub async fn woken(&mut self) -> K {
        loop {
            if let Some(key) = self.posted.recv().await
                && let Some((_, waker)) = self.members.get(&key)
            {
                waker.is_posted.swap(false, Ordering::AcqRel);
                return key;
            }
        }
    }

    /// Runs `work` on one member as far as it gets without waiting. If it does not finish, it is
    /// dropped, and the member is woken by whatever it was waiting for. So `work` must be
    /// cancel-safe, and must wait only on things that the member owns.
    pub fn try_run<R>(&mut self, key: K, work: impl AsyncFnOnce(&mut T) -> R) -> Option<R> {
        let (member, waker) = self.members.get_mut(&key)?;
        match pin!(work(member)).poll(&mut Context::from_waker(&Waker::from(waker.clone()))) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, StreamExt, channel::mpsc};

    use super::WakeSet;

    type Set = WakeSet<usize, mpsc::UnboundedReceiver<char>>;

    fn woken(set: &mut Set) -> Vec<usize> {
        std::iter::from_fn(|| set.woken().now_or_never()).collect()
    }

    fn receive(set: &mut Set, key: usize) -> Option<char> {
        set.try_run(key, async |member| member.next().await).flatten()
    }

    /// Three members that all wait for a message, and their senders.
    fn waiting() -> (Set, [mpsc::UnboundedSender<char>; 3]) {
        let mut set = Set::new();
        let senders = [0, 1, 2].map(|key| {
            let (sender, member) = mpsc::unbounded();
            set.insert(key, member);
            assert_eq!(woken(&mut set), [key], "a new member starts out woken");
            assert_eq!(receive(&mut set, key), None);
            sender
        });
        (set, senders)
    }

    #[test]
    fn only_members_with_something_to_do_come_up_in_the_order_of_their_waking() {
        let (mut set, senders) = waiting();
        senders[2].unbounded_send('a').unwrap();
        senders[0].unbounded_send('b').unwrap();
        assert_eq!(woken(&mut set), [2, 0]);
        assert_eq!([2, 0, 0].map(|key| receive(&mut set, key)), [Some('a'), Some('b'), None]);
        senders[0].unbounded_send('c').unwrap();
        assert_eq!(woken(&mut set), [0]);
    }

    #[test]
    fn a_member_comes_up_once_however_often_it_is_changed() {
        let (mut set, _senders) = waiting();
        for _ in 0..3 {
            set.get_mut(1).unwrap();
        }
        assert_eq!(woken(&mut set), [1]);
    }

    #[test]
    fn a_removed_member_is_given_back_and_does_not_come_up() {
        let (mut set, senders) = waiting();
        senders[1].unbounded_send('a').unwrap();
        let member = set.remove(1).unwrap();
        assert_eq!((woken(&mut set), receive(&mut set, 1)), (vec![], None));
        set.insert(1, member);
        assert_eq!((woken(&mut set), receive(&mut set, 1)), (vec![1], Some('a')));
    }
}
