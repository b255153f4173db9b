//! The accept loop: each connection becomes a player in the lobby, or is told why not.

use std::{fs::File, io, mem, net::IpAddr, sync::Arc};

use futures::FutureExt;
use tokio::{
    task::{coop::unconstrained, yield_now},
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;
use tracing::{debug, debug_span, warn};

use super::limits::ConnectionLimits;
use crate::{
    net::{ACCEPT_PAUSE, Connection, Listener, Origin, Player, Socket, Transport},
    protocol::{Event, Goodbye, Limit, Notice, Venue},
    server::{
        context::Context,
        mail::{LobbyMail, LobbyMailbox, Purpose},
    },
    session::Session,
};

/// After this many, running games get their turn. A wave of arrivals would otherwise hold up moves.
const ACCEPTS_PER_TURN: usize = 16;
/// How many clients who were still in the backlog are told that the server is stopping.
const LAST_CLIENTS: usize = 1024;

#[derive(Clone, Copy)]
pub enum Port {
    /// Leads into the queue.
    Game,
    /// Leads to the list of choices.
    Menu,
}

pub struct Acceptor {
    pub port: Port,
    pub limits: Arc<ConnectionLimits>,
    pub context: Arc<Context>,
    pub lobby: LobbyMailbox,
}

impl Acceptor {
    pub async fn run(self, mut listener: Listener, close: CancellationToken) {
        close.run_until_cancelled(self.accept_forever(&mut listener)).await;
        // Closing the listener would reset these without a word.
        let waiting = std::iter::from_fn(|| unconstrained(listener.accept()).now_or_never()?.ok());
        for (stream, _) in waiting.take(LAST_CLIENTS) {
            self.turn_away(Socket::new(stream), Goodbye::Stopping);
        }
    }

    async fn accept_forever(&self, listener: &mut Listener) {
        // A descriptor in reserve, to give up when there is no other to answer a client with.
        let reserve = || File::open("/dev/null").ok();
        let mut spare = reserve();
        let (mut warned, mut last_origin) = (false, None);
        for round in (0..ACCEPTS_PER_TURN).cycle() {
            if round == 0 {
                yield_now().await;
            }
            match listener.accept().await {
                Ok((stream, peer)) => {
                    self.admit(Socket::new(stream), peer.ip());
                    // One address that connects as fast as it can gets two in a turn, not all.
                    let origin = Origin::from(peer.ip());
                    let is_repeat = last_origin.replace(origin) == Some(origin);
                    if is_repeat && self.context.config.max_per_ip.is_some() {
                        last_origin = None;
                        yield_now().await;
                    }
                }
                Err(error) if concerns_one_client(&error) => {}
                Err(error) => {
                    if !mem::replace(&mut warned, true) {
                        warn!(%error, "cannot accept; if this goes on, lower --max-connections");
                    }
                    drop(spare);
                    let answered = self.say_full(listener);
                    spare = reserve();
                    if !answered {
                        sleep(ACCEPT_PAUSE).await;
                    }
                }
            }
        }
    }

    /// Tells one waiting client that the server is full, and frees the descriptor at once.
    fn say_full(&self, listener: &mut Listener) -> bool {
        let Some(Ok((stream, peer))) = listener.accept().now_or_never() else { return false };
        self.context.metrics.limit_exceeded(Limit::Connections, peer.ip());
        self.turn_away_at_once(Socket::new(stream), Goodbye::Limit(Limit::Connections));
        true
    }

    pub fn admit(&self, transport: impl Transport + 'static, address: IpAddr) {
        let (permit, share) = match self.limits.admit(address) {
            Ok(admitted) => admitted,
            Err(limit) => {
                self.context.metrics.limit_exceeded(limit, address);
                return self.turn_away(transport, Goodbye::Limit(limit));
            }
        };
        let (guest, Context { config, patience, .. }) = (permit.id, &*self.context);
        debug!(guest, %address, "connected");
        let mut session = Session::new(guest, config.style, patience.clone(), Instant::now());
        session.tell(Event::Opening);
        let purpose = match self.port {
            Port::Game => Purpose::Meet(Venue::Public),
            Port::Menu => {
                session.tell(Notice::Menu);
                Purpose::Rest
            }
        };
        let span = debug_span!(parent: None, "connection", guest, %address);
        let player = Player::new(session, Connection::new(transport, share), permit, span);
        self.lobby.send(LobbyMail::Enter(player, purpose));
    }

    fn turn_away(&self, transport: impl Transport + 'static, goodbye: Goodbye) {
        let Some((permit, share)) = self.limits.permit_to_linger() else {
            return self.turn_away_at_once(transport, goodbye);
        };
        let closing =
            Connection::new(transport, share).turn_away(self.context.config.style, goodbye);
        self.context.tasks.spawn(closing.map(|()| drop(permit)));
    }

    /// The first poll writes the message and reads what input there is.
    fn turn_away_at_once(&self, transport: impl Transport + 'static, goodbye: Goodbye) {
        let connection = Connection::new(transport, self.limits.share.clone());
        unconstrained(connection.turn_away(self.context.config.style, goodbye)).now_or_never();
    }
}

fn concerns_one_client(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset)
}
