//! A byte stream, and what plain reads and writes would miss: a reset after the end of input.

use std::{
    io::{self, ErrorKind},
    net::IpAddr,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::TcpStream,
};

use crate::platform::sockets::{self, PEER_ADDR_FAILS_AFTER_RESET, SEND_FLAGS};

pub const READ_SIZE: usize = 1024;

/// What a transport runs on: a [`TcpSocket`], or an in-memory pipe in tests.
pub trait Socket: AsyncRead + AsyncWrite + Send + Unpin + 'static {
    /// Ready once the peer has answered a write with a reset. After the end of input, that is all
    /// that tells a client that has closed from one that has only stopped sending.
    fn poll_reset(&mut self, _cx: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }

    /// The IP that the peer has connected to.
    fn local_ip(&self) -> Option<IpAddr> {
        None
    }

    /// Sets how long output may go untaken before the kernel ends the connection, even a closed
    /// one.
    fn set_user_timeout(&self, _time: Duration) {}
}

pub struct TcpSocket {
    stream: TcpStream,
}

impl TcpSocket {
    pub fn new(stream: TcpStream) -> TcpSocket {
        TcpSocket { stream }
    }
}

impl AsyncRead for TcpSocket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buf)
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

    fn local_ip(&self) -> Option<IpAddr> {
        self.stream.local_addr().ok().map(|it| it.ip())
    }

    fn set_user_timeout(&self, time: Duration) {
        // This fails only once the connection has ended, which the next read or write shows.
        let _ = sockets::set_user_timeout(&SockRef::from(&self.stream), time);
    }
}
