//! A byte stream, and what plain reads and writes would miss: input behind a telnet Synch, a reset
//! after the end of input, and output that never arrives.

use std::{
    io::{self, ErrorKind, Read},
    net::IpAddr,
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

use super::options::SocketOption;
use crate::platform::sockets::{self, PEER_ADDR_FAILS_AFTER_RESET, SEND_FLAGS};

pub const READ_SIZE: usize = 1024;
const REREAD_DELAY: Duration = Duration::from_millis(100);

/// What a transport runs on: a [`TcpSocket`], or an in-memory pipe in tests.
pub trait Socket: AsyncRead + AsyncWrite + Send + Unpin + 'static {
    /// When [`Socket::reread`] is due, if input may be waiting that no wake-up will announce.
    fn reread_at(&self) -> Option<Instant> {
        None
    }

    /// Makes reads ask the kernel even if tokio reports no input, until one finds none.
    fn reread(&mut self) {}

    /// Ready once the peer has answered a write with a reset. After the end of input, that is all
    /// that tells a client that has gone from one that has only stopped sending.
    fn poll_reset(&mut self, _cx: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }

    /// Whether the peer, which has stopped sending, is known to have received everything.
    fn has_delivered_all(&self) -> bool {
        true
    }

    /// How long the peer has been silent, if it has not answered the latest output.
    fn silence_with_output_in_flight(&self) -> Option<Duration> {
        None
    }

    /// The IP that the peer has connected to.
    fn local_ip(&self) -> Option<IpAddr> {
        None
    }

    fn set(&self, _option: SocketOption) {}
}

pub struct TcpSocket {
    stream: TcpStream,
    reread: Reread,
}

/// Tokio takes a short read to mean that no more input is waiting. But a read also stops short at
/// the urgent byte of a telnet Synch, and no wake-up follows for the rest. So shortly after any
/// input, the kernel is asked once more.
enum Reread {
    NotNeeded,
    At(Instant),
    Now,
}

impl TcpSocket {
    pub fn new(stream: TcpStream) -> TcpSocket {
        TcpSocket { stream, reread: Reread::NotNeeded }
    }
}

impl AsyncRead for TcpSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let TcpSocket { stream, reread } = self.get_mut();
        match (Pin::new(&mut *stream).poll_read(cx, buf), &reread) {
            (Poll::Ready(result), Reread::NotNeeded) => {
                *reread = Reread::At(Instant::now() + REREAD_DELAY);
                Poll::Ready(result)
            }
            (Poll::Pending, Reread::Now) => {
                match (&*SockRef::from(&*stream)).read(buf.initialize_unfilled()) {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {
                        *reread = Reread::NotNeeded;
                        Poll::Pending
                    }
                    result => Poll::Ready(result.map(|count| buf.advance(count))),
                }
            }
            (result, _) => result,
        }
    }
}

impl AsyncWrite for TcpSocket {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let send = || SockRef::from(&self.stream).send_with_flags(bytes, SEND_FLAGS);
        // Ask the kernel first: `poll_reset` makes tokio forget that the socket is writable.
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

impl Socket for TcpSocket {
    fn reread_at(&self) -> Option<Instant> {
        let Reread::At(time) = self.reread else { return None };
        Some(time)
    }

    fn reread(&mut self) {
        self.reread = Reread::Now;
    }

    /// The read side stays ready for ever after the end of input, but a reset also wakes writers.
    /// So this clears write readiness, and looks at the socket whenever that comes back.
    fn poll_reset(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if !PEER_ADDR_FAILS_AFTER_RESET {
            return Poll::Pending;
        }
        let was_reset = || match self.stream.peer_addr() {
            Ok(_) => Err(ErrorKind::WouldBlock.into()),
            Err(_not_connected) => Ok(()),
        };
        while ready!(self.stream.poll_write_ready(cx)).is_ok() {
            if self.stream.try_io(Interest::WRITABLE, was_reset).is_ok() {
                break;
            }
        }
        Poll::Ready(())
    }

    fn has_delivered_all(&self) -> bool {
        sockets::has_delivered_all(&SockRef::from(&self.stream))
    }

    fn silence_with_output_in_flight(&self) -> Option<Duration> {
        sockets::silence_with_output_in_flight(&SockRef::from(&self.stream))
    }

    fn local_ip(&self) -> Option<IpAddr> {
        self.stream.local_addr().ok().map(|it| it.ip())
    }

    fn set(&self, option: SocketOption) {
        // This fails only once the connection has ended, which the next read or write shows.
        let _ = option.apply(&SockRef::from(&self.stream));
    }
}
