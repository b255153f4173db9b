//! Lines in and bytes out, with bounded memory and without ever waiting for the client.
//!
//! This takes the place of `Framed`, which keeps 16 KiB of buffers for each connection and makes
//! its sender wait for a slow reader.

use std::{
    future::poll_fn,
    mem::{self, MaybeUninit},
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::BytesMut;
use futures::FutureExt;
use tokio::{
    io::{AsyncWriteExt, ReadBuf},
    task::coop::unconstrained,
    time::timeout,
};

use super::{
    socket::Transport,
    telnet::{TIMING_MARK_REPLY, TelnetCodec},
};
use crate::protocol::{Event, Goodbye, Input, Limit, Screen, Style};

const READ_SIZE: usize = 1024;
/// Output is gathered into one write until the input pauses, or until there is this much.
const WRITE_SIZE: usize = 8 * 1024;
const MAX_UNSENT: usize = 64 * 1024;
/// How long a closing client gets to take its last words and hang up.
const LINGER: Duration = Duration::from_secs(1);
/// How long a goodbye after Ctrl-C waits for telnet to ask for its timing mark.
const TIMING_MARK_WAIT: Duration = Duration::from_millis(300);

pub struct Connection {
    transport: Box<dyn Transport>,
    codec: TelnetCodec,
    unread: BytesMut,
    peer: Peer,
    /// [`Input::Ended`] has been given out.
    has_ended: bool,
    /// The client sent a telnet interrupt, and will discard output up to its timing mark.
    interrupted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Peer {
    Sending,
    /// It has shut its sending side, and may or may not be listening.
    Silent,
    Gone,
}

impl Connection {
    pub fn new(transport: impl Transport + 'static) -> Connection {
        Connection {
            transport: Box::new(transport),
            codec: TelnetCodec::default(),
            unread: BytesMut::new(),
            peer: Peer::Sending,
            has_ended: false,
            interrupted: false,
        }
    }

    /// The next item of input. After [`Input::Ended`] this is pending for ever.
    pub(super) fn poll_input(&mut self, cx: &mut Context<'_>) -> Poll<Input> {
        loop {
            let input = match self.peer {
                Peer::Sending => self.codec.decode(&mut self.unread),
                Peer::Silent | Peer::Gone => self.codec.decode_eof(&mut self.unread),
            };
            match input {
                Some(input) => {
                    self.interrupted |= input == Input::Interrupt;
                    return Poll::Ready(input);
                }
                None if self.peer == Peer::Sending => ready!(self.poll_read(cx)),
                None if mem::replace(&mut self.has_ended, true) => return Poll::Pending,
                None => return Poll::Ready(Input::Ended),
            }
        }
    }

    /// Reads through the stack, so that a waiting connection holds no buffer.
    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        let mut read = ReadBuf::uninit(&mut space);
        match Pin::new(&mut *self.transport).poll_read(cx, &mut read) {
            Poll::Pending => {
                self.unread = BytesMut::new();
                return Poll::Pending;
            }
            Poll::Ready(Err(_)) => self.peer = Peer::Gone,
            Poll::Ready(Ok(())) if read.filled().is_empty() => self.peer = Peer::Silent,
            Poll::Ready(Ok(())) => self.unread.extend_from_slice(read.filled()),
        }
        Poll::Ready(())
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

    /// Sends as much of `output` as the client will take now, and arranges a wake-up for the rest.
    pub(super) fn flush(
        &mut self,
        cx: &mut Context<'_>,
        output: &mut Vec<u8>,
    ) -> Result<(), Goodbye> {
        let _ = self.poll_write(cx, output);
        if self.peer == Peer::Silent && self.transport.poll_reset(cx).is_ready() {
            self.peer = Peer::Gone;
        }
        match self.peer {
            Peer::Gone => Err(Goodbye::HungUp),
            _ if output.len() > MAX_UNSENT => Err(Goodbye::Limit(Limit::UnsentOutput)),
            _ => Ok(()),
        }
    }

    /// Flushes if that cannot wait for the input to pause.
    pub(super) fn flush_if_due(
        &mut self,
        cx: &mut Context<'_>,
        output: &mut Vec<u8>,
    ) -> Result<(), Goodbye> {
        if output.len() >= WRITE_SIZE || self.is_gone() { self.flush(cx, output) } else { Ok(()) }
    }

    /// Frees the buffer once it is sent, so that a waiting connection holds none.
    fn poll_write(&mut self, cx: &mut Context<'_>, output: &mut Vec<u8>) -> Poll<()> {
        while !output.is_empty() && self.peer != Peer::Gone {
            match ready!(Pin::new(&mut *self.transport).poll_write(cx, output)) {
                Ok(0) | Err(_) => self.peer = Peer::Gone,
                Ok(count) => drop(output.drain(..count)),
            }
        }
        *output = Vec::new();
        Poll::Ready(())
    }

    /// Tells a client who never became a player why not, and closes.
    pub async fn turn_away(self, style: Style, goodbye: Goodbye) {
        let mut screen = Screen::new(style);
        screen.show(&Event::Bye(goodbye), None);
        self.close(mem::take(screen.output())).await;
    }

    /// Sends `last_words` and closes, within a bounded time.
    pub(super) async fn close(mut self, mut last_words: Vec<u8>) {
        if self.interrupted && timeout(TIMING_MARK_WAIT, self.timing_mark()).await == Ok(true) {
            // The client has echoed `^C`, and no Enter.
            last_words = [&TIMING_MARK_REPLY[..], b"\r\n", &last_words].concat();
        }
        let _ = timeout(LINGER, self.drain(last_words)).await;
    }

    /// Whether the client asks for its timing mark before its input ends.
    async fn timing_mark(&mut self) -> bool {
        loop {
            match poll_fn(|cx| self.poll_input(cx)).await {
                Input::Reply(TIMING_MARK_REPLY) => return true,
                Input::Ended => return false,
                _ => {}
            }
        }
    }

    /// Closing with input unread would send a reset, and the client could lose our last words.
    async fn drain(&mut self, mut last_words: Vec<u8>) {
        poll_fn(|cx| self.poll_write(cx, &mut last_words)).await;
        if self.peer == Peer::Sending && self.transport.shutdown().await.is_ok() {
            while self.peer == Peer::Sending {
                self.unread.clear();
                poll_fn(|cx| self.poll_read(cx)).await;
            }
        }
    }
}
