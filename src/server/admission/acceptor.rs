//! The accept loop: each connection becomes a player in the lobby, or is told why not.

use std::{mem, net::IpAddr, sync::Arc};

use bytes::BytesMut;
use futures::FutureExt;
use tokio::{
    task::{coop::unconstrained, yield_now},
    time::{Instant, sleep},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::{debug, debug_span, warn};

use super::limits::ConnectionLimits;
use crate::{
    net::{
        ACCEPT_PAUSE, ClientAddress, Connection, Listener, Player, Socket, Transport, proxy::Header,
    },
    platform::sockets::{is_out_of_descriptors, spare_descriptor},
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

#[derive(Clone)]
pub struct Acceptor {
    pub port: Port,
    pub limits: Arc<ConnectionLimits>,
    pub context: Arc<Context>,
    pub lobby: LobbyMailbox,
    /// Every task that can send the lobby a newcomer, and the signal for them to end.
    pub ports: TaskTracker,
    pub close: CancellationToken,
}

impl Acceptor {
    pub async fn run(self, mut listener: Listener) {
        self.accept_until_closed(&mut listener).await;
        if listener.is_inherited {
            return;
        }
        // Closing the listener would reset these without a word.
        let waiting = std::iter::from_fn(|| unconstrained(listener.accept()).now_or_never()?.ok());
        for (stream, _) in waiting.take(LAST_CLIENTS) {
            self.turn_away(Socket::new(stream), Goodbye::Stopping);
        }
    }

    async fn accept_until_closed(&self, listener: &mut Listener) {
        // To give up when there is no other to answer a client with.
        let mut spare = spare_descriptor();
        let (mut warned, mut last_origin) = (false, None);
        let config = &self.context.config;
        for round in (0..ACCEPTS_PER_TURN).cycle() {
            if round == 0 {
                yield_now().await;
            }
            let Some(accepted) = self.close.run_until_cancelled(listener.accept()).await else {
                return;
            };
            match accepted {
                Ok((stream, peer)) if config.proxies.iter().any(|it| it.contains(&peer)) => {
                    self.admit_from_proxy(Socket::new(stream), peer).await;
                }
                Ok((stream, peer)) => {
                    self.admit(Socket::new(stream), peer, BytesMut::new());
                    // One address that connects as fast as it can gets two in a turn, not all.
                    let origin = ClientAddress::from(peer);
                    let is_repeat = last_origin.replace(origin) == Some(origin);
                    if is_repeat && config.max_per_ip.is_some() {
                        last_origin = None;
                        yield_now().await;
                    }
                }
                Err(error) if is_out_of_descriptors(&error) => {
                    if !mem::replace(&mut warned, true) {
                        warn!(%error, "cannot accept; if this goes on, lower --max-connections");
                    }
                    drop(spare);
                    let answered = self.say_full(listener);
                    spare = spare_descriptor();
                    if !answered {
                        sleep(ACCEPT_PAUSE).await;
                    }
                }
                Err(error) => {
                    if !mem::replace(&mut warned, true) {
                        warn!(%error, "cannot accept; trying again");
                    }
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    /// Tells one waiting client that the server is full, and frees the descriptor at once.
    fn say_full(&self, listener: &mut Listener) -> bool {
        let Some(Ok((stream, peer))) = listener.accept().now_or_never() else { return false };
        self.context.metrics.limit_exceeded(Limit::Connections, None, peer);
        self.turn_away_at_once(Socket::new(stream), Goodbye::Limit(Limit::Connections));
        true
    }

    /// Leaves the wait for the header to a task, once there is a place for it.
    pub async fn admit_from_proxy(&self, mut transport: impl Transport + 'static, proxy: IpAddr) {
        let (place, acceptor) = (self.limits.pending_headers.place().await, self.clone());
        self.ports.spawn(async move {
            match acceptor.close.run_until_cancelled(place.wait_for_header(&mut transport)).await {
                Some(Some(Header::Client { address, input })) => {
                    acceptor.admit(transport, address.unwrap_or(proxy), input);
                }
                Some(Some(Header::Local)) => {}
                Some(None) => acceptor.refuse(transport, proxy, Limit::ProxyHeader),
                None => acceptor.turn_away(transport, Goodbye::Stopping),
            }
        });
    }

    /// `input` has been read from `transport` already.
    pub fn admit(&self, transport: impl Transport + 'static, address: IpAddr, input: BytesMut) {
        let (permit, share) = match self.limits.admit(address) {
            Ok(admitted) => admitted,
            Err(limit) => return self.refuse(transport, address, limit),
        };
        let (guest, Context { config, terms, .. }) = (permit.id, &*self.context);
        debug!(guest, %address, "connected");
        let mut session = Session::new(guest, config.style, terms.clone(), Instant::now());
        session.tell(Event::Opening);
        if let Some(motd) = &config.motd {
            session.tell(Notice::Motd(motd.clone()));
        }
        let purpose = match self.port {
            Port::Game => Purpose::Meet(Venue::Public),
            Port::Menu => {
                session.tell(Notice::Menu);
                Purpose::Rest
            }
        };
        let span = debug_span!(parent: None, "connection", guest, %address);
        let connection = Connection::new(transport, share).after(input);
        self.lobby.send(LobbyMail::Enter(Player::new(session, connection, permit, span), purpose));
    }

    fn refuse(&self, transport: impl Transport + 'static, address: IpAddr, limit: Limit) {
        self.context.metrics.limit_exceeded(limit, None, address);
        self.turn_away(transport, Goodbye::Limit(limit));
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
