//! The server: listeners that admit connections, one lobby task, and a task for each match.

mod accept;
mod config;
mod context;
mod directory;
mod gate;
mod http;
mod lobby;
mod messages;
mod metrics;
mod record;
mod room_names;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use std::{io, pin::pin, sync::Arc, time::Duration};

use futures::{Stream, StreamExt};
use tokio::{net::TcpListener, time::Instant};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::info;

use self::{
    accept::{Door, Entrance},
    context::Context,
    lobby::Lobby,
    messages::{LobbyMail, LobbyMailbox},
};
pub use self::{config::Config, gate::connections_allowed_by};

/// Everything that the server listens on, already bound.
#[derive(Default)]
pub struct Listeners {
    pub game: Vec<TcpListener>,
    pub menu: Vec<TcpListener>,
    pub metrics: Option<TcpListener>,
}

pub struct Server {
    context: Arc<Context>,
    lobby: AbortOnDropHandle<()>,
    mailbox: LobbyMailbox,
}

impl Server {
    /// Starts the lobby task.
    pub fn start(config: Config) -> Server {
        let context = Arc::new(Context::new(config));
        let (lobby, mailbox) = Lobby::new(context.clone());
        Server { context, lobby: AbortOnDropHandle::new(tokio::spawn(lobby.run())), mailbox }
    }

    fn door(&self, entrance: Entrance) -> Door {
        Door { entrance, context: self.context.clone(), lobby: self.mailbox.clone() }
    }

    /// Serves until the first item of `signals`, then lets running games finish. A second item
    /// ends their grace.
    ///
    /// # Errors
    ///
    /// If the lobby task dies, since nobody could get a game after that.
    pub async fn run(
        self,
        listeners: Listeners,
        signals: impl Stream<Item = ()>,
    ) -> io::Result<()> {
        let ports_closed = CancellationToken::new();
        let _close_ports_on_return = ports_closed.clone().drop_guard();
        self.open_ports(listeners, &ports_closed);

        let Server { context, mut lobby, mailbox } = self;
        // The lobby ends when nobody can write to it any more, so this handle must not count.
        let mailbox = mailbox.into_weak();
        let mut signals = pin!(signals.fuse());
        let mut grace = context.config.shutdown_grace;
        loop {
            tokio::select! {
                result = &mut lobby => {
                    break result.map_err(|_| io::Error::other("the lobby task died"))?;
                }
                Some(()) = signals.next() => {
                    info!(?grace, "stopping");
                    ports_closed.cancel();
                    mailbox.send(LobbyMail::Stop { deadline: Instant::now() + grace });
                    grace = Duration::ZERO;
                }
            }
        }
        // Only goodbyes are left, and each has a time limit of its own.
        context.tasks.close();
        context.tasks.wait().await;
        info!("stopped");
        Ok(())
    }

    fn open_ports(&self, listeners: Listeners, closed: &CancellationToken) {
        let tasks = &self.context.tasks;
        for listener in listeners.game {
            tasks.spawn(self.door(Entrance::Game).accept(listener, closed.clone()));
        }
        for listener in listeners.menu {
            tasks.spawn(self.door(Entrance::Menu).accept(listener, closed.clone()));
        }
        if let Some(listener) = listeners.metrics {
            tasks.spawn(http::serve(listener, self.context.clone(), closed.clone()));
        }
    }
}
