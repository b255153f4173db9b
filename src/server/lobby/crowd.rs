//! Many pollable things in one task, at a cost that does not grow with their number.
//!
//! Each member gets a waker of its own, which posts the member's id, so only those with something
//! to do are polled. `FuturesUnordered` works this way too, but cannot give a member back by id,
//! and `StreamMap` polls every member on each wake-up.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
};

use tokio::sync::mpsc;

use crate::protocol::PlayerId;

pub struct Crowd<T> {
    members: HashMap<PlayerId, (T, Arc<Bell>)>,
    ring: mpsc::UnboundedSender<PlayerId>,
    rung: mpsc::UnboundedReceiver<PlayerId>,
}

struct Bell {
    id: PlayerId,
    /// Keeps an id from being posted again before it is served, which bounds the channel.
    is_ringing: AtomicBool,
    ring: mpsc::UnboundedSender<PlayerId>,
}

impl Wake for Bell {
    fn wake(self: Arc<Bell>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Bell>) {
        if !self.is_ringing.swap(true, Ordering::AcqRel) {
            let _ = self.ring.send(self.id);
        }
    }
}

impl<T> Crowd<T> {
    pub fn new() -> Crowd<T> {
        let (ring, rung) = mpsc::unbounded_channel();
        Crowd { members: HashMap::new(), ring, rung }
    }

    /// A new member starts out woken.
    pub fn insert(&mut self, id: PlayerId, member: T) {
        let bell =
            Arc::new(Bell { id, is_ringing: AtomicBool::new(false), ring: self.ring.clone() });
        bell.wake_by_ref();
        self.members.insert(id, (member, bell));
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<T> {
        self.members.remove(&id).map(|(member, _)| member)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn ids_where(&self, matches: impl Fn(&T) -> bool) -> Vec<PlayerId> {
        self.members.iter().filter(|(_, (member, _))| matches(member)).map(|(&id, _)| id).collect()
    }

    /// Appends up to `limit` ids that are due for [`Crowd::poll`].
    pub fn poll_woken(
        &mut self,
        cx: &mut Context,
        ids: &mut Vec<PlayerId>,
        limit: usize,
    ) -> Poll<()> {
        self.rung.poll_recv_many(cx, ids, limit).map(drop)
    }

    /// Runs `poll` on one member, with that member's waker. One that has left is `Pending`.
    pub fn poll<R>(
        &mut self,
        id: PlayerId,
        poll: impl FnOnce(&mut T, &mut Context) -> Poll<R>,
    ) -> Poll<R> {
        let Some((member, bell)) = self.members.get_mut(&id) else { return Poll::Pending };
        bell.is_ringing.swap(false, Ordering::AcqRel);
        poll(member, &mut Context::from_waker(&Waker::from(bell.clone())))
    }
}
