//! A reader that takes little at a time.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, ReadBuf};

const MAX_READ: usize = 1024;

/// Keeps hyper from reading far past the headers. What it has read becomes a WebSocket's buffer,
/// which never shrinks.
pub struct ShortReads<R>(pub R);

impl<R: AsyncRead + Unpin> AsyncRead for ShortReads<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut short = ReadBuf::new(buf.initialize_unfilled_to(buf.remaining().min(MAX_READ)));
        ready!(Pin::new(&mut self.0).poll_read(cx, &mut short))?;
        let count = short.filled().len();
        buf.advance(count);
        Poll::Ready(Ok(()))
    }
}
