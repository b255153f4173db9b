//! Lines in and bytes out, with bounded memory and without ever waiting for the client.
//!
//! This takes the place of `Framed`, which keeps 16 KiB of buffers for each connection and makes
//! its sender wait for a slow reader.

use std::{
    future::poll_fn,
    mem::{self, MaybeUninit},
    pin::Pin,
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use bytes::BytesMut;
use tokio::{
    io::{AsyncWriteExt, ReadBuf},
    time::timeout,
};
use tokio_util::codec::Decoder;

use super::{
    Transport,
    telnet::{Input, TIMING_MARK_REPLY, TelnetCodec},
};
use crate::protocol::{Event, Goodbye, Limit, Screen, Style};

const READ_SIZE: usize = 1024;
/// Room for the largest screen of a game.
const SCREEN_SIZE: usize = 640;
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
    /// Allocated only while there is something to send.
    unsent: Vec<u8>,
    peer: Peer,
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
            unsent: Vec::new(),
            peer: Peer::Sending,
            interrupted: false,
        }
    }

    /// Where to append output. It is sent by [`Connection::send`].
    pub(super) fn output(&mut self) -> &mut Vec<u8> {
        if self.unsent.capacity() == 0 {
            self.unsent.reserve(SCREEN_SIZE);
        }
        &mut self.unsent
    }

    /// The next item of input, or `None` after the last.
    pub(super) fn poll_input(&mut self, cx: &mut Context<'_>) -> Poll<Option<Input>> {
        let input = loop {
            if self.peer != Peer::Sending {
                break self.codec.decode_eof(&mut self.unread).ok().flatten();
            }
            if let Ok(Some(input)) = self.codec.decode(&mut self.unread) {
                break Some(input);
            }
            ready!(self.poll_fill(cx));
        };
        self.interrupted |= input == Some(Input::Interrupt);
        Poll::Ready(input)
    }

    /// Reads through the stack, so that a waiting connection holds no buffer.
    fn poll_fill(&mut self, cx: &mut Context<'_>) -> Poll<()> {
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

    pub(super) fn has_unread(&self) -> bool {
        !self.unread.is_empty() || self.codec.has_unfinished_line()
    }

    /// Whether the client has gone, or has stopped sending and all of its input has been taken.
    /// This replaces the waker, so the connection must be polled again afterwards.
    pub(super) fn is_spent(&mut self) -> bool {
        if self.peer == Peer::Sending && self.unread.is_empty() {
            let _ = self.poll_fill(&mut Context::from_waker(Waker::noop()));
        }
        self.peer == Peer::Gone || (self.peer == Peer::Silent && !self.has_unread())
    }

    pub(super) fn is_gone(&self) -> bool {
        self.peer == Peer::Gone
    }

    pub(super) fn has_much_to_send(&self) -> bool {
        self.unsent.len() >= WRITE_SIZE
    }

    /// Sends what the client will take now, and arranges a wake-up for the rest.
    pub(super) fn send(&mut self, cx: &mut Context<'_>) -> Result<(), Goodbye> {
        let _ = self.poll_send(cx);
        if self.peer == Peer::Silent && self.transport.poll_reset(cx).is_ready() {
            self.peer = Peer::Gone;
        }
        match self.peer {
            Peer::Gone => Err(Goodbye::HungUp),
            _ if self.unsent.len() > MAX_UNSENT => Err(Goodbye::Limit(Limit::UnsentOutput)),
            _ => Ok(()),
        }
    }

    fn poll_send(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        while !self.unsent.is_empty() && self.peer != Peer::Gone {
            match ready!(Pin::new(&mut *self.transport).poll_write(cx, &self.unsent)) {
                Ok(0) | Err(_) => self.peer = Peer::Gone,
                Ok(count) => drop(self.unsent.drain(..count)),
            }
        }
        self.unsent = Vec::new();
        Poll::Ready(())
    }

    /// Tells a visitor who never became a player why not, and closes.
    pub async fn turn_away(mut self, style: Style, goodbye: Goodbye) {
        Screen::new(style).show(&Event::Bye(goodbye), self.output());
        self.close().await;
    }

    /// Sends the rest of the output and closes, within a bounded time.
    pub(super) async fn close(mut self) {
        if self.interrupted {
            let last_words = mem::take(&mut self.unsent);
            let _ = timeout(TIMING_MARK_WAIT, self.answer_timing_mark()).await;
            self.output().extend(last_words);
        }
        let _ = timeout(LINGER, self.drain()).await;
    }

    async fn answer_timing_mark(&mut self) {
        while let Some(input) = poll_fn(|cx| self.poll_input(cx)).await {
            if input == Input::Reply(TIMING_MARK_REPLY) {
                // The client has echoed `^C`, and no Enter.
                self.output().extend(TIMING_MARK_REPLY.iter().chain(b"\r\n"));
                return;
            }
        }
    }

    /// Closing with input unread would send a reset, and the client could lose our last words.
    async fn drain(&mut self) {
        poll_fn(|cx| self.poll_send(cx)).await;
        if self.peer == Peer::Sending && self.transport.shutdown().await.is_ok() {
            while self.peer == Peer::Sending {
                self.unread.clear();
                poll_fn(|cx| self.poll_fill(cx)).await;
            }
        }
    }
}
