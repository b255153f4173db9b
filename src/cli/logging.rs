//! The log: written to standard error by a thread of its own, so that no game waits for it.

use std::{
    io::{self, BufWriter, Stderr, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use tracing::{error, level_filters::LevelFilter};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use super::options::LogFormat;

/// Lines past this are dropped while standard error is blocked.
const MAX_WAITING_LINES: usize = 8192;
const BATCH_INTERVAL: Duration = Duration::from_millis(20);
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Log(WorkerGuard);

impl Log {
    pub fn start(format: LogFormat) -> Log {
        let (writer, guard) = NonBlockingBuilder::default()
            .buffered_lines_limit(MAX_WAITING_LINES)
            .finish(Batched(BufWriter::with_capacity(64 * 1024, io::stderr())));
        let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
        let log = tracing_subscriber::fmt()
            .with_env_filter(filter.from_env_lossy())
            .with_target(false)
            .with_writer(writer);
        match format {
            LogFormat::Text => log.init(),
            LogFormat::Json => log.json().flatten_event(true).init(),
        }
        // The usual hook writes straight to standard error, and would wait for it.
        std::panic::set_hook(Box::new(|panic| error!(panic = panic.to_string())));
        Log(guard)
    }

    /// Writes what is left, but does not let a blocked pipe keep the process alive.
    pub fn finish(self) {
        let (flushed, wait) = mpsc::channel();
        thread::spawn(move || {
            drop(self.0);
            flushed.send(())
        });
        let _ = wait.recv_timeout(FLUSH_TIMEOUT);
    }
}

/// Rests after each batch. Waking the log thread for every line would cost more than the line.
struct Batched(BufWriter<Stderr>);

impl Write for Batched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.0.buffer().is_empty() {
            // There is nowhere to report that the log cannot be written.
            let _ = self.0.flush();
            thread::sleep(BATCH_INTERVAL);
        }
        Ok(())
    }
}
