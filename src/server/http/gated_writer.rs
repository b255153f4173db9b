//! A writer that discards what it is given until a condition holds.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::io::AsyncWrite;

/// Hyper answers a malformed request by itself, with no text and no way to add any. This drops that
/// answer, so that ours can take its place.
pub struct GatedWriter<W, F> {
    pub writer: W,
    pub is_open: F,
}

impl<W: AsyncWrite + Unpin, F: Fn() -> bool + Unpin> AsyncWrite for GatedWriter<W, F> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match (self.is_open)() {
            true => Pin::new(&mut self.writer).poll_write(cx, bytes),
            false => Poll::Ready(Ok(bytes.len())),
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.writer).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.writer).poll_shutdown(cx)
    }
}
