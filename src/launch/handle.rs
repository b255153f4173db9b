//! A server on a thread of its own.

use std::{
    io,
    net::SocketAddr,
    sync::mpsc::sync_channel,
    thread::{self, JoinHandle},
    time::Duration,
};

use futures::{
    StreamExt,
    channel::mpsc::{self, UnboundedReceiver, UnboundedSender},
    stream,
};

use super::{bound_ports::Addresses, builder::Builder, runtime::runtime};

/// A running server. It has a thread and a runtime of its own, so its clients may be blocking or
/// async, on any runtime or none.
///
/// ```
/// use std::{io::Read, net::TcpStream};
///
/// let server = tictactoe::Server::start()?;
/// let mut client = TcpStream::connect(server.address())?;
/// client.read_exact(&mut [0])?;
///
/// drop(server);
/// assert!(std::io::read_to_string(client)?.contains("The server is stopping."));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Dropping it saves the rooms if it has a store, cancels all other games, and says goodbye without
/// waiting for any client. When that returns, its ports, connections and store are closed and its
/// thread has ended.
#[derive(Debug)]
#[must_use = "the server stops when this is dropped"]
pub struct Server {
    addresses: Addresses,
    signals: UnboundedSender<()>,
    /// `None` only while the server is being dropped.
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Starts a server on a free port of loopback, with the default settings.
    ///
    /// # Errors
    ///
    /// If the system has no port or thread to give.
    pub fn start() -> io::Result<Server> {
        Server::builder().start()
    }

    /// The default settings, to be changed.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// Where connections join the queue. Of several such addresses, this is the first.
    pub fn address(&self) -> SocketAddr {
        self.addresses.game[0]
    }

    /// Where connections start at the menu, if anywhere.
    pub fn menu_address(&self) -> Option<SocketAddr> {
        self.addresses.menu.first().copied()
    }

    /// Where the page and its WebSocket are served, if anywhere. Needs the `web` feature.
    #[cfg(feature = "web")]
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.addresses.web.first().copied()
    }

    /// Where `/metrics` and `/health` are served, if anywhere. Needs the `metrics` feature.
    #[cfg(feature = "metrics")]
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.addresses.metrics
    }

    /// Has the effect of SIGTERM on `tictactoe serve`: the ports close, and running games get their
    /// [grace](Builder::shutdown_grace), which a second call ends. This does not wait for either.
    pub fn stop(&self) {
        // This fails only if the server has ended already.
        let _ = self.signals.unbounded_send(());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.signals.close_channel();
        // A panic there has been reported by the panic hook.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Builder {
    /// Starts the server on a thread of its own. Clients can connect as soon as this returns.
    ///
    /// # Errors
    ///
    /// If a port or the store cannot be opened, the message of the day or an advertised URL will
    /// not do, or the system has no thread to give.
    pub fn start(self) -> io::Result<Server> {
        let (signals, received) = mpsc::unbounded();
        let (report, started) = sync_channel(1);
        // The runtime is made there too, since our caller may be async and could not drop one.
        let thread = thread::Builder::new().name("tictactoe".into()).spawn(move || {
            let mut has_started = false;
            let result = run(self, received, |addresses| {
                has_started = report.send(Ok(addresses)).is_ok();
            });
            match result {
                Ok(()) => {}
                Err(error) if has_started => tracing::error!(%error, "the server has failed"),
                Err(error) => _ = report.send(Err(error)),
            }
        })?;
        let addresses = started.recv().map_err(io::Error::other)??;
        Ok(Server { addresses, signals, thread: Some(thread) })
    }
}

fn run(
    builder: Builder,
    mut signals: UnboundedReceiver<()>,
    started: impl FnOnce(Addresses),
) -> io::Result<()> {
    runtime()?.block_on(async {
        let prepared = builder.prepare()?;
        let (addresses, listening) = (prepared.addresses(), prepared.listen()?);
        started(addresses);
        let Some(mut service) = listening.start(signals.next()).await? else { return Ok(()) };
        // The signals end when the handle is dropped, which leaves no grace.
        let graces = signals.by_ref().map(service.graces()).chain(stream::iter([Duration::ZERO]));
        service.serve(graces).await?;
        // Goodbyes get their usual time, unless the handle has gone.
        signals.count().await;
        Ok(())
    })
}
