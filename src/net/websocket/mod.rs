//! The transport for browsers: one line in each text message, both ways.

mod heartbeat;
mod metered;

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use futures::{SinkExt, StreamExt};
use tokio::sync::Notify;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        error::ProtocolError,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};
use url::Url;

use self::{
    heartbeat::{Beat, Heartbeat},
    metered::Metered,
};
use super::{
    socket::{READ_SIZE, Socket},
    transport::Transport,
};
use crate::{
    protocol::{Goodbye, Input, Limit, MAX_LINE},
    session::Received,
};

/// A line that is a little too long gets an error, as over TCP. Past this, the client is closed.
const MAX_MESSAGE: usize = 2 * MAX_LINE;
/// Room for the longest message, in fragments of one byte.
const MAX_UNENDED: usize = 8 * MAX_MESSAGE;
/// No more lines are taken once this much is held, since the library's buffer never shrinks.
const SEND_BATCH: usize = 1024;

pub struct WebSocket<S> {
    stream: WebSocketStream<Metered<S>>,
    page: Option<Url>,
    heartbeat: Heartbeat,
    /// How much has been read since the last message.
    unended: usize,
    /// The library holds the answer to a ping. Reading waits for that, so answers cannot pile up.
    owes_a_pong: bool,
    /// The code for our close frame, until that has been sent.
    close_code: Option<CloseCode>,
}

impl<S: Socket> WebSocket<S> {
    /// Takes over a socket after its handshake. `undecoded` is input that came along with that.
    pub async fn after(undecoded: Vec<u8>, socket: S, page: Option<Url>) -> WebSocket<S> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_SIZE)
            .max_frame_size(Some(MAX_MESSAGE))
            .max_message_size(Some(MAX_MESSAGE));
        let (socket, role) = (Metered::new(socket), Role::Server);
        WebSocket {
            stream: WebSocketStream::from_partially_read(socket, undecoded, role, Some(config))
                .await,
            page,
            heartbeat: Heartbeat::new(),
            unended: 0,
            owes_a_pong: false,
            close_code: Some(CloseCode::Normal),
        }
    }

    /// Fails once the client has closed. Unlike TCP, a WebSocket is never half open.
    fn decode(&mut self, cx: &mut Context<'_>, next: Result<Message, Error>) -> io::Result<Input> {
        let code = match next {
            Ok(Message::Text(text)) => return Ok(Input::of_message(&text)),
            Ok(message @ (Message::Ping(_) | Message::Pong(_))) => {
                self.owes_a_pong = message.is_ping();
                return Ok(Input::Heartbeat);
            }
            Ok(Message::Close(_)) => {
                // This sends the library's answer, if there is room for it.
                let _ = self.stream.poll_flush_unpin(cx);
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            Ok(Message::Binary(_) | Message::Frame(_)) => CloseCode::Unsupported,
            Err(Error::Capacity(_)) => CloseCode::Size,
            Err(Error::Utf8(_)) => CloseCode::Invalid,
            Err(Error::Protocol(it)) if it != ProtocolError::ResetWithoutClosingHandshake => {
                CloseCode::Protocol
            }
            Err(error) => return Err(io::Error::other(error)),
        };
        self.close_code = Some(code);
        Ok(Input::BadMessage)
    }

    /// Adds to the library's buffer, which only a flush writes.
    fn hold(&mut self, message: Message) -> io::Result<()> {
        self.stream.start_send_unpin(message).map_err(io::Error::other)
    }

    fn poll_write_held(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.stream.poll_flush_unpin(cx)).map_err(io::Error::other)?;
        self.owes_a_pong = false;
        Poll::Ready(Ok(()))
    }
}

impl<S: Socket> Transport for WebSocket<S> {
    fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Received>> {
        if self.owes_a_pong {
            ready!(self.poll_write_held(cx))?;
        }
        let (next, bytes) = (self.stream.poll_next_unpin(cx), self.stream.get_mut().take_count());
        let input = match next {
            Poll::Pending if bytes == 0 => return Poll::Pending,
            Poll::Pending => {
                self.unended += bytes;
                (self.unended > MAX_UNENDED).then_some(Input::Endless)
            }
            Poll::Ready(next) => {
                self.unended = 0;
                Some(self.decode(cx, next.unwrap_or(Err(Error::ConnectionClosed)))?)
            }
        };
        self.heartbeat.note_received();
        Poll::Ready(Ok(Received { input, bytes, is_mid_line: false }))
    }

    fn page(&self) -> Option<&Url> {
        self.page.as_ref()
    }

    fn check_link_on(&mut self, signal: impl FnOnce() -> Arc<Notify>) {
        self.heartbeat.check_on(signal());
    }

    fn poll_send(&mut self, _: &mut Context<'_>, lines: &[u8]) -> Poll<io::Result<usize>> {
        let mut taken = 0;
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            self.hold(Message::text(&*String::from_utf8_lossy(line.trim_ascii_end())))?;
            taken += line.len();
            if taken >= SEND_BATCH {
                break;
            }
        }
        Poll::Ready(Ok(taken))
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while let Poll::Ready(beat) = self.heartbeat.poll_beat(cx) {
            match beat {
                Beat::Ping => self.hold(Message::Ping(Default::default()))?,
                Beat::LinkIsDead => return Poll::Ready(Err(io::ErrorKind::TimedOut.into())),
            }
        }
        self.poll_write_held(cx)
    }

    fn note_goodbye(&mut self, goodbye: Goodbye) {
        self.close_code = Some(match goodbye {
            // Decoding has set a more exact code.
            Goodbye::Limit(Limit::BadMessage) => return,
            Goodbye::Limit(Limit::Connections | Limit::PerAddress) => CloseCode::Again,
            Goodbye::Limit(_) | Goodbye::Kicked | Goodbye::AccountBanned => CloseCode::Policy,
            Goodbye::Stopping => CloseCode::Away,
            Goodbye::Fault => CloseCode::Error,
            _ => CloseCode::Normal,
        });
    }

    fn poll_shutdown(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if let Some(code) = self.close_code.take() {
            self.hold(Message::Close(Some(CloseFrame { code, reason: Default::default() })))?;
        }
        ready!(self.poll_write_held(cx))?;
        Pin::new(self.socket()).poll_shutdown(cx)
    }

    fn socket(&mut self) -> &mut dyn Socket {
        &mut self.stream.get_mut().socket
    }
}
