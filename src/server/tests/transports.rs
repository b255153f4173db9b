//! A transport that is not telnet. Like a WebSocket, it has framing of its own, and holds its
//! output until it is flushed.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, AsyncWrite, DuplexStream, ReadBuf};

use super::harness::*;
use crate::{
    net::{Socket, Transport, transport::Received},
    protocol::Input,
    server::port::Port,
};

/// Each line is a message that ends in a semicolon, both ways.
struct Messages {
    pipe: DuplexStream,
    incoming: String,
    held: Vec<u8>,
}

impl Transport for Messages {
    fn poll_receive(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Received>> {
        let mut byte = [0];
        let mut read = ReadBuf::new(&mut byte);
        ready!(Pin::new(&mut self.pipe).poll_read(cx, &mut read))?;
        let input = match read.filled() {
            [] => Some(Input::Ended),
            b";" => Some(Input::Line(std::mem::take(&mut self.incoming))),
            text => {
                self.incoming.push(text[0].into());
                None
            }
        };
        Poll::Ready(Ok(Received { input, bytes: read.filled().len() }))
    }

    fn poll_send(&mut self, _: &mut Context<'_>, lines: &[u8]) -> Poll<io::Result<usize>> {
        assert!(self.held.is_empty(), "more output came before a flush");
        let line = lines.split_inclusive(|&byte| byte == b'\n').next().unwrap();
        self.held = [line.strip_suffix(b"\r\n").unwrap(), b";"].concat();
        Poll::Ready(Ok(line.len()))
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.held.is_empty() {
            let count = ready!(Pin::new(&mut self.pipe).poll_write(cx, &self.held))?;
            self.held.drain(..count);
        }
        Poll::Ready(Ok(()))
    }

    fn socket(&mut self) -> &mut dyn Socket {
        &mut self.pipe
    }
}

/// Connects to the menu port through a pipe that holds `capacity` bytes, and sends `messages`.
async fn connect(world: &World, capacity: usize, messages: &str) -> Client {
    let wrap = |pipe| Messages { pipe, incoming: String::new(), held: Vec::new() };
    let mut client = world.enter_over(wrap, world.next_address(), Port::Menu, capacity);
    client.write(messages.as_bytes());
    settle().await;
    client
}

#[tokio::test(start_paused = true)]
async fn its_client_plays_a_telnet_client_and_gets_every_message_down_to_the_goodbye() {
    // The small pipe takes less than one message, so each flush has to be resumed.
    for capacity in [1 << 16, 16] {
        let world = World::json();
        let mut x = connect(&world, capacity, "play;1;2;").await;
        assert!(x.read().await.ends_with("Type cancel to undo.\"};"));
        let mut o = world.menu("play\n4\n5").await;
        let text = x.sees(&["\"type\":\"start\""]).await;
        assert!(
            text.contains("[3,6,7,8,9],\"counts\":true,\"may_undo\":false};")
                && text.ends_with("};")
                && !text.contains('\n'),
            "{text}"
        );
        x.write(b"3;quit;");
        o.sees(&["\"winner\":\"X\""]).await;
        assert!(x.is_closed_after(&["\"winner\":\"X\""]).await.ends_with("\"Goodbye!\"};"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_meets_the_usual_limit() {
    let world = World::json();
    let _deaf = connect(&world, 1024, &"? all;".repeat(100)).await;
    wait(2).await;
    assert_eq!((world.refusals("not_reading"), world.metric("connections")), (1, 0));
}
