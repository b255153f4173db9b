//! The transport for `nc` and telnet clients.
//!
//! This takes the place of `Framed`, which keeps 16 KiB of buffers for each connection.

mod codec;

use std::{
    future::poll_fn,
    io,
    mem::MaybeUninit,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use tokio::{io::ReadBuf, time::timeout};

use self::codec::{TIMING_MARK_REPLY, TelnetCodec};
use super::{
    options::SEND_BUFFER,
    socket::{READ_SIZE, Socket},
    transport::Transport,
};
use crate::{protocol::Input, scheduler::ReadBudget, session::Received};

/// How long a goodbye after Ctrl-C waits for telnet to ask for its timing mark.
const TIMING_MARK_WAIT: Duration = Duration::from_millis(300);

pub struct Telnet<S> {
    socket: S,
    codec: TelnetCodec,
    /// Bytes that have been read, and not decoded yet.
    undecoded: Vec<u8>,
    output: Output,
}

/// What the client does with our output.
#[derive(PartialEq)]
enum Output {
    Shown,
    /// After an interrupt, telnet discards all output up to the reply to its timing mark.
    Discarded,
}

impl<S: Socket> Telnet<S> {
    pub fn new(socket: S) -> Telnet<S> {
        Telnet::after(Vec::new(), socket)
    }

    /// `undecoded` is input that has been read from `socket` already.
    pub fn after(undecoded: Vec<u8>, socket: S) -> Telnet<S> {
        Telnet { socket, codec: TelnetCodec::default(), undecoded, output: Output::Shown }
    }

    /// Reads through the stack and decodes from there, so that a waiting connection holds no
    /// buffer.
    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Received>> {
        self.undecoded = Vec::new();
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        let mut read = ReadBuf::uninit(&mut space);
        let result = ready!(Pin::new(&mut self.socket).poll_read(cx, &mut read));
        if read.filled().is_empty() {
            let last = self.codec.unfinished_line().map_or(result.map(|()| Input::Ended), Ok);
            return Poll::Ready(last.map(|input| Received {
                input: Some(input),
                bytes: 0,
                is_mid_line: false,
            }));
        }
        let received = decode(&mut self.codec, read.filled());
        self.undecoded.extend_from_slice(&read.filled()[received.bytes..]);
        Poll::Ready(Ok(received))
    }

    /// Discards input up to the request for a timing mark. `None` if the input ends first.
    async fn timing_mark(&mut self, budget: &mut ReadBudget) -> Option<Vec<u8>> {
        loop {
            let Received { input, bytes, .. } = poll_fn(|cx| self.poll_receive(cx)).await.ok()?;
            match input {
                // The client has echoed `^C`, and no Enter.
                Some(Input::Reply(TIMING_MARK_REPLY)) => {
                    return Some([&TIMING_MARK_REPLY[..], b"\r\n"].concat());
                }
                Some(Input::Ended) => return None,
                _ => budget.acquire(bytes).await,
            }
        }
    }
}

impl<S: Socket> Transport for Telnet<S> {
    fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Received>> {
        let received = if self.undecoded.is_empty() && !self.codec.has_item() {
            ready!(self.poll_read(cx))?
        } else {
            let received = decode(&mut self.codec, &self.undecoded);
            self.undecoded.drain(..received.bytes);
            received
        };
        if let Some(Input::Interrupt) = received.input {
            self.output = Output::Discarded;
        }
        Poll::Ready(Ok(received))
    }

    fn set_screen(&mut self, is_on: bool) -> Vec<u8> {
        self.codec.set_screen(is_on)
    }

    fn poll_send(&mut self, cx: &mut Context<'_>, lines: &[u8]) -> Poll<io::Result<usize>> {
        // On loopback, one write could fill the send buffer with a single packet, which the peer
        // waits 40 ms to acknowledge.
        Pin::new(&mut self.socket).poll_write(cx, &lines[..lines.len().min(SEND_BUFFER / 2)])
    }

    fn begin_close<'a>(&'a mut self, budget: &'a mut ReadBudget) -> BoxFuture<'a, Vec<u8>> {
        async {
            let reply = match self.output {
                Output::Shown => None,
                Output::Discarded => timeout(TIMING_MARK_WAIT, self.timing_mark(budget)).await.ok(),
            };
            reply.flatten().unwrap_or_default()
        }
        .boxed()
    }

    fn socket(&mut self) -> &mut dyn Socket {
        &mut self.socket
    }
}

fn decode(codec: &mut TelnetCodec, bytes: &[u8]) -> Received {
    let mut rest = bytes;
    let input = codec.decode(&mut rest);
    Received { input, bytes: bytes.len() - rest.len(), is_mid_line: codec.is_mid_line() }
}
