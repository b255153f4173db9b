//! The tasks that a stopping server waits for: tables, HTTP requests and goodbyes.

use futures::FutureExt;
use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;

use crate::{net::Player, protocol::Goodbye, session::Update};

#[derive(Clone, Default)]
pub struct Tasks(TaskTracker);

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        self.0.spawn(task)
    }

    /// Closes a player's connection without making the caller wait. A task is spawned only if
    /// closing cannot finish at once.
    pub fn dismiss(&self, player: Box<Player>, goodbye: Goodbye) {
        let mut closing = Box::pin(player.close(goodbye));
        if closing.as_mut().now_or_never().is_none() {
            self.spawn(closing);
        }
    }

    /// Closes a player's connection after a panic, with the last `news` of their game. The player
    /// may be what caused the panic, and so is touched only in a task of its own.
    pub fn dismiss_after_panic(&self, mut player: Box<Player>, news: Option<Update>) {
        self.spawn(async move {
            if let Some(news) = news {
                player.tell(news);
            }
            player.close(Goodbye::Fault).await;
        });
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub async fn wait_for_all(&self) {
        self.0.close();
        self.0.wait().await;
    }
}
