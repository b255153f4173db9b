//! An answer that another task is working on.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use tokio_util::task::AbortOnDropHandle;

/// Dropping this ends the work. A panic there comes out here, and so costs one match or one guest.
pub struct Thinking<T>(pub AbortOnDropHandle<T>);

impl<T> Future for Thinking<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        Pin::new(&mut self.0).poll(cx).map(|answer| answer.expect("thinking does not panic"))
    }
}
