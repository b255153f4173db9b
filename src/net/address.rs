//! The address that limits count a client under, and which addresses are private.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// An IPv4 address or an IPv6 /64, since one household has a whole /64. Every connection and kept
/// room has one, so it holds only the bits that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClientAddress {
    V4(Ipv4Addr),
    V6 { prefix: [u8; 8] },
}

impl ClientAddress {
    pub fn network(self) -> IpAddr {
        match self {
            ClientAddress::V4(address) => address.into(),
            ClientAddress::V6 { prefix } => {
                Ipv6Addr::from_bits(u128::from(u64::from_be_bytes(prefix)) << 64).into()
            }
        }
    }
}

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> ClientAddress {
        match address.to_canonical() {
            IpAddr::V4(address) => ClientAddress::V4(address),
            IpAddr::V6(address) => {
                ClientAddress::V6 { prefix: ((address.to_bits() >> 64) as u64).to_be_bytes() }
            }
        }
    }
}

/// Whether `ip` belongs to this machine, a local network, a VPN or a carrier's NAT.
pub fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            let is_carrier_grade = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_carrier_grade
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranges_of_relays_and_containers_are_private() {
        let private = "127.0.0.2 10.0.2.100 172.17.0.1 192.168.65.1 169.254.1.2 100.64.0.1 \
            100.127.0.1 ::1 fd00::1 fe80::1 ::ffff:10.0.0.1";
        let public = "192.0.2.1 172.32.0.1 100.63.0.1 100.128.0.1 2001:db8::1";
        for (all, expected) in [(private, true), (public, false)] {
            for ip in all.split(' ') {
                assert_eq!(is_private(ip.parse().unwrap()), expected, "{ip}");
            }
        }
    }
}
