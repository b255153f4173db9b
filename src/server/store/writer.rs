//! The thread that has the file. It waits for the lock if it must, and then commits what is queued.

use std::{
    io, mem,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::Ordering::Relaxed,
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use tokio::{runtime::Handle, sync::oneshot};
use tracing::{error, info, warn};

use super::{
    Store, StoreListener, StoreNews,
    error::StoreError,
    file::{Contents, StoreFile},
    lock::Lock,
    queue::Queue,
};
use crate::{platform::files::create_private_folder, server::monitoring::Metrics};

/// A server that has just closed its ports may still be making its last commit.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
/// While waiting for the lock, how often the thread looks whether its server is still there.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// The least time from one commit to the next. The changes of that time share one sync.
const COMMIT_INTERVAL: Duration = Duration::from_millis(50);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How often an idle server saves the time, so that rooms expire even if it is always killed.
const IDLE_INTERVAL: Duration = Duration::from_secs(60 * 60);

/// A store that is ready to be started.
pub struct Writer {
    path: PathBuf,
    /// `None` if another server has it.
    opened: Option<(StoreFile, Contents)>,
}

impl Writer {
    /// Reads the store at `path`. If another server has that and `may_wait`, this only checks it.
    pub fn open(path: &Path, may_wait: bool) -> Result<Writer, StoreError> {
        path.parent().map(create_private_folder).transpose()?;
        let patience = if may_wait { Duration::ZERO } else { LOCK_PATIENCE };
        let opened = match Lock::acquire(path, patience)? {
            Some(lock) => Some(StoreFile::open(path, lock)?),
            None if may_wait => StoreFile::check(path).map(|()| None)?,
            None => return Err(StoreError::InUse),
        };
        Ok(Writer { path: path.to_owned(), opened })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts the thread, and returns what tells of its end. If the file has been read, the lobby
    /// has its rooms in the mail before this returns. Needs a runtime.
    pub fn start(
        self,
        metrics: Arc<Metrics>,
        lobby: impl StoreListener,
    ) -> io::Result<oneshot::Receiver<io::Result<()>>> {
        let thread = Thread { path: self.path, metrics, lobby };
        let store = self.opened.map(|opened| thread.hand_over(opened));
        let ((report, result), runtime) = (oneshot::channel(), Handle::current());
        thread::Builder::new().name("store".into()).spawn(move || {
            // The time that is saved must be that of the runtime's clock, like the rooms' times.
            let _runtime = runtime.enter();
            let store = store.or_else(|| thread.wait_for_file().map(|it| thread.hand_over(it)));
            let _ = report.send(store.map_or(Ok(()), |it| thread.write(it)));
        })?;
        Ok(result)
    }
}

struct Thread<L> {
    path: PathBuf,
    metrics: Arc<Metrics>,
    lobby: L,
}

/// The writer's end of a [`Store`].
struct OpenStore {
    file: StoreFile,
    queue: Arc<Queue>,
    wakes: Receiver<()>,
}

impl<L: StoreListener> Thread<L> {
    /// `None` if this server ends first.
    fn wait_for_file(&self) -> Option<(StoreFile, Contents)> {
        info!(file = ?self.path, "waiting for the running server to hand over its rooms");
        let mut has_failed = false;
        while !self.lobby.is_gone() {
            let lock = Lock::acquire(&self.path, STOP_CHECK_INTERVAL).map_err(StoreError::from);
            match lock.and_then(|it| it.map(|lock| StoreFile::open(&self.path, lock)).transpose()) {
                Ok(Some(opened)) => return Some(opened),
                Ok(None) => {}
                Err(error) => {
                    self.metrics.store_errors.fetch_add(1, Relaxed);
                    if !mem::replace(&mut has_failed, true) {
                        error!(file = ?self.path, %error, "cannot open the store, and will try again");
                    }
                    sleep(RETRY_INTERVAL);
                }
            }
        }
        None
    }

    /// Gives the lobby its rooms, and the means to save them.
    fn hand_over(&self, (file, contents): (StoreFile, Contents)) -> OpenStore {
        let Contents { rooms, rows, unreadable } = contents;
        if !rooms.is_empty() {
            info!(file = ?self.path, rooms = rooms.len(), "rooms restored");
        }
        if !unreadable.is_empty() {
            let (rooms, first_ids) = (unreadable.len(), &unreadable[..unreadable.len().min(10)]);
            warn!(file = ?self.path, rooms, ?first_ids, "rooms that cannot be read stay in the file");
        }
        let (queue, (wake_writer, wakes)) =
            (Arc::new(Queue::new(rows, self.metrics.clone())), sync_channel(1));
        let store = Store { queue: queue.clone(), wake_writer, uptime: file.uptime() };
        self.lobby.tell(StoreNews::Opened(store, rooms));
        OpenStore { file, queue, wakes }
    }

    /// Commits until every [`Store`] is dropped. Fails if the last commit does.
    fn write(&self, OpenStore { mut file, queue, wakes }: OpenStore) -> io::Result<()> {
        loop {
            let was_failing = queue.is_failing();
            let patience = if was_failing { Duration::ZERO } else { IDLE_INTERVAL };
            let is_last = wakes.recv_timeout(patience) == Err(RecvTimeoutError::Disconnected);
            let began = Instant::now();
            let result = queue.drain(|changes| file.commit(changes));
            if is_last {
                let lost =
                    |error| format!("the latest changes are not in {:?}: {error}", self.path);
                return result.map_err(|error| io::Error::other(lost(error)));
            }
            if result.is_err() {
                self.metrics.store_errors.fetch_add(1, Relaxed);
            }
            if result.is_err() != was_failing {
                self.report_health(&result);
            }
            let interval = if result.is_ok() { COMMIT_INTERVAL } else { RETRY_INTERVAL };
            sleep(interval.saturating_sub(began.elapsed()));
        }
    }

    fn report_health(&self, commit: &rusqlite::Result<()>) {
        match commit {
            Ok(()) => info!(file = ?self.path, "rooms are being saved again"),
            Err(error) => {
                error!(file = ?self.path, %error, "cannot save rooms, and will try again")
            }
        }
        self.lobby.tell(StoreNews::HealthChanged);
    }
}
