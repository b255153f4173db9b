//! `tictactoe serve`: the process around the server.

use std::{
    error::Error,
    fmt::Write as _,
    io::{self, Write as _},
    net::SocketAddr,
    process::ExitCode,
    time::Duration,
};

use futures::{Stream, stream};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::error;

use super::{bind::bind, logging::Log, options::Serve};
use crate::{
    console::complain,
    net::Listener,
    server::{self, Config, Listeners, Server},
};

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
    let open_files =
        rlimit::increase_nofile_limit(u64::MAX).or_else(|_| rlimit::Resource::NOFILE.get_soft())?;
    let signals = stop_signals()?;
    let listeners = bind(options)?;
    let menu_port = addresses(&listeners.menu)?.first().map(SocketAddr::port);
    // A server is still useful if nobody reads its standard output.
    let _ = io::stdout().write_all(directions(&listeners)?.as_bytes());

    let log = Log::start(options.log_format);
    let server = Server::start(config(options, open_files, menu_port, &log));
    let status = match server.run(listeners, signals).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error!(%error, "the server cannot go on");
            ExitCode::FAILURE
        }
    };
    log.finish();
    Ok(status)
}

fn config(options: &Serve, open_files: u64, menu_port: Option<u16>, log: &Log) -> Config {
    let time = |time: humantime::Duration| Some(*time).filter(|time: &Duration| !time.is_zero());
    let limit = |limit: usize| Some(limit).filter(|&limit| limit > 0);
    let allowed = server::connections_allowed_by(open_files.try_into().unwrap_or(usize::MAX));
    Config {
        style: options.style,
        once: options.once,
        menu_port,
        turn_timeout: time(options.turn_timeout),
        idle_timeout: time(options.idle_timeout),
        reconnect_grace: time(options.reconnect_grace),
        shutdown_grace: *options.shutdown_grace,
        max_connections: limit(options.max_connections.unwrap_or(allowed)),
        max_per_ip: limit(options.max_per_ip),
        dropped_log_lines: log.dropped_lines.clone(),
    }
}

fn stop_signals() -> io::Result<impl Stream<Item = ()>> {
    let next = async |mut signal: Signal| Some((signal.recv().await?, signal));
    let each = |kind| signal(kind).map(|signal| stream::unfold(signal, next));
    Ok(stream::select(each(SignalKind::terminate())?, each(SignalKind::interrupt())?))
}

/// What the server prints when it is ready.
fn directions(listeners: &Listeners) -> Result<String, Box<dyn Error>> {
    let (game, menu) = (addresses(&listeners.game)?, addresses(&listeners.menu)?);
    let mut text = String::new();
    for address in game.iter().chain(&menu) {
        writeln!(text, "listening on {address}")?;
    }
    if let Some(listener) = &listeners.metrics {
        writeln!(text, "metrics on http://{}/metrics", listener.local_addr()?)?;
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

fn addresses(listeners: &[Listener]) -> io::Result<Vec<SocketAddr>> {
    listeners.iter().map(Listener::local_addr).collect()
}

fn nc_command(address: &SocketAddr) -> String {
    let (ip, port) = (address.ip(), address.port());
    if ip.is_unspecified() || ip == std::net::Ipv4Addr::LOCALHOST {
        format!("nc localhost {port}")
    } else {
        format!("nc {ip} {port}")
    }
}
