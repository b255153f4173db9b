//! The thread that has the file, and commits what is queued.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use tokio::{runtime::Handle, sync::oneshot};
use tracing::{info, warn};

use super::{
    Closing, Store,
    database::Contents,
    file::StoreFile,
    health::{Outcome, Watchdog},
    location::Location,
    opening::Opened,
    queue::Queue,
};
use crate::server::{monitoring::Metrics, room::Restored};

/// The least time from one commit to the next. The changes of that time share its syncs.
const COMMIT_INTERVAL: Duration = Duration::from_millis(50);
/// Without a pause, commits on a slow disk would keep the file locked against a backup.
const PAUSE_BETWEEN_COMMITS: Duration = Duration::from_millis(5);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How often an idle server checks that the file is still in place.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How often an idle server saves the time, so that rooms expire even if it is always killed.
const TIME_INTERVAL: Duration = Duration::from_secs(60 * 60);

pub struct Writer {
    file: StoreFile,
    queue: Arc<Queue>,
    wakes: Receiver<()>,
    watchdog: Watchdog,
}

impl Writer {
    /// Starts the thread. Returns the handle for saving rooms, the rooms that the file had, and a
    /// [`Closing`] that waits for the last commit. Needs a runtime.
    pub fn start(
        (file, contents): Opened,
        metrics: Arc<Metrics>,
        on_health_change: impl Fn() + Send + 'static,
    ) -> io::Result<(Store, Vec<Restored>, Closing)> {
        log_contents(&contents, file.location());
        let (path, Contents { uptime, records, rooms, unreadable }) =
            (file.location().path(), contents);
        let unreadable = unreadable.iter().map(|it| it.id).collect();
        let queue = Arc::new(Queue::new(records, unreadable, metrics.clone()));
        let (watchdog, health) = Watchdog::start(path.clone(), metrics, on_health_change)?;
        let ((wake_writer, wakes), (report, result)) = (sync_channel(1), oneshot::channel());
        let writer = Writer { file, queue: queue.clone(), wakes, watchdog };
        let runtime = Handle::current();
        thread::Builder::new().name("store".into()).spawn(move || {
            // The time that is saved must be that of the runtime's clock, like the rooms' times.
            let _runtime = runtime.enter();
            let _ = report.send(writer.run());
        })?;
        let store = Store { queue, wake_writer, health: health.clone(), uptime };
        Ok((store, rooms, Closing::new(path, result, health)))
    }

    /// Commits until every [`Store`] is dropped, and returns the outcome of the last commit.
    fn run(self) -> Outcome {
        let Writer { mut file, queue, wakes, watchdog } = self;
        let (mut patience, mut time_saved) = (CHECK_INTERVAL, Instant::now());
        loop {
            let is_last = wakes.recv_timeout(patience) == Err(RecvTimeoutError::Disconnected);
            let (began, report) = (Instant::now(), watchdog.begin_commit());
            let outcome = queue.drain(|changes| file.commit(changes, || queue.records()));
            let outcome = outcome.map_err(|error| error.to_string());
            if outcome.is_ok() && (is_last || time_saved.elapsed() >= TIME_INTERVAL) {
                file.save_time();
                time_saved = began;
            }
            if is_last {
                return outcome;
            }
            let interval;
            (interval, patience) = match outcome {
                Ok(()) => (COMMIT_INTERVAL, CHECK_INTERVAL),
                Err(_) => (RETRY_INTERVAL, Duration::ZERO),
            };
            let _ = report.send(outcome);
            sleep(interval.saturating_sub(began.elapsed()).max(PAUSE_BETWEEN_COMMITS));
        }
    }
}

fn log_contents(Contents { rooms, unreadable, .. }: &Contents, location: &Location) {
    let file = location.path();
    if !rooms.is_empty() {
        info!(?file, rooms = rooms.len(), "rooms restored");
    } else if let others @ [_, ..] = &location.other_stores()[..] {
        warn!(
            ?file,
            ?others,
            "this store has no rooms, and its folder has another port's; if you have changed the \
             port, stop the server and rename that port's files to match"
        );
    }
    if !unreadable.is_empty() {
        let first_ids = Vec::from_iter(unreadable.iter().take(10).map(|it| it.id));
        let rooms = unreadable.len();
        warn!(?file, rooms, ?first_ids, "rooms that cannot be read stay in the file");
    }
}
