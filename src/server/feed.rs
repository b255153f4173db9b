//! How a table reaches its spectators, who stay in the lobby so that it never waits for them.

use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::sync::broadcast::{self, error::RecvError};

use crate::protocol::Event;

/// A spectator who falls further behind than this skips the oldest events.
const LENGTH: usize = 64;

/// The table's end. It has a channel only while somebody watches.
#[derive(Default)]
pub struct Spectators(Option<broadcast::Sender<Event>>);

/// One spectator's end.
pub struct Feed {
    /// Ends with the table. Unlike a bare `recv`, a stream keeps its waker between polls.
    pub events: BoxStream<'static, Event>,
    /// Weak, so that it does not keep the feed from ending.
    sender: broadcast::WeakSender<Event>,
}

impl Spectators {
    /// A feed of all that is told from now on.
    pub fn join(&mut self) -> Feed {
        let sender = self.0.get_or_insert_with(|| broadcast::Sender::new(LENGTH));
        let events = stream::unfold(sender.subscribe(), |mut receiver| async {
            loop {
                match receiver.recv().await {
                    Ok(event) => return Some((event, receiver)),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return None,
                }
            }
        });
        Feed { events: events.boxed(), sender: sender.downgrade() }
    }

    pub fn tell(&mut self, event: &Event) {
        // Sending fails once the last spectator has left.
        self.0.take_if(|sender| sender.send(event.clone()).is_err());
    }
}

impl Feed {
    /// Everyone who watches this table, the feed's owner included, unless the table has closed.
    pub fn spectators(&self) -> Option<Spectators> {
        self.sender.upgrade().map(|sender| Spectators(Some(sender)))
    }
}
