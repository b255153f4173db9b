//! The log: written to standard error by a thread of its own, so that no game waits for it.

use std::{
    env,
    io::{self, BufWriter, Stderr, Write},
    mem,
    sync::{Mutex, atomic::Ordering::Relaxed, mpsc},
    thread,
    time::Duration,
};

use tracing::{Dispatch, dispatcher, error, level_filters::LevelFilter, warn};
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{EnvFilter, fmt::MakeWriter, util::SubscriberInitExt};

use super::options::LogFormat;
use crate::server::DROPPED_LOG_LINES;

/// Lines past this are dropped while standard error is blocked.
const MAX_WAITING_LINES: usize = 8192;
const BATCH_INTERVAL: Duration = Duration::from_millis(20);
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Log {
    guard: WorkerGuard,
}

impl Log {
    pub fn start(format: LogFormat) -> Log {
        let stderr = BufWriter::with_capacity(64 * 1024, io::stderr());
        let (filter, ignored) = read_rust_log();
        let (queue, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LINES).finish(Batched {
                stderr,
                direct: subscriber(format, filter.clone(), io::stderr),
                reported: 0,
            });
        let queue = Queue { lost: queue.error_counter(), queue };
        subscriber(format, filter, Mutex::new(queue)).init();
        // The usual hook writes straight to standard error, and would wait for it.
        std::panic::set_hook(Box::new(|panic| error!(panic = panic.to_string())));
        for part in ignored {
            warn!(part, "ignored in RUST_LOG; try error, warn, info or debug");
        }
        Log { guard }
    }

    /// Writes what is left, but does not let a blocked pipe keep the process alive. The process
    /// must exit after this.
    pub fn finish(self) {
        // When the queue is full, the guard says so on standard output. Now it can never get there.
        mem::forget(io::stdout().lock());
        let (flushed, wait) = mpsc::channel();
        thread::spawn(move || {
            drop(self.guard);
            flushed.send(())
        });
        let _ = wait.recv_timeout(FLUSH_TIMEOUT);
    }
}

fn subscriber(
    format: LogFormat,
    filter: EnvFilter,
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
) -> Dispatch {
    let log =
        tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(writer);
    match format {
        LogFormat::Text => log.into(),
        LogFormat::Json => log.json().flatten_event(true).into(),
    }
}

/// The filter that `RUST_LOG` asks for, and the parts of the variable that mean nothing. It is laid
/// over the default, so whatever it does not mention is still logged.
fn read_rust_log() -> (EnvFilter, Vec<String>) {
    let (mut filter, mut ignored) = (EnvFilter::new("info"), Vec::new());
    let all = env::var_os("RUST_LOG").unwrap_or_default();
    for part in all.to_string_lossy().split(',').map(str::trim).filter(|it| !it.is_empty()) {
        // The library would take a mistyped level, such as `warning`, for the name of a crate.
        let is_meant = part.contains(['=', '['])
            || part.starts_with(env!("CARGO_CRATE_NAME"))
            || part.parse::<LevelFilter>().is_ok();
        match part.parse() {
            Ok(directive) if is_meant => filter = filter.add_directive(directive),
            _ => ignored.push(part.to_owned()),
        }
    }
    (filter, ignored)
}

/// The queue to the log thread. It keeps the metric up to date even while that thread is blocked.
struct Queue {
    queue: NonBlocking,
    lost: ErrorCounter,
}

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let written = self.queue.write(line);
        DROPPED_LOG_LINES.store(self.lost.dropped_lines() as u64, Relaxed);
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A writer that sleeps after each batch. Waking the log thread for every line would cost more than
/// the line.
struct Batched {
    stderr: BufWriter<Stderr>,
    /// A subscriber that bypasses the queue.
    direct: Dispatch,
    reported: u64,
}

impl Write for Batched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stderr.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.stderr.buffer().is_empty() {
            // Lines that are dropped from here on are reported after those that queue meanwhile.
            let dropped = DROPPED_LOG_LINES.load(Relaxed);
            // There is nowhere to report that the log cannot be written.
            let _ = self.stderr.flush();
            self.report(dropped);
            thread::sleep(BATCH_INTERVAL);
        }
        Ok(())
    }
}

impl Batched {
    /// Reports dropped lines straight to standard error, since the queue could drop the report too.
    fn report(&mut self, dropped: u64) {
        let lines = dropped - mem::replace(&mut self.reported, dropped);
        if lines > 0 {
            let report = || warn!(reason = "blocked", lines, "log lines dropped");
            dispatcher::with_default(&self.direct, report);
        }
    }
}
