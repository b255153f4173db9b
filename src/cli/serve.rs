//! `tictactoe serve`: the process around the server.

use std::{
    error::Error,
    fmt::{self, Write as _},
    io::{self, Write as _},
    net::SocketAddr,
    process::ExitCode,
};

use futures::{Stream, stream};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::error;

use super::{logging::Log, options::Serve};
use crate::{
    console::complain,
    launch::{Addresses, Builder, ListenError, Server},
    server::MAX_OTHER_CLIENTS,
};

/// For the standard streams, the runtime and the listeners.
const OWN_DESCRIPTORS: usize = 24;

pub fn run(options: &Serve) -> ExitCode {
    // Most of a game's cost is in the kernel, and a second thread would only add wake-ups to it.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(serve(options)));
    result.unwrap_or_else(|error| {
        complain(error);
        ExitCode::FAILURE
    })
}

/// `Err` is a failure to start. Later ones go to the log.
async fn serve(options: &Serve) -> Result<ExitCode, Box<dyn Error>> {
    let signals = stop_signals()?;
    let (service, listeners) = builder(options)?
        .open()
        .map_err(|ListenError { error, setting }| format!("{error}; change --{setting}"))?;
    // A server is still useful if nobody reads its standard output.
    let _ = io::stdout().write_all(directions(&Addresses::of(&listeners))?.as_bytes());

    let log = Log::start(options.log_format);
    let status = match service.run(listeners, signals).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error!(%error, "the server cannot go on");
            ExitCode::FAILURE
        }
    };
    log.finish();
    Ok(status)
}

fn builder(options: &Serve) -> Result<Builder, Box<dyn Error>> {
    if options.public && !options.listen.is_empty() {
        return Err("--public and --listen both choose addresses: drop one".into());
    }
    // The open-file limit is raised even when `--max-connections` is given.
    let room = make_room_for_players()?;
    let mut builder = Server::builder()
        .port(options.port)
        .public(options.public)
        .style(options.style)
        .once(options.once)
        .turn_timeout(*options.turn_timeout)
        .reconnect_grace(*options.reconnect_grace)
        .idle_timeout(*options.idle_timeout)
        .shutdown_grace(*options.shutdown_grace)
        .max_connections(options.max_connections.unwrap_or(room))
        .max_per_ip(options.max_per_ip);
    for address in &options.listen {
        builder = builder.listen((address.ip, address.port.unwrap_or(options.port)).into());
    }
    if let Some(port) = options.menu_port {
        builder = builder.menu_port(port);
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
fn make_room_for_players() -> io::Result<usize> {
    let open_files =
        rlimit::increase_nofile_limit(u64::MAX).or_else(|_| rlimit::Resource::NOFILE.get_soft())?;
    let open_files = usize::try_from(open_files).unwrap_or(usize::MAX);
    Ok(open_files.saturating_sub(MAX_OTHER_CLIENTS + OWN_DESCRIPTORS).max(open_files / 4).max(2))
}

fn stop_signals() -> io::Result<impl Stream<Item = ()>> {
    let next = async |mut signal: Signal| Some((signal.recv().await?, signal));
    let each = |kind| signal(kind).map(|signal| stream::unfold(signal, next));
    Ok(stream::select(each(SignalKind::terminate())?, each(SignalKind::interrupt())?))
}

/// What the server prints when it is ready.
fn directions(Addresses { game, menu, metrics }: &Addresses) -> Result<String, fmt::Error> {
    let mut text = String::new();
    for address in game.iter().chain(menu) {
        writeln!(text, "listening on {address}")?;
    }
    if let Some(address) = metrics {
        writeln!(text, "metrics on http://{address}/metrics")?;
    }
    if let Some(address) = menu.first() {
        writeln!(text, "For the menu: {}", nc_command(address))?;
    }
    if let Some(address) = game.first() {
        writeln!(text, "To play, run in two terminals: {}", nc_command(address))?;
    }
    if game.iter().any(|address| address.ip().is_unspecified()) {
        writeln!(text, "Others put this machine's name or address in place of localhost.")?;
    }
    Ok(text)
}

fn nc_command(address: &SocketAddr) -> String {
    let (ip, port) = (address.ip(), address.port());
    if ip.is_unspecified() || ip == std::net::Ipv4Addr::LOCALHOST {
        format!("nc localhost {port}")
    } else {
        format!("nc {ip} {port}")
    }
}
