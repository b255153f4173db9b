//! What the host changes while the server runs: bans and the greeting. The store holds a [`Policy`]
//! as a JSON object, so the names of its fields are the file's format.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{config::Config, store::Store, stored_name::StoredName};
use crate::{
    lock::lock,
    protocol::{AccountId, Motd},
    unix_time,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub accounts: BTreeMap<AccountId, Ban>,
    /// No network has a host bit set.
    pub networks: BTreeMap<IpNet, Ban>,
    greeting: Option<Greeting>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ban {
    /// In seconds of Unix time.
    pub until: Option<u64>,
    /// The guest for whom an address was banned.
    pub guest: Option<StoredName>,
}

/// The host's replacement for the greeting of `--motd`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Greeting {
    text: Option<Motd>,
    replaces: Option<Motd>,
}

/// The policy in force.
#[derive(Default)]
pub struct SharedPolicy(Mutex<Indexed>);

#[derive(Default)]
struct Indexed {
    policy: Arc<Policy>,
    /// The banned networks' sizes. Checking an address takes one lookup a size, not one a ban.
    prefix_lengths: BTreeSet<u8>,
}

impl Ban {
    pub fn is_in_force(&self) -> bool {
        self.until.is_none_or(|until| unix_time::to_seconds(SystemTime::now()) < until)
    }
}

impl Policy {
    pub fn set_motd(&mut self, text: Option<Motd>, config: &Config) {
        self.greeting = Some(Greeting { text, replaces: config.motd.clone() });
    }
}

impl SharedPolicy {
    /// Takes in the policy that `store` had. A changed `--motd` replaces the stored greeting.
    pub fn restore(&self, store: &Store, config: &Config) {
        lock(&self.0).policy = store.policy();
        self.change(store, |it| _ = it.greeting.take_if(|it| it.replaces != config.motd));
    }

    /// Makes and saves a change, and forgets the bans that have ended.
    pub fn change<T>(&self, store: &Store, change: impl FnOnce(&mut Policy) -> T) -> T {
        let mut current = lock(&self.0);
        let mut policy = Policy::clone(&current.policy);
        policy.accounts.retain(|_, ban| ban.is_in_force());
        policy.networks.retain(|_, ban| ban.is_in_force());
        let result = change(&mut policy);
        current.prefix_lengths = policy.networks.keys().map(IpNet::prefix_len).collect();
        if policy != *current.policy {
            current.policy = Arc::new(policy);
            store.save_policy(current.policy.clone());
        }
        result
    }

    pub fn get(&self) -> Arc<Policy> {
        lock(&self.0).policy.clone()
    }

    pub fn motd(&self, config: &Config) -> Option<Motd> {
        lock(&self.0).policy.greeting.as_ref().map_or(&config.motd, |it| &it.text).clone()
    }

    pub fn bans_account(&self, account: AccountId) -> bool {
        lock(&self.0).policy.accounts.get(&account).is_some_and(Ban::is_in_force)
    }

    /// The widest banned network that `ip` is in.
    pub fn banned_network(&self, ip: IpAddr) -> Option<IpNet> {
        let Indexed { policy, prefix_lengths } = &*lock(&self.0);
        let networks = prefix_lengths.iter().flat_map(|&bits| IpNet::new(ip.to_canonical(), bits));
        networks
            .map(|it| it.trunc())
            .find(|it| policy.networks.get(it).is_some_and(Ban::is_in_force))
    }

    pub fn bans_address(&self, ip: IpAddr) -> bool {
        self.banned_network(ip).is_some()
    }
}
