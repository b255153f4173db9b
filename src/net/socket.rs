//! TCP: the options that sockets get, and the two places where plain reads and writes fall short.

use std::{
    io::{self, ErrorKind, Read},
    net::SocketAddr,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use socket2::{Domain, SockRef, TcpKeepalive, Type};
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::{TcpListener, TcpStream},
    time::{Instant, Sleep, sleep_until},
};

/// The kernel lowers this to its own maximum, `net.core.somaxconn` on Linux.
const BACKLOG: i32 = 65_535;
/// Left alone, the kernel would hold megabytes for a client that does not read.
const SEND_BUFFER: usize = 128 * 1024;
/// Finds a peer that vanished within two minutes.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(10))
    .with_retries(6);
/// How long after a read we look for input that a telnet Synch hid from it.
const SECOND_LOOK: Duration = Duration::from_millis(100);

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = socket2::Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // Lets a new server take the port while the old one finishes its games.
    socket.set_reuse_address(true)?;
    if address.is_ipv6() {
        // IPv4 gets a listener of its own, whatever the system's default.
        socket.set_only_v6(true)?;
    }
    prepare(SockRef::from(&socket))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// Sets options on a listener. Accepted sockets inherit them, which saves calls on each one.
pub fn prepare(listener: SockRef) -> io::Result<()> {
    listener.set_tcp_nodelay(true)?;
    // Otherwise a telnet Synch loses its first byte, and the second lands in the line.
    listener.set_out_of_band_inline(true)?;
    listener.set_tcp_keepalive(&KEEPALIVE)?;
    listener.set_send_buffer_size(SEND_BUFFER)
}

/// What a connection runs on: a [`Socket`], or an in-memory pipe in tests.
pub trait Transport: AsyncRead + AsyncWrite + Send + Unpin {
    /// Ready once the peer has rejected something that was written. After the end of input, that
    /// is all that tells a client that has gone from one that has only stopped sending.
    fn poll_rejected(&mut self, cx: &mut Context<'_>) -> Poll<()>;
}

pub struct Socket {
    stream: TcpStream,
    /// Tokio takes a short read to mean that no more input is waiting, which saves a system call
    /// on every move. But a read also stops short at the urgent byte of a telnet Synch, and no
    /// wake-up follows for the rest. So when input pauses, we look once more.
    second_look: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Socket {
        Socket { stream, second_look: None }
    }

    fn plan_second_look(&mut self) {
        let at = Instant::now() + SECOND_LOOK;
        match &mut self.second_look {
            Some(timer) => timer.as_mut().reset(at),
            None => self.second_look = Some(Box::pin(sleep_until(at))),
        }
    }

    fn poll_second_look(
        &mut self,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let Some(timer) = &mut self.second_look else { return Poll::Pending };
        ready!(timer.as_mut().poll(cx));
        // The timer stays, elapsed, until a read finds nothing.
        match (&*SockRef::from(&self.stream)).read(buf.initialize_unfilled()) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.second_look = None;
                Poll::Pending
            }
            result => Poll::Ready(result.map(|count| buf.advance(count))),
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(cx, buf);
        if read.is_pending() {
            return self.poll_second_look(cx, buf);
        }
        if !buf.filled().is_empty() {
            self.plan_second_look();
        }
        read
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        // Ask the kernel first: `poll_rejected` makes tokio forget that the socket is writable.
        match SockRef::from(&self.stream).send(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Pin::new(&mut self.stream).poll_write(cx, bytes)
            }
            result => Poll::Ready(result),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

impl Transport for Socket {
    fn poll_rejected(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        // The read side stays "ready" for ever after the end of input, but a reset also wakes
        // writers. So clear write readiness, and look at the socket whenever it comes back.
        while ready!(self.stream.poll_write_ready(cx)).is_ok() {
            let was_reset =
                self.stream.try_io(Interest::WRITABLE, || match self.stream.peer_addr() {
                    Ok(_) => Err(ErrorKind::WouldBlock.into()),
                    Err(_not_connected) => Ok(()),
                });
            if was_reset.is_ok() {
                break;
            }
        }
        Poll::Ready(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn accepted_sockets_inherit_their_options() {
        let listener = listen("127.0.0.1:0".parse().unwrap()).unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (stream, _) = listener.accept().await.unwrap();
        let socket = SockRef::from(&stream);
        assert!(socket.tcp_nodelay().unwrap());
        assert!(socket.out_of_band_inline().unwrap());
        assert!(socket.keepalive().unwrap());
        assert_eq!(socket.tcp_keepalive_time().unwrap(), Duration::from_secs(60));
    }
}
