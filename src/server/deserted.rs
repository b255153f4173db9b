//! Rooms that hold both of their seats at once.
//!
//! No connection counts against those, so without limits of their own they could be piled up.

use std::sync::{Arc, Mutex};

use super::lock::lock;
use crate::net::ClientAddress;

const MAX_ROOMS: usize = 1024;

pub struct DesertedRooms {
    /// Where each room's last player was from.
    origins: Arc<Mutex<Vec<ClientAddress>>>,
    max_per_origin: usize,
}

/// Counts as one deserted room until it is dropped.
pub struct Deserted {
    origin: ClientAddress,
    origins: Arc<Mutex<Vec<ClientAddress>>>,
}

impl DesertedRooms {
    /// An address may desert as many rooms as it may have connections, and never more than half.
    pub fn new(max_per_ip: Option<usize>) -> DesertedRooms {
        let max_per_origin = max_per_ip.unwrap_or(usize::MAX).min(MAX_ROOMS / 2);
        DesertedRooms { origins: Arc::default(), max_per_origin }
    }

    pub fn add(&self, origin: ClientAddress) -> Option<Box<Deserted>> {
        let mut origins = lock(&self.origins);
        let from_there = origins.iter().filter(|&&it| it == origin).count();
        (origins.len() < MAX_ROOMS && from_there < self.max_per_origin).then(|| {
            origins.push(origin);
            Box::new(Deserted { origin, origins: self.origins.clone() })
        })
    }
}

impl Drop for Deserted {
    fn drop(&mut self) {
        let mut origins = lock(&self.origins);
        if let Some(index) = origins.iter().position(|&it| it == self.origin) {
            origins.swap_remove(index);
        }
    }
}
