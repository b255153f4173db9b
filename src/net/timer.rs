//! A timer that can be kept in a struct, and holds no memory while it is not set.

use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::time::{Instant, Sleep, sleep_until};

#[derive(Default)]
pub struct Timer(Option<Pin<Box<Sleep>>>);

impl Timer {
    /// Rings no later than `deadline`. Each move puts a deadline off, and one ring too soon costs
    /// less than following them all, so whoever hears it must look at the clock.
    pub fn set(&mut self, deadline: Option<Instant>) {
        match (&mut self.0, deadline) {
            (Some(sleep), Some(at)) if sleep.deadline() <= at && !sleep.is_elapsed() => {}
            (Some(sleep), Some(at)) => sleep.as_mut().reset(at),
            _ => self.0 = deadline.map(|at| Box::pin(sleep_until(at))),
        }
    }

    pub fn has_rung(&self) -> bool {
        self.0.as_ref().is_some_and(|sleep| sleep.is_elapsed())
    }

    /// Waits until `deadline` at the latest, or for ever. Cancel-safe, and cheap to call again.
    pub async fn until(&mut self, deadline: Option<Instant>) {
        self.set(deadline);
        poll_fn(|cx| self.poll(cx)).await;
    }

    /// Ready once it has rung, until the timer is set anew.
    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.0.as_mut().map_or(Poll::Pending, |sleep| sleep.as_mut().poll(cx))
    }
}
