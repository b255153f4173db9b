//! Lines in and bytes out, with bounded memory and without ever waiting for the client.
//!
//! This takes the place of `Framed`, which keeps 16 KiB of buffers for each connection and makes
//! its sender wait for a slow reader.

mod closing;
mod trust;

use std::{
    future::poll_fn,
    mem::{self, MaybeUninit},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::BytesMut;
use futures::FutureExt;
use tokio::{io::ReadBuf, task::coop::unconstrained, time::Instant};

use super::{
    options::{Setting, UNACKNOWLEDGED},
    socket::Transport,
    telnet::TelnetCodec,
    timer::Timer,
    turn::{Share, Turn},
};
use crate::protocol::Input;

const READ_SIZE: usize = 1024;
/// How soon after input [`Transport::reread`] follows. A fast program pays for one in many moves.
const REREAD_DELAY: Duration = Duration::from_millis(100);
/// More output than a client's own line leads to in a game.
const MUCH_OUTPUT: usize = 2 * 1024;

pub struct Connection {
    transport: Box<dyn Transport>,
    codec: TelnetCodec,
    unread: BytesMut,
    peer: Peer,
    turn: Turn,
    /// For the re-read and for the session alike, since each timer is a cost to every game.
    timer: Timer,
    owes_reread: bool,
    /// [`Input::Ended`] has been given out.
    has_ended: bool,
    /// The client sent a telnet interrupt, and will discard output up to its timing mark.
    interrupted: bool,
    has_large_buffer: bool,
    /// How much has been sent since the latest input.
    unanswered: u16,
    /// The kernel has been told to wait for the client, however long it takes.
    is_patient: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Peer {
    Sending,
    /// It has shut its sending side, and may or may not be listening.
    Silent,
    Gone,
}

impl Connection {
    pub fn new(transport: impl Transport + 'static, share: Arc<Share>) -> Connection {
        Connection {
            transport: Box::new(transport),
            codec: TelnetCodec::default(),
            unread: BytesMut::new(),
            peer: Peer::Sending,
            turn: Turn::new(share),
            timer: Timer::default(),
            owes_reread: false,
            has_ended: false,
            interrupted: false,
            has_large_buffer: false,
            unanswered: 0,
            is_patient: false,
        }
    }

    /// With `input` that has been read from the transport already.
    pub fn after(self, input: BytesMut) -> Connection {
        Connection { unread: input, ..self }
    }

    /// Ready while there is input for a step. After [`Input::Ended`] this is pending for ever.
    pub(super) fn poll_input(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if self.has_ended {
            Poll::Pending
        } else if self.peer == Peer::Sending && self.unread.is_empty() && !self.codec.owes_an_item()
        {
            self.poll_read(cx)
        } else {
            Poll::Ready(())
        }
    }

    /// Ready while it is this connection's turn to take one.
    pub(super) fn poll_turn(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.turn.poll(cx)
    }

    /// The next item, if one read holds the rest of it, and how many bytes were looked at.
    pub(super) fn take_step(&mut self) -> (Option<Input>, usize) {
        let before = self.unread.len();
        let input = match self.peer {
            Peer::Sending => self.codec.decode(&mut self.unread),
            Peer::Silent | Peer::Gone => {
                self.codec.decode_eof(&mut self.unread).or(Some(Input::Ended))
            }
        };
        self.interrupted |= matches!(input, Some(Input::Interrupt));
        self.has_ended = matches!(input, Some(Input::Ended));
        self.unanswered = 0;
        let bytes = before - self.unread.len();
        self.turn.count(bytes);
        (input, bytes)
    }

    /// Reads through the stack, so that a waiting connection holds no buffer.
    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        let mut read = ReadBuf::uninit(&mut space);
        let mut result = Pin::new(&mut *self.transport).poll_read(cx, &mut read);
        if result.is_pending() && self.owes_reread && self.timer.has_rung() {
            result = self.transport.reread(&mut read);
            self.owes_reread = result.is_ready();
        }
        match result {
            Poll::Pending => {
                self.unread = BytesMut::new();
                self.turn.rest();
                return Poll::Pending;
            }
            Poll::Ready(Err(_)) => self.peer = Peer::Gone,
            Poll::Ready(Ok(())) if read.filled().is_empty() => self.peer = Peer::Silent,
            Poll::Ready(Ok(())) => {
                self.unread.extend_from_slice(read.filled());
                if !mem::replace(&mut self.owes_reread, true) {
                    self.timer.set(Some(Instant::now() + REREAD_DELAY));
                }
            }
        }
        Poll::Ready(())
    }

    /// For when input is pending: ready by `deadline`, and sooner if it is time to look again.
    pub(super) fn poll_pause(
        &mut self,
        cx: &mut Context<'_>,
        deadline: Option<Instant>,
    ) -> Poll<()> {
        // The timer may be brought forward, but a re-read must not lose it.
        if self.owes_reread
            && self.peer == Peer::Sending
            && (deadline.is_none() || self.timer.has_rung())
        {
            return self.timer.poll(cx);
        }
        self.poll_deadline(cx, deadline)
    }

    /// Ready by `deadline`, or never.
    pub(super) fn poll_deadline(
        &mut self,
        cx: &mut Context<'_>,
        deadline: Option<Instant>,
    ) -> Poll<()> {
        self.timer.set(deadline);
        self.timer.poll(cx)
    }

    /// Reads once, without waiting, to learn whether the client is still there.
    pub(super) fn read_ahead(&mut self) {
        if self.peer == Peer::Sending && self.unread.is_empty() {
            unconstrained(poll_fn(|cx| self.poll_read(cx))).now_or_never();
        }
    }

    /// Whether the client has stopped sending, and all of its lines have been taken.
    pub(super) fn is_spent(&self) -> bool {
        self.peer != Peer::Sending && self.unread.is_empty() && !self.codec.has_unfinished_line()
    }

    pub(super) fn is_gone(&self) -> bool {
        self.peer == Peer::Gone
    }

    pub(super) fn has_large_buffer(&self) -> bool {
        self.has_large_buffer
    }

    pub(super) fn enlarge_buffer(&mut self) {
        self.has_large_buffer = true;
        self.transport.set(Setting::LargeSendBuffer);
    }

    /// Sends as much of `output` as the client will take now, and arranges a wake-up for the rest.
    pub(super) fn flush(&mut self, cx: &mut Context<'_>, output: &mut Vec<u8>) {
        // The kernel's timer for a dead link also ends a live one whose client is not reading. So it
        // is off whenever it may have been others who filled that client's buffer.
        let is_patient = usize::from(self.unanswered) + output.len() >= MUCH_OUTPUT;
        if mem::replace(&mut self.is_patient, is_patient) != is_patient {
            self.transport.set(Setting::GiveUpAfter((!is_patient).then_some(UNACKNOWLEDGED)));
        }
        let _ = self.poll_write(cx, output);
        if self.peer == Peer::Silent && self.transport.poll_reset(cx).is_ready() {
            self.peer = Peer::Gone;
        }
    }

    /// Frees the buffer once it is sent, so that a waiting connection holds none.
    fn poll_write(&mut self, cx: &mut Context<'_>, output: &mut Vec<u8>) -> Poll<()> {
        while !output.is_empty() && self.peer != Peer::Gone {
            match ready!(Pin::new(&mut *self.transport).poll_write(cx, output)) {
                Ok(0) | Err(_) => self.peer = Peer::Gone,
                Ok(count) => {
                    output.drain(..count);
                    self.unanswered =
                        (usize::from(self.unanswered) + count).min(MUCH_OUTPUT) as u16;
                }
            }
        }
        *output = Vec::new();
        Poll::Ready(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use socket2::SockRef;
    use tokio::{io::AsyncWriteExt, net::TcpStream};

    use super::*;
    use crate::net::{Listener, Socket};

    #[tokio::test]
    async fn the_kernel_waits_for_a_client_who_was_sent_much_that_it_did_not_ask_for() {
        let mut listener = Listener::bind("127.0.0.1:0".parse().unwrap(), false).unwrap();
        let mut client = TcpStream::connect(listener.address()).await.unwrap();
        let (stream, _) = listener.accept().await.unwrap();
        let socket = SockRef::from(&stream).try_clone().unwrap();
        let mut connection = Connection::new(Socket::new(stream), Share::start());
        let timeout_after = |connection: &mut Connection, bytes| {
            connection
                .flush(&mut Context::from_waker(std::task::Waker::noop()), &mut vec![0; bytes]);
            socket.tcp_user_timeout().unwrap()
        };
        assert_eq!(timeout_after(&mut connection, MUCH_OUTPUT - 1), Some(UNACKNOWLEDGED));
        assert_eq!(timeout_after(&mut connection, 1), None);
        client.write_all(b"5\n").await.unwrap();
        poll_fn(|cx| connection.poll_input(cx)).await;
        connection.take_step();
        assert_eq!(timeout_after(&mut connection, 1), Some(UNACKNOWLEDGED));
    }
}
