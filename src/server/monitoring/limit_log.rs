//! The log lines about limits, with a hint where the cause may be the host's network.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Mutex, Once},
    time::Duration,
};

use tokio::time::Instant;
use tracing::warn;

use crate::{
    lock::lock,
    net::is_private,
    protocol::{Limit, PlayerId},
};

/// Each limit is logged at most once in this time, however many clients exceed it.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

const NO_HEADER: &str = "the proxy must send its header at once; some load balancers wait for \
    the client's first bytes, but here the server speaks first";
const SHARED_ADDRESS: &str = "if this address is a proxy, a relay or a container's gateway, it \
    stands for all players: set --proxy-from or --web-proxy-from, or else --max-per-ip 0";

pub struct LimitLog {
    last_warned: Mutex<HashMap<Limit, Instant>>,
    shared_address_hint: Once,
}

impl LimitLog {
    pub fn new() -> LimitLog {
        LimitLog { last_warned: Mutex::default(), shared_address_hint: Once::new() }
    }

    /// `total` is how often the limit has been exceeded.
    pub fn exceeded(&self, limit: Limit, id: Option<PlayerId>, address: IpAddr, total: u64) {
        let mut last_warned = lock(&self.last_warned);
        if last_warned.get(&limit).is_none_or(|at| at.elapsed() >= WARNING_INTERVAL) {
            last_warned.insert(limit, Instant::now());
            let hint = (limit == Limit::ProxyHeader).then_some(NO_HEADER);
            let reason = limit.reason();
            warn!(reason, guest = id, %address, total, hint, "a client went past a limit");
        }
        if limit == Limit::PerAddress && is_private(address) {
            self.shared_address_hint.call_once(|| warn!(%address, "{SHARED_ADDRESS}"));
        }
    }
}
