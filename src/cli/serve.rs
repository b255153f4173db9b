//! `tictactoe serve`: the process around the server.

use std::{
    error::Error,
    io::{self, Write},
    net::{SocketAddr, TcpListener},
    pin::pin,
    process::ExitCode,
};

use futures::StreamExt;
use tracing::{error, info, warn};

use super::{
    directions::directions,
    logging::Log,
    options::Serve,
    sharing::{lines_for_friends, own_ips},
    state_folder::state_folder,
    variables::{Sources, service_links},
};
use crate::{
    console::complain,
    launch::{Addresses, Builder, Server, StartError, Storage, runtime},
    platform::process,
    server::{MAX_HTTP_CLIENTS, MAX_LINGERING, MAX_PENDING_HEADERS},
};

/// The descriptors of the standard streams, the runtime, the store and the listeners.
const OWN_DESCRIPTORS: usize = 32;

pub fn run(options: &Serve, sources: &Sources) -> ExitCode {
    let start = || {
        let inherited = process::inherited_listeners()
            .map_err(|error| format!("cannot use an inherited socket: {error}"))?;
        runtime()?.block_on(serve(options, sources, inherited))
    };
    start().unwrap_or_else(|error| {
        complain(error);
        ExitCode::FAILURE
    })
}

/// `Err` is a failure to start. Later ones go to the log.
async fn serve(
    options: &Serve,
    sources: &Sources,
    inherited: Vec<TcpListener>,
) -> Result<ExitCode, Box<dyn Error>> {
    let inherits = !inherited.is_empty();
    let explain = |StartError { error, advice, setting }| {
        let source = sources.of(setting).unwrap_or(format!("--{setting}"));
        match advice {
            Some(advice) => format!("{error}; you can {advice}, or change {source}"),
            None => format!("{error}; change {source}"),
        }
    };
    let prepared = builder(options)?.inherit(inherited).prepare().map_err(explain)?;
    // Signals are caught only from here, so that one can still kill a start that hangs on the disk.
    let mut signals = pin!(process::stop_signals()?);
    let addresses = prepared.addresses();
    if inherits && let Some((address, source)) = contradiction(&addresses, options, sources) {
        let advice = "change ListenStream= in the socket unit, or drop the setting";
        return Err(format!("{source} does not fit the inherited {address}; {advice}").into());
    }
    let has_proxy = !options.proxy_from.is_empty();
    let directions = directions(&addresses, has_proxy, options.members_only, prepared.storage())?
        + &lines_for_friends(&addresses, has_proxy, prepared.advertised(), &own_ips());
    let log = Log::start(options.log_format);
    if let Storage::Unavailable(error) = prepared.storage() {
        warn!(%error, "a restart will end every room; set --data-dir, or else --no-store");
    }
    for variable in service_links() {
        info!(variable, "ignored, since it holds a linked service's address and not a port");
    }

    // Listening comes last, since a failure after it would reset the players that it has drawn.
    let listening = prepared.listen().map_err(explain)?;
    // A server is still useful if nobody reads its standard output.
    let _ = io::stdout().write_all(directions.as_bytes());
    if let Err(error) = process::report_ready() {
        warn!(%error, "cannot tell the service manager that the server is ready");
    }
    let status = match listening.start(signals.next()).await {
        Ok(Some(service)) => Ok(exit_status(service.run(signals).await)),
        Ok(None) => Ok(ExitCode::SUCCESS),
        Err(error) => Err(explain(error).into()),
    };
    log.finish();
    status
}

fn exit_status(served: io::Result<()>) -> ExitCode {
    let Err(error) = served else { return ExitCode::SUCCESS };
    error!(%error, "the server has failed");
    ExitCode::FAILURE
}

/// An inherited address and the setting that rules it out. The server cannot move such a socket,
/// and must not be public while its host believes otherwise.
fn contradiction(
    Addresses { game, menu, web, .. }: &Addresses,
    options: &Serve,
    sources: &Sources,
) -> Option<(SocketAddr, String)> {
    let against = |flag, address: Option<&SocketAddr>| address.copied().zip(sources.of(flag));
    if !options.listen.is_empty() {
        let is_listed =
            |it: &SocketAddr| options.listen.iter().any(|to| to.or_port(options.port) == *it);
        return against("listen", game.iter().find(|it| !is_listed(it)));
    }
    let exposed =
        game.iter().chain(menu).chain(web).find(|it| !options.public && !it.ip().is_loopback());
    against("public", exposed)
        .or(against("port", game.iter().find(|it| ![0, it.port()].contains(&options.port))))
}

fn builder(options: &Serve) -> io::Result<Builder> {
    // The open-file limit is raised even when `--max-connections` is given.
    let room = make_room_for_players(options)?;
    let mut builder = Server::builder()
        .port(options.port)
        .public(options.public)
        .reuse_port(options.reuse_port)
        .motd(options.motd.as_deref().unwrap_or_default())
        .no_chat(options.no_chat)
        .no_coach(options.no_coach)
        .members_only(options.members_only)
        .style(options.style)
        .variant(options.variant)
        .once(options.once)
        .idle_timeout(*options.idle_timeout)
        .shutdown_grace(*options.shutdown_grace)
        .max_connections(options.max_connections.unwrap_or(room))
        .max_per_ip(options.max_per_ip)
        .max_rooms(options.max_rooms)
        .max_accounts(options.max_accounts)
        .no_store(options.no_store)
        .default_data_dir(state_folder());
    if let Some(folder) = &options.data_dir {
        builder = builder.data_dir(folder);
    }
    for address in &options.listen {
        builder = builder.listen(address.or_port(options.port));
    }
    for network in &options.proxy_from {
        builder = builder.proxy_from(network.addr(), network.prefix_len());
    }
    for url in &options.advertise {
        builder = builder.advertise(url.as_str());
    }
    #[cfg(feature = "web")]
    for network in &options.web_proxy_from {
        builder = builder.web_proxy_from(network.addr(), network.prefix_len());
    }
    #[cfg(feature = "web")]
    if let Some(port) = options.web_port {
        builder = builder.web_port(port);
    }
    if let Some(port) = options.menu_port {
        builder = builder.menu_port(port);
    }
    if let Some(time) = options.turn_timeout {
        builder = builder.turn_timeout(*time);
    }
    if let Some(time) = options.reconnect_grace {
        builder = builder.reconnect_grace(*time);
    }
    if let Some(seed) = options.seed {
        builder = builder.seed(seed);
    }
    if let Some(address) = options.metrics {
        builder = builder.metrics(address);
    }
    Ok(builder)
}

/// Raises the open-file limit as far as it goes, and returns how many players then fit.
fn make_room_for_players(options: &Serve) -> io::Result<usize> {
    let open_files = usize::try_from(process::raise_open_file_limit()?).unwrap_or(usize::MAX);
    let headers = if options.proxy_from.is_empty() { 0 } else { MAX_PENDING_HEADERS };
    let has_http = options.metrics.is_some();
    #[cfg(feature = "web")]
    let has_http = has_http || options.web_port.is_some();
    let http = if has_http { MAX_HTTP_CLIENTS } else { 0 };
    let others = OWN_DESCRIPTORS + MAX_LINGERING + headers + http;
    Ok(open_files.saturating_sub(others).max(open_files / 4).max(2))
}
