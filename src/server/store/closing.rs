//! The wait for the last commit, when the server stops.

use std::{io, path::PathBuf};

use futures::FutureExt;
use tokio::sync::oneshot;
use tracing::warn;

use super::health::{Health, Outcome};

pub struct Closing {
    file: PathBuf,
    last_commit: oneshot::Receiver<Outcome>,
    health: Health,
}

impl Closing {
    pub(super) fn new(
        file: PathBuf,
        last_commit: oneshot::Receiver<Outcome>,
        health: Health,
    ) -> Closing {
        Closing { file, last_commit, health }
    }

    /// Waits until the file is closed and unlocked, and fails unless all was saved. After
    /// `second_signal`, this does not wait for a disk that hangs.
    pub async fn wait(self, second_signal: impl Future<Output = ()>) -> io::Result<()> {
        let Closing { file, last_commit, mut health } = self;
        let give_up = async {
            health.until_hanging().await;
            let mut second_signal = std::pin::pin!(second_signal);
            if second_signal.as_mut().now_or_never().is_none() {
                warn!("waiting for the disk; a second signal ends the server without that");
                second_signal.await;
            }
            health.until_hanging().await;
        };
        let outcome = tokio::select! {
            biased;
            outcome = last_commit => outcome.unwrap_or(Err("the store's thread died".into())),
            () = give_up => Err("the disk does not answer".into()),
        };
        outcome.map_err(|cause| {
            io::Error::other(format!("the latest changes may not be in {file:?}: {cause}"))
        })
    }
}
