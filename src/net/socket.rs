//! A TCP stream. Reads and writes come first, and then the two things that they would miss: input
//! behind a telnet Synch, and a reset after the end of input.

use std::{
    io::{self, ErrorKind, Read},
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::TcpStream,
    time::Instant,
};

use super::{
    options::{SEND_FLAGS, Setting},
    timer::Timer,
};

/// What a connection runs on: a [`Socket`], or an in-memory pipe in tests.
pub trait Transport: AsyncRead + AsyncWrite + Send + Unpin {
    /// Ready once the peer has answered a write with a reset. After the end of input, that is all
    /// that tells a client that has gone from one that has only stopped sending.
    fn poll_reset(&mut self, cx: &mut Context<'_>) -> Poll<()>;

    /// Once both sides have stopped sending: whether the peer has received everything.
    fn is_closed(&self) -> bool {
        true
    }

    fn set(&self, _setting: Setting) {}
}

pub struct Socket {
    stream: TcpStream,
    reread: SynchReread,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Socket {
        Socket { stream, reread: SynchReread::default() }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Socket { stream, reread } = self.get_mut();
        let Poll::Ready(result) = Pin::new(&mut *stream).poll_read(cx, buf) else {
            return reread.poll(stream, cx, buf);
        };
        if !buf.filled().is_empty() {
            reread.schedule();
        }
        Poll::Ready(result)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let send = || SockRef::from(&self.stream).send_with_flags(bytes, SEND_FLAGS);
        // Ask the kernel first: `probe_for_reset` makes tokio forget that the socket is writable.
        let mut result = send();
        while result.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            ready!(self.stream.poll_write_ready(cx))?;
            result = self.stream.try_io(Interest::WRITABLE, send);
        }
        Poll::Ready(result)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

impl Transport for Socket {
    fn poll_reset(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        probe_for_reset(&self.stream, cx)
    }

    fn is_closed(&self) -> bool {
        self.stream.peer_addr().is_err()
    }

    fn set(&self, setting: Setting) {
        // This fails only once the connection has ended, which the next read or write shows.
        let _ = setting.apply(&SockRef::from(&self.stream));
    }
}

/// One more read, a moment after input has come.
///
/// Tokio takes a short read to mean that no more input is waiting. But a read also stops short at
/// the urgent byte of a telnet Synch, and no wake-up follows for the rest.
#[derive(Default)]
struct SynchReread(Timer);

impl SynchReread {
    /// A program that plays faster than this pays for one re-read in many moves.
    const DELAY: Duration = Duration::from_millis(100);

    fn schedule(&mut self) {
        if !self.0.is_set() {
            self.0.set(Some(Instant::now() + SynchReread::DELAY));
        }
    }

    fn poll(
        &mut self,
        stream: &TcpStream,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.0.poll(cx));
        // It stays due until a read finds nothing.
        match (&*SockRef::from(stream)).read(buf.initialize_unfilled()) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.0.set(None);
                Poll::Pending
            }
            result => Poll::Ready(result.map(|count| buf.advance(count))),
        }
    }
}

/// The read side stays ready for ever after the end of input, but a reset also wakes writers. So
/// this clears write readiness, and looks at the socket whenever that comes back.
fn probe_for_reset(stream: &TcpStream, cx: &mut Context<'_>) -> Poll<()> {
    let was_reset = || match stream.peer_addr() {
        Ok(_) => Err(ErrorKind::WouldBlock.into()),
        Err(_not_connected) => Ok(()),
    };
    while ready!(stream.poll_write_ready(cx)).is_ok() {
        if stream.try_io(Interest::WRITABLE, was_reset).is_ok() {
            break;
        }
    }
    Poll::Ready(())
}
