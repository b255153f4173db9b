//! The seam between a session and the way that its lines are framed on the wire.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use futures::{FutureExt, future::BoxFuture};
use tokio::sync::Notify;
use url::Url;

use super::socket::Socket;
use crate::{protocol::Goodbye, scheduler::ReadBudget, session::Received};

/// Turns a stream into lines, and lines into a stream.
pub trait Transport: Send {
    /// Decodes up to the end of the next item, and no more than one read. The last item is
    /// [`Input::Ended`](crate::protocol::Input::Ended).
    fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Received>>;

    /// The page that the client has come by, if its handshake named one.
    fn page(&self) -> Option<&Url> {
        None
    }

    /// Has the transport test its link at once whenever `signal` is given, if it has a way to.
    fn check_link_on(&mut self, _signal: impl FnOnce() -> Arc<Notify>)
    where
        Self: Sized,
    {
    }

    /// Starts or stops reporting [what a screen needs](crate::protocol::ScreenInput). Returns bytes
    /// that must go ahead of the output.
    fn set_screen(&mut self, _is_on: bool) -> Vec<u8> {
        Vec::new()
    }

    /// Takes the start of `lines`, which end in CR LF, and returns how many bytes it took.
    ///
    /// A transport may hold those bytes until it is flushed, and is given no more until then. No
    /// limit counts what it holds, so it should take little at a time.
    fn poll_send(&mut self, cx: &mut Context<'_>, lines: &[u8]) -> Poll<io::Result<usize>>;

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(self.socket()).poll_flush(cx)
    }

    /// Notes why the connection is about to close, for a transport that has a way to say so.
    fn note_goodbye(&mut self, _goodbye: Goodbye) {}

    /// Runs before the last output is sent, within a bounded time, and returns bytes that must go
    /// ahead of that output. Any input that it reads is paid for from `budget`.
    fn begin_close<'a>(&'a mut self, _budget: &'a mut ReadBudget) -> BoxFuture<'a, Vec<u8>> {
        async { Vec::new() }.boxed()
    }

    /// Ends the output.
    fn poll_shutdown(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(self.socket()).poll_shutdown(cx)
    }

    fn socket(&mut self) -> &mut dyn Socket;
}
