//! What all of one server's tasks share. No player and no game state is in here.

use std::sync::Arc;

use super::{
    accounts::SharedAccounts,
    addresses::AddressBook,
    config::Config,
    directory::Directory,
    monitoring::{GameLog, Metrics},
    numbers::Numbers,
    policy::SharedPolicy,
    secrets::Keys,
    tasks::Tasks,
};
use crate::scheduler::SearchScheduler;

pub struct Context {
    pub config: Config,
    pub accounts: SharedAccounts,
    pub addresses: AddressBook,
    pub directory: Directory,
    pub keys: Keys,
    pub numbers: Numbers,
    pub policy: SharedPolicy,
    pub searches: SearchScheduler,
    pub metrics: Arc<Metrics>,
    pub game_log: GameLog,
    pub tasks: Tasks,
}

impl Context {
    pub fn new(config: Config) -> Context {
        let metrics = Arc::new(Metrics::new());
        Context {
            accounts: SharedAccounts::new(&config),
            addresses: AddressBook::new(&config),
            config,
            directory: Directory::default(),
            keys: Keys::default(),
            numbers: Numbers::new(),
            policy: SharedPolicy::default(),
            searches: SearchScheduler::default(),
            game_log: GameLog::new(metrics.clone()),
            metrics,
            tasks: Tasks::default(),
        }
    }
}
