//! A timer whose deadline is optional. Moving the deadline costs far less than a new `sleep` does.

use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::time::{Instant, Sleep, sleep_until};

#[derive(Default)]
pub struct Timer(Option<Pin<Box<Sleep>>>);

impl Timer {
    /// Ready once `deadline` has come, and never if there is none.
    pub(super) fn poll_until(
        &mut self,
        cx: &mut Context<'_>,
        deadline: Option<Instant>,
    ) -> Poll<()> {
        match (&mut self.0, deadline) {
            (Some(sleep), Some(at)) if sleep.deadline() == at => {}
            (Some(sleep), Some(at)) => sleep.as_mut().reset(at),
            _ => self.0 = deadline.map(|at| Box::pin(sleep_until(at))),
        }
        self.0.as_mut().map_or(Poll::Pending, |sleep| sleep.as_mut().poll(cx))
    }

    /// Waits until `deadline`, or for ever if there is none. Cancel-safe.
    pub fn until(&mut self, deadline: Option<Instant>) -> impl Future<Output = ()> {
        poll_fn(move |cx| self.poll_until(cx, deadline))
    }
}
