//! Whether changes reach the disk.
//!
//! A thread of its own decides this, since the writer cannot report a disk on which it hangs.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc,
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use tokio::sync::watch;
use tracing::{error, info};

use crate::server::monitoring::Metrics;

/// Players must hear of a disk that hangs within two seconds, and a commit begins up to 50 ms after
/// their move.
const LATE_AFTER: Duration = Duration::from_millis(1750);

#[derive(Clone, Copy, PartialEq)]
enum State {
    Saving,
    /// The latest commit has failed, or has ended late.
    Failing,
    /// A commit is late, and has not ended.
    Hanging,
}

#[derive(Clone)]
pub struct Health(watch::Receiver<State>);

impl Health {
    pub fn is_failing(&self) -> bool {
        *self.0.borrow() != State::Saving
    }

    pub async fn until_hanging(&mut self) {
        if self.0.wait_for(|it| *it == State::Hanging).await.is_err() {
            // The writer has ended.
            std::future::pending().await
        }
    }
}

/// The result of a commit, with its error in words.
pub type Outcome = Result<(), String>;

/// The writer's end of the thread that times each commit.
pub struct Watchdog(Sender<Receiver<Outcome>>);

impl Watchdog {
    /// `on_change` is called when saving begins or ceases to fail.
    pub fn start(
        file: PathBuf,
        metrics: Arc<Metrics>,
        on_change: impl Fn() + Send + 'static,
    ) -> io::Result<(Watchdog, Health)> {
        let ((sender, commits), (state, health)) = (mpsc::channel(), watch::channel(State::Saving));
        let report = move |now: State, outcome: Outcome| {
            if outcome.is_err() {
                metrics.store_errors.fetch_add(1, Relaxed);
            }
            if (state.send_replace(now) == State::Saving) != (now == State::Saving) {
                match outcome {
                    Ok(()) => info!(?file, "rooms are being saved again"),
                    Err(error) => error!(?file, %error, "cannot save rooms, and will try again"),
                }
                on_change();
            }
        };
        let time_commits = move || commits.into_iter().for_each(|it| time_commit(it, &report));
        thread::Builder::new().name("store watchdog".into()).spawn(time_commits)?;
        Ok((Watchdog(sender), Health(health)))
    }

    /// Starts timing a commit, and returns where to send its outcome.
    pub fn begin_commit(&self) -> Sender<Outcome> {
        let (sender, outcome) = mpsc::channel();
        // The thread runs for as long as `self` lasts.
        let _ = self.0.send(outcome);
        sender
    }
}

fn time_commit(outcome: Receiver<Outcome>, report: impl Fn(State, Outcome)) {
    match outcome.recv_timeout(LATE_AFTER) {
        Ok(Ok(())) => report(State::Saving, Ok(())),
        Ok(failure) => report(State::Failing, failure),
        Err(RecvTimeoutError::Timeout) => {
            let late = "a write is late: the disk hangs, or another program has locked the file";
            report(State::Hanging, Err(late.into()));
            // Only a commit that is in time ends the failure, so a slow disk is reported once.
            report(State::Failing, outcome.recv().unwrap_or(Ok(())));
        }
        // The server is stopping, and reports the outcome of the last commit itself.
        Err(RecvTimeoutError::Disconnected) => {}
    }
}
