//! Ending a connection, so that the client gets its last words and the kernel keeps nothing.

use std::{
    future::poll_fn,
    mem,
    task::{Poll, ready},
    time::Duration,
};

use tokio::{
    io::AsyncWriteExt,
    time::{sleep, timeout},
};

use super::{Connection, Peer, trust::TRUST};
use crate::{
    net::{
        options::Setting,
        telnet::{TIMING_MARK_REPLY, TelnetCodec},
    },
    protocol::{Event, Goodbye, Input, NextMove, Screen, Style},
};

/// How long a closing client gets to take its last words and hang up.
const LINGER: Duration = Duration::from_secs(1);
/// How often to look whether it has taken them. The kernel sends no news of that.
const DELIVERY_CHECK: Duration = Duration::from_millis(50);
/// How long a goodbye after Ctrl-C waits for telnet to ask for its timing mark.
const TIMING_MARK_WAIT: Duration = Duration::from_millis(300);

impl Connection {
    /// Tells a client who never became a player why not, and closes.
    pub async fn turn_away(mut self, style: Style, goodbye: Goodbye) {
        let mut screen = Screen::new(style);
        screen.show(&Event::Bye(goodbye), None, NextMove::default());
        // The caller may not wait for the end of this.
        self.transport.set(Setting::GiveUpAfter(Some(LINGER)));
        self.close(mem::take(screen.output())).await;
    }

    /// Sends `last_words`, within a bounded time. The connection is then fit only to be dropped.
    pub(in crate::net) async fn close(&mut self, mut last_words: Vec<u8>) {
        if self.interrupted && timeout(TIMING_MARK_WAIT, self.timing_mark()).await == Ok(true) {
            // The client has echoed `^C`, and no Enter.
            last_words = [&TIMING_MARK_REPLY[..], b"\r\n", &last_words].concat();
        }
        if timeout(LINGER, self.drain(&mut last_words)).await.is_err() {
            // The kernel would go on holding the output, where no limit of ours counts it. But a
            // client that is merely slow to hang up could lose words that it has yet to read.
            let is_merely_slow =
                self.peer == Peer::Sending && last_words.is_empty() && !self.has_large_buffer;
            if is_merely_slow {
                self.transport.set(Setting::GiveUpAfter(Some(LINGER)));
            } else {
                self.transport.set(Setting::ResetOnClose);
                TRUST.check_failed();
            }
        }
    }

    /// Whether the client asks for its timing mark before its input ends.
    async fn timing_mark(&mut self) -> bool {
        loop {
            self.next_step().await;
            match self.take_step().0 {
                Some(Input::Reply(TIMING_MARK_REPLY)) => return true,
                Some(Input::Ended) => return false,
                _ => {}
            }
        }
    }

    /// Closing with input unread would send a reset, and the client could lose our last words.
    async fn drain(&mut self, last_words: &mut Vec<u8>) {
        poll_fn(|cx| self.poll_write(cx, last_words)).await;
        let is_ordinary = self.peer == Peer::Silent && !self.has_large_buffer && !self.is_patient;
        if self.is_gone()
            || (is_ordinary && TRUST.spares_a_check())
            || self.transport.shutdown().await.is_err()
        {
            return;
        }
        while self.peer == Peer::Sending {
            // A new codec owes no item, which would keep the next step from reading.
            self.codec = TelnetCodec::default();
            self.unread.clear();
            self.next_step().await;
            self.turn.count(0);
        }
        // Until the client has it all, the connection has to go on counting against its address.
        while !self.transport.is_closed() {
            sleep(DELIVERY_CHECK).await;
        }
        TRUST.check_passed();
    }

    async fn next_step(&mut self) {
        poll_fn(|cx| {
            while self.poll_input(cx).is_pending() {
                ready!(self.poll_pause(cx, None));
            }
            Poll::Ready(())
        })
        .await;
        poll_fn(|cx| self.poll_turn(cx)).await;
    }
}
