//! What the store knows of the address that a room counts against.

use serde::{Deserialize, Serialize};

use crate::net::ClientAddress;

/// Twelve bits of a hash. A million IPv4 addresses have each value, so it does not give one away,
/// and yet two clients of one server seldom have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AddressHash(u16);

impl AddressHash {
    /// Fibonacci hashing, which keeps neighbouring addresses apart. Stored rooms depend on it, so
    /// it must not change.
    pub fn of(address: ClientAddress) -> AddressHash {
        let bits = match address {
            ClientAddress::V4(address) => address.to_bits().into(),
            ClientAddress::V6 { prefix } => u64::from_be_bytes(prefix),
        };
        AddressHash((bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as u16)
    }
}
