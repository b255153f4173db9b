//! A TCP stream. Reads and writes come first, and then what they would miss: input behind a telnet
//! Synch, a reset after the end of input, and output that never arrives.

use std::{
    io::{self, ErrorKind, Read},
    pin::Pin,
    task::{Context, Poll, ready},
};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::TcpStream,
};

use super::options::Setting;
use crate::platform::sockets::{FORGETS_THE_PEER, SEND_FLAGS};

/// What a connection runs on: a [`Socket`], or an in-memory pipe in tests.
pub trait Transport: AsyncRead + AsyncWrite + Send + Unpin {
    /// Ready once the peer has answered a write with a reset. After the end of input, that is all
    /// that tells a client that has gone from one that has only stopped sending.
    fn poll_reset(&mut self, cx: &mut Context<'_>) -> Poll<()>;

    /// Reads although tokio believes that there is nothing to read.
    ///
    /// It takes a short read to mean that no more input is waiting. But a read also stops short at
    /// the urgent byte of a telnet Synch, and no wake-up follows for the rest.
    fn reread(&mut self, _buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Poll::Pending
    }

    /// Once both sides have stopped sending: whether the peer has received everything.
    fn is_closed(&self) -> bool {
        true
    }

    fn set(&self, _setting: Setting) {}
}

pub struct Socket {
    stream: TcpStream,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Socket {
        Socket { stream }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buf)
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
        if FORGETS_THE_PEER { probe_for_reset(&self.stream, cx) } else { Poll::Pending }
    }

    fn reread(&mut self, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        match (&*SockRef::from(&self.stream)).read(buf.initialize_unfilled()) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            result => Poll::Ready(result.map(|count| buf.advance(count))),
        }
    }

    fn is_closed(&self) -> bool {
        !FORGETS_THE_PEER || self.stream.peer_addr().is_err()
    }

    fn set(&self, setting: Setting) {
        // This fails only once the connection has ended, which the next read or write shows.
        let _ = setting.apply(&SockRef::from(&self.stream));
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
