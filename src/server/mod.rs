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

use std::{io, pin::pin, sync::Arc};

use futures::{Stream, StreamExt};
use tokio::{net::TcpListener, time::Instant};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::info;

use self::{
    accept::{Door, Entrance},
    context::Context,
    lobby::Lobby,
    messages::LobbyMail,
};
pub use self::{config::Config, gate::connections_allowed_by};

/// Everything that the server listens on, already bound.
#[derive(Default)]
pub struct Listeners {
    pub game: Vec<TcpListener>,
    pub menu: Vec<TcpListener>,
    pub metrics: Option<TcpListener>,
}

/// Serves until the first item of `signals`, then lets running games finish. A second item ends
/// their grace.
///
/// # Errors
///
/// If the lobby task dies, since nobody could get a game after that.
pub async fn run(
    listeners: Listeners,
    config: Config,
    signals: impl Stream<Item = ()>,
) -> io::Result<()> {
    let context = Arc::new(Context::new(config));
    let (lobby, mailbox) = Lobby::new(context.clone());
    let mut lobby = AbortOnDropHandle::new(tokio::spawn(lobby.run()));

    let ports_closed = CancellationToken::new();
    let _close_ports_on_return = ports_closed.clone().drop_guard();
    for (listeners, entrance) in
        [(listeners.game, Entrance::Game), (listeners.menu, Entrance::Menu)]
    {
        for listener in listeners {
            let door = Door { entrance, context: context.clone(), lobby: mailbox.clone() };
            context.tasks.spawn(door.accept(listener, ports_closed.clone()));
        }
    }
    if let Some(listener) = listeners.metrics {
        context.tasks.spawn(http::serve(listener, context.clone(), ports_closed.clone()));
    }

    // The lobby ends when nobody can write to it any more, so this handle must not count.
    let mailbox = mailbox.into_weak();
    let mut signals = pin!(signals.fuse());
    let mut grace = context.config.shutdown_grace;
    loop {
        tokio::select! {
            result = &mut lobby => break result.map_err(|_| io::Error::other("the lobby task died"))?,
            Some(()) = signals.next() => {
                info!(?grace, "stopping");
                ports_closed.cancel();
                mailbox.send(LobbyMail::Stop { deadline: Instant::now() + std::mem::take(&mut grace) });
            }
        }
    }
    // Only goodbyes are left, and each has a time limit of its own.
    context.tasks.close();
    context.tasks.wait().await;
    info!("stopped");
    Ok(())
}
