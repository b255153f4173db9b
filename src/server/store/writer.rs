//! The thread that has the file, commits what is queued, and reads histories.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use tokio::{
    runtime::Handle,
    sync::{mpsc::UnboundedSender, oneshot},
};
use tracing::{info, warn};

use super::{
    Closing, Shared, Store,
    database::Contents,
    file::StoreFile,
    health::{Outcome, Watchdog},
    location::Location,
    opening::Opened,
    queue::Queue,
    socket_file::SocketFile,
};
use crate::{
    platform::local_socket::Listener,
    server::{monitoring::Metrics, room::Restored},
};

/// The time from one commit to the next, unless someone waits. Changes in that time share a sync.
const COMMIT_INTERVAL: Duration = Duration::from_millis(50);
/// Without a pause, commits on a slow disk would keep the file locked against a backup.
const PAUSE_BETWEEN_COMMITS: Duration = Duration::from_millis(5);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How often an idle server checks that the file is still in place.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How often an idle server saves the time, so that rooms expire even if it is always killed.
const TIME_INTERVAL: Duration = Duration::from_secs(60 * 60);

pub struct Writer {
    /// Declared first, so that it is removed before the next server can take the lock.
    socket: SocketFile,
    file: StoreFile,
    queue: Arc<Queue>,
    wakes: Receiver<()>,
    watchdog: Watchdog,
}

impl Writer {
    /// Starts the thread. Returns the handle for saving rooms, the rooms that the file had, and a
    /// [`Closing`] that waits for the last commit. The admin socket goes to `listeners`, now and
    /// whenever it has to be made again. Needs a runtime.
    pub fn start(
        (file, contents): Opened,
        metrics: Arc<Metrics>,
        on_health_change: impl Fn() + Send + 'static,
        listeners: UnboundedSender<Listener>,
    ) -> io::Result<(Store, Vec<Restored>, Closing)> {
        log_contents(&contents, file.location());
        let (path, Contents { uptime, records, rooms, unreadable }) =
            (file.location().path(), contents);
        let unreadable = unreadable.iter().map(|it| it.id).collect();
        let queue = Arc::new(Queue::new(records, unreadable, metrics.clone()));
        let (watchdog, health) = Watchdog::start(path.clone(), metrics, on_health_change)?;
        let ((wake_writer, wakes), (report, result)) = (sync_channel(1), oneshot::channel());
        let socket = SocketFile::new(file.location().socket_path(), listeners);
        let writer = Writer { socket, file, queue: queue.clone(), wakes, watchdog };
        let runtime = Handle::current();
        thread::Builder::new().name("store".into()).spawn(move || {
            // The time that is saved must be that of the runtime's clock, like the rooms' times.
            let _runtime = runtime.enter();
            let _ = report.send(writer.run());
        })?;
        let store = Store(Arc::new(Shared { queue, wake_writer, health: health.clone(), uptime }));
        Ok((store, rooms, Closing::new(path, result, health)))
    }

    /// Commits until every [`Store`] is dropped, and returns the outcome of the last commit.
    fn run(mut self) -> Outcome {
        let (mut pause, mut time_saved) = (Duration::ZERO, Instant::now());
        loop {
            let is_last = self.wait(pause);
            let Writer { socket, file, queue, watchdog, .. } = &mut self;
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
            // A commit that works has renewed the lock, so no other server owns the socket.
            if outcome.is_ok() {
                socket.renew();
            }
            let interval = if outcome.is_ok() { COMMIT_INTERVAL } else { RETRY_INTERVAL };
            let _ = report.send(outcome);
            pause = interval.saturating_sub(began.elapsed()).max(PAUSE_BETWEEN_COMMITS);
        }
    }

    /// Answers reads until the next commit is due, and returns whether that is the last one.
    /// A commit is due after `pause`. One that someone waits for comes sooner, unless it is a retry.
    fn wait(&self, pause: Duration) -> bool {
        let began = Instant::now();
        loop {
            for read in self.queue.take_reads() {
                if let Ok(mut games) = self.file.history(read.account, read.numbers.clone()) {
                    games.extend(self.queue.unsaved_games(&read));
                    let _ = read.answer.send(games.into_values().collect());
                }
            }
            let due = match (self.queue.has_waiters(), self.queue.has_changes()) {
                (true, _) if pause <= COMMIT_INTERVAL => PAUSE_BETWEEN_COMMITS,
                (false, false) => pause.max(CHECK_INTERVAL),
                _ => pause,
            };
            let left = due.saturating_sub(began.elapsed());
            match self.wakes.recv_timeout(left) {
                Err(RecvTimeoutError::Disconnected) => return true,
                Ok(()) if !left.is_zero() => {}
                _ => return false,
            }
        }
    }
}

fn log_contents(Contents { records, rooms, unreadable, .. }: &Contents, location: &Location) {
    let (file, accounts) = (location.path(), Some(records.accounts.len()).filter(|&it| it > 0));
    if !rooms.is_empty() || accounts.is_some() {
        info!(?file, rooms = rooms.len(), accounts, "rooms restored");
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
